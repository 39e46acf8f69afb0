package sources_test

import (
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func TestACompanionMapIsTurnedButNeverConverted(t *testing.T) {
	t.Parallel()
	pages := func(color string) testart.Tree {
		file := testart.Turned(testart.InDisplayP3(testart.PNG(testart.Sprite(9, 5, 1))))
		p := testproject.New(t, t.TempDir(), "[[atlas]]\nroot = 'art'\nmaps = ['_n']\ncolor = '"+color+"'", testart.Tree{"art/a.png": file, "art/a_n.png": file})
		p.Build()
		if m, err := testart.Decode(p.Read("dist/art/atlas_n.png")); err != nil || m.Rect.Dx() >= m.Rect.Dy() {
			t.Errorf("the map's page is not upright (%v)", err)
		}
		return p.Tree("dist/art")
	}
	stored, converted := pages("stored"), pages("srgb")
	for page, want := range map[string]bool{"atlas.png": false, "atlas_n.png": true} {
		if same := string(stored[page]) == string(converted[page]); same != want {
			t.Errorf("%s is the same under both settings: %t", page, same)
		}
	}
}
