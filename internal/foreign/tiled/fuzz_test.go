package tiled

import (
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func FuzzExtrude(f *testing.F) {
	f.Add([]byte(`<map><tileset tilewidth="4" tileheight='2' margin = "1"><image source="a.png"/></tileset></map>`))
	picture := testart.PNG(testart.Sprite(9, 9, 1))
	f.Fuzz(func(t *testing.T, document []byte) {
		files := map[string][]byte{"a.png": picture, "b.tmx": document}
		edits, _, errs := Extrude([]string{"a.png", "b.tmx"}, func(path string) ([]byte, error) { return files[path], nil }, 1)
		if len(errs) > 0 {
			return
		}
		edited, err := edits["b.tmx"].Apply(document)
		if err == nil {
			_, err = parse(edited)
		}
		if err != nil {
			t.Errorf("%s no longer reads: %v", edited, err)
		}
	})
}
