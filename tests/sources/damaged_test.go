package sources_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func TestADamagedSheetIsAnErrorAndItsPageIsNoSprite(t *testing.T) {
	page := testart.Sprite(8, 8, 1)
	for _, c := range []struct{ file, text string }{
		{"old.json", `{"frames": {"door": {"frame": {"x": 0, "y": 0, "w": 3, "h": 4}}}, "meta": {"image": "page.png"}}` + "\n"},
		{"old.xml", `<?xml version="1.0"?><TextureAtlas imagePath="page.png"><SubTexture name="door" x="0" y="0" width="3" height="4"/></TextureAtlas>` + "\n"},
		{"old.atlas", "page.png\nsize: 8, 8\ndoor\n  bounds: 0, 0, 3, 4\n"},
		{"old.atlas", `{"format": 1, "kind": "atlas", "texture": "page.png", "packed": {"door": {"x": 0, "y": 0, "w": 3, "h": 4}}}` + "\n"},
	} {
		file := "art/" + c.file
		p := newProject(t, "also_read = 'sheets'", testart.Tree{file: []byte(c.text), "art/page.png": testart.PNG(page)})
		p.holds(pictures{"old/door": crop(page, 0, 0, 3, 4)})
		good := p.outputs()
		for text, cause := range map[string]string{
			"":                                  "empty",
			c.text[:8]:                          "cut off",
			c.text[:24]:                         "cut off",
			strings.Repeat("\x00", len(c.text)): "zero byte",
			"version https://git-lfs.github.com/spec/v1\n":                        "LFS",
			fmt.Sprintf("<<<<<<< HEAD\n%[1]s=======\n%[1]s>>>>>>> art\n", c.text): "merge conflict",
		} {
			p.Write(file, []byte(text))
			problems := p.attempt().Errors
			if len(problems) != 1 || problems[0].File != file || !strings.Contains(problems[0].Message, cause) {
				t.Errorf("%s as %q gave %q, want %q", c.file, text, problems, cause)
			}
			if err := p.outputs().Equal(good); err != nil {
				t.Errorf("%s as %q: %v", c.file, text, err)
			}
		}
	}
}

func TestFilesThatAreNoSheetsDoNotStopABuild(t *testing.T) {
	hero := testart.Sprite(8, 8, 1)
	p := newProject(t, "also_read = 'sheets'", testart.Tree{
		"art/hero.png":     testart.PNG(hero),
		"art/hero.json":    []byte(`{"frames": [1, 2, 3], "speed": 2}`),
		"art/hero.xml":     []byte(`<?xml version="1.0"?><font><page file="hero.png"/></font>`),
		"art/nothing.json": []byte(`{}`),
		"art/level.json":   []byte(`{"width": 3, "layers": [`),
	})
	p.holds(pictures{"hero": hero})

	p.Write("art/blank.json", nil)
	wantProblems(t, p.attempt().Errors, "art/blank.json if it is no sheet, add it to `exclude`")
	p.configure("also_read = 'sheets'\nexclude = 'blank.json'")
	p.holds(pictures{"hero": hero})
	p.configure("")
	p.holds(pictures{"hero": hero})
}
