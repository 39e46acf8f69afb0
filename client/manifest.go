package client

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

// manifest is a checked atlas.json, indexed for look-up. It never changes.
type manifest struct {
	blob          string
	scale         float64
	premultiplied bool
	sampling      Sampling
	files         map[string][][]string // by layer and then by page, the files that hold it, best first
	sizes         []image.Point         // of the pages
	frames        []Frame
	byKey         map[string]int
	slices        map[string]map[string]image.Rectangle // by frame key
	points        map[string]map[string]Point           // by frame key
	timelines     timelines
	fonts         map[string]*Font
}

// blobName returns the daemon's URL for data, so that what a game loaded from its own files is
// not fetched again.
func blobName(data []byte, ext string) string {
	return fmt.Sprintf("/blob/%x%s", sha256.Sum256(data), ext)
}

func parseManifest(data []byte) (*manifest, error) {
	var doc spec.Manifest
	switch err := json.Unmarshal(data, &doc); {
	case doc.Format != "packrat":
		return nil, errors.New(`not a packrat manifest; list "packrat" in the atlas's formats and load its atlas.json`)
	case doc.Version != 1:
		return nil, fmt.Errorf("manifest version %d is not supported; update the packrat module", doc.Version)
	case err != nil:
		return nil, fmt.Errorf("%w; run packrat build again", err)
	}
	m := &manifest{
		blob: blobName(data, ".json"), scale: cmp.Or(doc.Scale, 1), premultiplied: doc.Premultiplied,
		byKey: make(map[string]int, len(doc.Frames)), timelines: make(timelines, len(doc.Animations)),
		slices: map[string]map[string]image.Rectangle{}, points: map[string]map[string]Point{}, files: pageFiles(doc.Pages),
		sampling: Sampling{doc.Filter, strings.Contains(doc.Wrap, "x"), strings.Contains(doc.Wrap, "y"), doc.Mipmaps},
	}
	for _, p := range doc.Pages {
		m.sizes = append(m.sizes, image.Pt(p.Width, p.Height))
	}
	for i, entry := range doc.Frames {
		f := frameOf(entry)
		if f.Page < 0 || f.Page >= len(m.sizes) || f.Rect.Empty() || !f.Rect.In(image.Rectangle{Max: m.sizes[f.Page]}) {
			return nil, fmt.Errorf("frame %q does not lie on a page; run packrat build again", f.Key)
		}
		m.frames, m.byKey[f.Key] = append(m.frames, f), i
		m.addMarks(entry)
	}
	for _, a := range doc.Animations {
		if len(a.Frames) > 0 {
			m.timelines[a.Name] = timelineOf(a)
		}
	}
	var err error
	m.fonts, err = fontsOf(doc.Fonts, m.sizes)
	return m, err
}

func pageFiles(pages []spec.Page) map[string][][]string {
	files := map[string][][]string{colour: make([][]string, len(pages))}
	for i, p := range pages {
		for suffix, fallback := range p.Maps {
			if files[suffix] == nil {
				files[suffix] = make([][]string, len(pages))
			}
			files[suffix][i] = candidates(p.MapImages[suffix], fallback)
		}
		files[colour][i] = candidates(p.Images, p.Image)
	}
	return files
}

// addMarks indexes a frame's slices and points. They are kept out of Frame, which can be compared.
func (m *manifest) addMarks(f spec.Frame) {
	if f.Slices != nil {
		m.slices[f.Key] = map[string]image.Rectangle{}
		for name, r := range *f.Slices {
			m.slices[f.Key][name] = rectangleOf(r)
		}
	}
	if f.Points != nil {
		m.points[f.Key] = map[string]Point{}
		for name, p := range *f.Points {
			m.points[f.Key][name] = Point(p)
		}
	}
}

// rectangleOf gives an empty rectangle for a negative size.
func rectangleOf(r spec.Rect) image.Rectangle {
	corner := image.Pt(r.X, r.Y)
	return image.Rectangle{corner, corner.Add(image.Pt(r.Width, r.Height))}
}

func frameOf(f spec.Frame) Frame {
	frame := Frame{
		Key: f.Key, Name: f.Name, Index: f.Index, Page: f.Page, Rotated: f.Rotated,
		Rect:   rectangleOf(f.Frame),
		Source: image.Pt(f.Source.Width, f.Source.Height), Offset: image.Point(f.Offset),
	}
	if f.Pivot != nil {
		frame.PivotX, frame.PivotY = f.Pivot.X, f.Pivot.Y
	}
	if f.NineSlice != nil {
		frame.NineSlice = Edges(*f.NineSlice)
	}
	if f.Padding != nil {
		frame.Padding, frame.HasPadding = Edges(*f.Padding), true
	}
	return frame
}

func timelineOf(a spec.Animation) *timeline {
	t := &timeline{name: a.Name, next: a.Next, keys: a.Frames, loop: a.Loop == nil || *a.Loop}
	if a.FPS <= 0 {
		a.FPS = spec.DefaultFPS
	}
	var end time.Duration
	for i := range a.Frames {
		if len(a.Durations) == len(a.Frames) {
			end += time.Duration(max(a.Durations[i], 0)) * time.Millisecond
		} else {
			// Summing a rounded step would move a boundary such as 6 frames at 12 fps off 500 ms.
			end = time.Duration(float64(i+1) * float64(time.Second) / a.FPS)
		}
		t.ends = append(t.ends, end)
	}
	return t
}
