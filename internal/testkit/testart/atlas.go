package testart

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"

	_ "golang.org/x/image/webp" // for pages

	"github.com/packrat-build/packrat/internal/spec"
)

// Atlas is a native manifest with its pictures, read the way a stranger's engine would.
type Atlas struct {
	spec.Manifest
	Images []*image.NRGBA          // of the pages
	Cut    map[string]*image.NRGBA // by key: each frame upright, at its size before trimming
}

// Load reads a manifest and the pages beside it.
func Load(file string) (*Atlas, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return Read(data, func(_ int, name string) ([]byte, error) { return os.ReadFile(filepath.Join(filepath.Dir(file), name)) })
}

// Read cuts every frame out of the pages by the manifest alone.
func Read(manifest []byte, page func(i int, name string) ([]byte, error)) (*Atlas, error) {
	a := &Atlas{Cut: map[string]*image.NRGBA{}}
	if err := json.Unmarshal(manifest, &a.Manifest); err != nil {
		return nil, err
	}
	for i, p := range a.Pages {
		data, err := page(i, p.Image)
		if err != nil {
			return nil, err
		}
		m, err := Decode(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Image, err)
		}
		if m.Rect.Size() != image.Pt(p.Width, p.Height) {
			return nil, fmt.Errorf("%s is %v, and the manifest says %dx%d", p.Image, m.Rect.Size(), p.Width, p.Height)
		}
		a.Images = append(a.Images, m)
	}
	for _, f := range a.Frames {
		r, size := f.Frame, f.Upright()
		cut := image.NewNRGBA(image.Rect(0, 0, f.Source.Width, f.Source.Height))
		if a.Cut[f.Key] != nil || !image.Rect(r.X, r.Y, r.X+r.Width, r.Y+r.Height).In(a.Images[f.Page].Rect) ||
			!image.Rect(0, 0, size.Width, size.Height).Add(image.Pt(f.Offset.X, f.Offset.Y)).In(cut.Rect) {
			return nil, fmt.Errorf("the frame %+v is listed twice, or lies outside its page or source", f)
		}
		for y := range size.Height {
			for x := range size.Width {
				from := image.Pt(x, y)
				if f.Rotated {
					from = image.Pt(size.Height-1-y, x)
				}
				cut.SetNRGBA(f.Offset.X+x, f.Offset.Y+y, a.Images[f.Page].NRGBAAt(r.X+from.X, r.Y+from.Y))
			}
		}
		a.Cut[f.Key] = cut
	}
	return a, nil
}

// Holds returns an error unless the atlas has exactly the wanted pictures, by key.
func (a *Atlas) Holds(want map[string]*image.NRGBA) error {
	for key, m := range want {
		if a.Cut[key] == nil {
			return fmt.Errorf("the frame %q is missing", key)
		} else if !Same(a.Cut[key], m) {
			return fmt.Errorf("the frame %q differs from its source", key)
		}
	}
	for key := range a.Cut {
		if want[key] == nil {
			return fmt.Errorf("the frame %q should not be there", key)
		}
	}
	return nil
}
