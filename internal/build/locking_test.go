package build

import (
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/build/scan"
)

func TestStrays(t *testing.T) {
	const generated = "[[files]]\nname = 'copies'\nroot = 'art'\nout = 'made'\n[[atlas]]\neach = 'made/*'\n"
	copies := GroupID("copies")
	for name, c := range map[string]struct {
		toml string
		then func(*fixture)
		want string
	}{
		"nothing changed":          {toml: "[[atlas]]\neach = 'art/*'"},
		"an atlas was taken out":   {toml: heroAtlas, want: "foe"},
		"a mistyped root":          {toml: heroAtlas + "[[atlas]]\nroot = 'atr/foe'"},
		"each in a missing folder": {toml: heroAtlas + "[[atlas]]\neach = 'atr/*'"},
		"each matches nothing":     {toml: heroAtlas + "[[atlas]]\neach = 'art/fio*'"},
		"an atlas is refused":      {toml: heroAtlas + "[[atlas]]\nroot = 'art/foe'\nout = 'art/foe/inner'"},
		"a group has yet to run":   {toml: generated},
		"a group made the folder":  {toml: generated, then: func(f *fixture) { f.build(copies) }},
		"a group made no such folder": {toml: generated, want: "foe", then: func(f *fixture) {
			f.remove("art/foe")
			f.build(copies)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, heroAtlas)
			f.write("art/foe/a.png", sprite(3))
			f.write("art/foe/inner/b.png", sprite(4))
			f.write("made/hero/a.png", sprite(1)) // so that made/* matches something
			f.configure("[[atlas]]\neach = 'art/*'")
			f.build("hero")
			f.build("foe")
			f.configure(c.toml)
			if c.then != nil {
				c.then(f)
			}
			if got := strings.Join(f.session().Strays(f.project), " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestACheckFindsNoStrayInAFolderThatAGroupWouldMake(t *testing.T) {
	f := newFixture(t, heroAtlas)
	f.build("hero")
	f.write("made/other/a.png", sprite(3))
	f.configure("[[files]]\nname = 'copies'\nroot = 'art'\nout = 'made'\n[[atlas]]\neach = 'made/*'\n")
	s := f.session()
	s.Scan(f.project, f.project.Target(GroupID("copies")), scan.All).Check(t.Context())
	if got := s.Strays(f.project); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}
