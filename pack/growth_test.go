package pack

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// folder is the files of an atlas, and counts how often each is read. Every decoding reads.
type folder struct {
	memory
	files []File
	mu    sync.Mutex
	reads map[string]int
}

func (f *folder) add(path string, data []byte, o spec.SpriteOptions) {
	f.Put(spec.Sum(data), data)
	needs, support := Dependencies(path, data)
	f.files = append(f.files, File{Path: path, Hash: spec.Sum(data), Options: o, Needs: needs, Support: support})
}

func (f *folder) Source(file *File) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reads[file.Path]++
	return f.Get(file.Hash)
}

func (f *folder) input(o *spec.Options) Input {
	f.reads = map[string]int{}
	slices.SortFunc(f.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return Input{Options: o, Files: f.files, Store: f}
}

func (f *folder) mostReads() (most int) {
	for _, n := range f.reads {
		most = max(most, n)
	}
	return most
}

func animation(frames, layers int, seed uint64) testart.Aseprite {
	a := testart.Aseprite{Width: 8, Height: 8, Frames: frames}
	for layer := range layers {
		l := testart.Layer{Name: fmt.Sprintf("layer %d x", layer)}
		for n := range frames {
			l.Cels = append(l.Cels, testart.Sprite(8, 8, seed<<32|uint64(layer<<16|n)))
		}
		a.Layers = append(a.Layers, l)
	}
	return a
}

// Pages hold four sprites and the budget none, so the pages grow in step with n.
func TestReadsOfAFileDoNotGrow(t *testing.T) {
	scales := func(n int) (list []float64) {
		for i := range n {
			list = append(list, 1-float64(i)/16)
		}
		return list
	}
	for name, fill := range map[string]func(f *folder, o *spec.Options, n int){
		"frames": func(f *folder, _ *spec.Options, n int) {
			f.add("a.ase", animation(8*n, 1, 0).Bytes(), spec.SpriteOptions{})
		},
		"layers": func(f *folder, _ *spec.Options, n int) {
			f.add("a.ase", animation(2, 4*n, 0).Bytes(), spec.SpriteOptions{Split: spec.SplitLayers})
		},
		"cells": func(f *folder, _ *spec.Options, n int) {
			f.add("a.png", testart.PNG(testart.Sprite(64, 8*n, 1)), spec.SpriteOptions{Grid: &spec.Grid{FrameWidth: 8, FrameHeight: 8}})
		},
		"files": func(f *folder, _ *spec.Options, n int) {
			for i := range 8 * n {
				f.add(fmt.Sprintf("%dx.png", i), testart.PNG(testart.Sprite(8, 8, uint64(i))), spec.SpriteOptions{})
			}
		},
		"scales and maps": func(f *folder, o *spec.Options, n int) {
			o.Scales = scales(n)
			f.add("a.png", testart.PNG(testart.Sprite(16, 16, 0)), spec.SpriteOptions{})
			for i := range n {
				o.Maps = append(o.Maps, fmt.Sprintf("_%dm", i))
				f.add("a"+o.Maps[i]+".png", testart.PNG(testart.Sprite(16, 16, uint64(1+i))), spec.SpriteOptions{})
			}
		},
		"everything": func(f *folder, o *spec.Options, n int) {
			o.Scales, o.Maps, o.Dedupe, o.Alpha = scales(n/2), []string{"_n"}, false, spec.AlphaBleed
			file := animation(2*n, 2, 0)
			file.Tags = []testart.Tag{{Name: "a", To: n}, {Name: "b", From: 1, To: 2*n - 1}}
			file.Slices = []testart.Slice{{Name: "s", Bounds: image.Rect(0, 0, 8, 8), Centre: image.Rect(2, 2, 6, 6)}}
			f.add("a.ase", file.Bytes(), spec.SpriteOptions{Split: spec.SplitLayers, Turn: 90, Trim: spec.TrimCrop, TrimByRule: true})
			f.add("a_n.ase", animation(2*n, 2, 1).Bytes(), spec.SpriteOptions{})
		},
	} {
		for _, n := range []int{2, 8} {
			f, o := new(folder), spec.DefaultOptions("a")
			o.MaxWidth, o.MaxHeight = 18, 18
			fill(f, &o, n)
			want := build(t, f.input(&o))
			in := f.input(&o)
			in.Budget = NewBudget(0)
			got := build(t, in)
			if f.mostReads() > 2 || got.PagesDrawn < n || !slices.Equal(got.Outputs, want.Outputs) {
				t.Errorf("%s × %d: a file was read %d times for %d pages, or the outputs differ", name, n, f.mostReads(), got.PagesDrawn)
			}

			// The sources are known now, but their pixels are lost.
			in = f.input(&o)
			in.Budget, in.Previous = NewBudget(0), want.Without(func(spec.Hash) bool { return true })
			got = build(t, in)
			if f.mostReads() != 1 || !slices.Equal(got.Outputs, want.Outputs) {
				t.Errorf("%s × %d: repainting read a file %d times, or the outputs differ", name, n, f.mostReads())
			}
		}
	}
}

func TestLimitsAreMetBeforeAnythingIsDecoded(t *testing.T) {
	repeats := animation(2, 1, 0)
	for i := range 25 {
		repeats.Tags = append(repeats.Tags, testart.Tag{Name: fmt.Sprint("t", i), To: 1, Repeat: 5000})
	}
	for want, c := range map[string]struct {
		name   string
		data   []byte
		copies int
		sprite spec.SpriteOptions
	}{
		"its 10000 frames":    {"x.ase", testart.Aseprite{Width: 1, Height: 1, Frames: 10_000}.Bytes(), 26, spec.SpriteOptions{}},
		"its 9000 frames":     {"x.png", testart.PNG(testart.Sprite(100, 90, 1)), 28, spec.SpriteOptions{Grid: &spec.Grid{FrameWidth: 1, FrameHeight: 1}}},
		"play 250000 frames ": {"x.ase", repeats.Bytes(), 5, spec.SpriteOptions{}},
	} {
		f, o := new(folder), spec.DefaultOptions("a")
		for i := range c.copies {
			f.add(fmt.Sprint(i, c.name), c.data, c.sprite)
		}
		r := &request{Input: f.input(&o), ctx: t.Context(), old: &state{}}
		l, _ := newLoader(r)
		err := l.loadSources()
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "0"+c.name) || l.decodedCount() != 0 {
			t.Errorf("%s: decoded %d files, and got %v", want, l.decodedCount(), err)
		}
	}
}

