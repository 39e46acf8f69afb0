package lock_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"golang.org/x/text/encoding/unicode"
)

func TestALockAsPeopleSaveIt(t *testing.T) {
	p := newProject(t, "", 10)
	p.draw("née \"a\" #1", 40, 40)
	p.rebuild()
	text, outputs := string(p.Read(lockFile)), p.Outputs()
	if !slices.IsSorted(slices.Collect(strings.Lines(text))) {
		t.Errorf("it is not sorted:\n%s", text)
	}
	reversed := slices.Collect(strings.Lines(text))
	slices.Reverse(reversed)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, saved := range map[string]string{
		"CRLF":          strings.ReplaceAll(text, "\n", "\r\n"),
		"a BOM":         "\uFEFF" + text,
		"UTF-16":        wide,
		"no last break": strings.TrimSpace(text),
		"loose":         strings.ReplaceAll(text, "\n", "  \n\n# a remark\n\t"),
		"unsorted":      strings.Join(reversed, ""),
		"twice":         text + text,
	} {
		clone := p.Clone(t.TempDir())
		clone.Write(lockFile, []byte(saved))
		if clone.BuildWithoutState().Equal(outputs) != nil || string(clone.Read(lockFile)) != saved {
			t.Errorf("%s: the outputs differ, or the lock was written again", name)
		}
	}
}

func TestABadLockIsNamedAndLeftAlone(t *testing.T) {
	for want, edit := range map[string][2]string{
		"packrat.lock:5: ":     {"s1x.png 1 ", "s1x.png one "},
		"packrat.lock:3: ":     {"hero 1x page", "rubbish\nhero 1x page"},
		"upgrade packrat":      {"lock 1", "lock 2"},
		"lacks its first":      {"# packrat lock 1\n", ""},
		"is no line of a lock": {"page 1 ", "page 1 99999"},
	} {
		p := newProject(t, "", 3)
		p.editLock(edit[0], edit[1])
		lock, outputs := p.Read(lockFile), p.Outputs()
		p.draw("new", 5, 5)
		p.Refusal(want)
		if !bytes.Equal(p.Read(lockFile), lock) || p.Outputs().Equal(outputs) != nil {
			t.Errorf("%s: the lock or the outputs changed", want)
		}
	}
}

func TestAnyPlacesInALockGiveSoundPages(t *testing.T) {
	p := newProject(t, "max_size = 96\nrotate = true", 25)
	random, number := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`[ ,x]\d+`)
	for range 40 {
		lines := strings.SplitAfter(string(p.Read(lockFile)), "\n")
		for range 1 + random.IntN(8) {
			at := 2 + random.IntN(len(lines)-4)
			line := strings.TrimPrefix(lines[at], "hero 1x")
			lines[at] = "hero 1x" + number.ReplaceAllStringFunc(line, func(n string) string {
				return []string{n, n, fmt.Sprint(n[:1], 1+random.IntN(100)), n[:1] + "16384"}[random.IntN(4)]
			})
		}
		p.Write(lockFile, []byte(strings.Join(lines, "")))
		p.rebuild()
	}
}

func TestLinesGoOnlyWithTheirAtlas(t *testing.T) {
	const levels = "[[files]]\nroot = 'raw'\n[[atlas]]\neach = 'dist/raw/*'\n"
	p := newProject(t, "", 3)
	p.Configure(hero + levels)
	p.Write("raw/cave/a.png", testart.PNG(testart.Sprite(9, 9, 1)))
	p.Write("raw/sea/a.png", testart.PNG(testart.Sprite(9, 9, 2)))
	p.Build()
	p.Write("raw/cave/b.png", testart.PNG(testart.Sprite(30, 30, 3)))
	p.Build()
	lock := p.Read(lockFile)
	for name, build := range map[string]func(*testproject.Project){
		"before their folders are made": func(c *testproject.Project) { c.Build() },
		"in a build of another atlas":   func(c *testproject.Project) { c.Try(command.Request{Atlases: []string{"hero"}}) },
		"under a mistyped config": func(c *testproject.Project) {
			c.Configure(hero + "[[atlas]]\neach = 'mistyped/*'")
			c.Try(command.Request{})
		},
	} {
		clone := p.Clone(t.TempDir())
		if build(clone); !bytes.Equal(clone.Read(lockFile), lock) {
			t.Errorf("%s, the lock became\n%s", name, clone.Read(lockFile))
		}
	}
	clone := p.Clone(t.TempDir())
	clone.Configure(hero)
	for _, check := range []bool{true, false} {
		removed := clone.Try(command.Request{Check: check}).Removed
		if !slices.Equal(removed, []string{"cave", "sea"}) || bytes.Contains(clone.Read(lockFile), []byte("cave")) != check {
			t.Errorf("with check = %v, %v were removed, leaving\n%s", check, removed, clone.Read(lockFile))
		}
	}
}

func TestTheLockIsNoSourceAndNeedsAPackedAtlas(t *testing.T) {
	p := newProject(t, "layout = 'grid'\n[[files]]\nname = 'all'\nroot = '.'\n", 3)
	if _, err := os.Stat(p.Path(lockFile)); err == nil {
		t.Error("a grid has a lock")
	}
	p.Configure(hero + "[[files]]\nname = 'all'\nroot = '.'\n")
	p.Build()
	if o := p.Try(command.Request{}); o.Files[0].Status != spec.StatusFresh || p.Outputs()["all/"+lockFile] != nil {
		t.Errorf("the second build says %+v", o.Files[0])
	}
}

func TestALockThatCannotBeWrittenFailsNoBuild(t *testing.T) {
	p := newProject(t, "", 3)
	p.Write(".packrat.lock.new/in the way", nil)
	p.draw("new", 9, 9)
	p.Build()
	p.Must(p.Atlas("hero").Holds(p.art))
	if len(p.Notices) != 1 || !strings.Contains(p.Notices[0], "packrat.lock cannot be written") {
		t.Errorf("the notices are %q", p.Notices)
	}
	p.Remove(".packrat.lock.new")
	p.rebuild()
}