func TestEnlargingCostsNoMoreThanWhatIsKept(t *testing.T) {
	f, o := new(folder), spec.DefaultOptions("a")
	o.Scales = []float64{16}
	f.add("speck.png", testart.PNG(testart.Pad(testart.Sprite(2, 2, 1), 500, 500, 500, 500)), trimmed)
	if got := build(t, f.input(&o)).Sprites()[0]; got.Frame.Frame.Width > 48 || got.Source.Width != 16032 {
		t.Errorf("the speck is %+v", got.Frame)
	}
	f.add("large.png", testart.PNG(testart.Sprite(200, 200, 1)), trimmed)
	_, err := Build(context.Background(), f.input(&o))
	if err == nil || !strings.HasPrefix(err.Error(), "large.png: it needs at least 3184x3184 pixels at scale 16") {
		t.Error(err)
	}
}

func TestOverflowSurvivesAnyScratchFile(t *testing.T) {
	noise := func(seed uint64) *raster.Image {
		return &raster.Image{W: 64, H: 64, Pix: testart.Sprite(64, 64, seed).Pix}
	}
	var file *os.File
	create := func() (Scratch, error) {
		var err error
		file, err = os.CreateTemp(t.TempDir(), "")
		return file, err
	}
	for name, open := range map[string]func() (Scratch, error){
		"none":    nil,
		"refused": func() (Scratch, error) { return nil, errors.New("no room") },
		"full":    func() (Scratch, error) { return os.Open(os.DevNull) },
		"working": create,
	} {
		o := overflow{open: open, inMemory: overflowMemory}
		a, b := noise(1), noise(2)
		o.put(a.Digest(), a)
		o.put(b.Digest(), b)
		if !slices.Equal(o.get(b.Digest()).Pix, b.Pix) || !slices.Equal(o.get(a.Digest()).Pix, a.Pix) || (o.inMemory == overflowMemory) != (name == "working") {
			t.Errorf("%s: the pictures differ, or %d bytes are in memory", name, o.inMemory-overflowMemory)
		}
		if name == "working" {
			if _, err := file.WriteAt([]byte("damage"), 100); err != nil || o.get(a.Digest()) != nil {
				t.Errorf("a damaged picture was returned (%v)", err)
			}
		}
		o.close()
	}
}

func TestANewLayoutDecodesOneFileAlthoughOthersHoldTheBudget(t *testing.T) {
	f, o := new(folder), spec.DefaultOptions("a")
	for i := range 20 {
		f.add(fmt.Sprintf("%02dx.png", i), testart.PNG(testart.Sprite(10+i, 20, uint64(i))), trimmed)
	}
	before := build(t, f.input(&o))
	f.add("new.png", testart.PNG(testart.Sprite(90, 70, 99)), trimmed)
	in := f.input(&o)
	in.Previous, in.Budget = before.Atlas, NewBudget(0)
	if after := build(t, in); after.Decoded != 1 || !slices.Equal(after.Outputs, build(t, f.input(&o)).Outputs) {
		t.Errorf("it decoded %d files, or its outputs are not a cold build's", after.Decoded)
	}
}

// trimmed is the options of a file in an atlas whose config sets nothing.
var trimmed = spec.SpriteOptions{Trim: spec.TrimEdges}
