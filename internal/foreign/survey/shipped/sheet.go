// Package shipped finds the packed sheets that a game has, whatever made them.
package shipped

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/pixels"
)

// Sheet is another tool's output. Its paths are relative to the project.
type Sheet struct {
	*sheetfile.Sheet               // with the pages of all its Files
	Files            []string      // of data: one, or one for each page if they link to each other
	Images           []string      // one for each page
	Sizes            []image.Point // of those, as far as they are in the project
	// Companions are what the names of other pictures in the same layout, such as normal maps, add to those of Images.
	Companions []string
	// Alternate is the extension of a copy of the pages in another encoding, or "".
	Alternate string
	// CutBy is a file that takes parts of a page by their position, or "".
	CutBy string
	// Obstacle says why packrat must not write the sheet, or is "". It may then have no pages.
	Obstacle string
}

// Path returns that of the first file of data.
func (s *Sheet) Path() string { return s.Files[0] }

// Pictures returns the paths of the pages, and of all other pictures in their layout.
func (s *Sheet) Pictures() []string {
	all := slices.Clone(s.Images)
	for _, suffix := range s.Companions {
		all = append(all, s.Companion(suffix).Images...)
	}
	for i := 0; s.Alternate != "" && i < len(s.Images); i++ {
		all = append(all, draft.Stem(s.Images[i])+s.Alternate)
	}
	return all
}

// Companion returns the sheet with the pictures of one of its Companions for pages.
func (s *Sheet) Companion(suffix string) *Sheet {
	other := *s
	other.Images = nil
	for _, image := range s.Images {
		other.Images = append(other.Images, draft.Stem(image)+suffix+path.Ext(image))
	}
	return &other
}

// IsLibGDX reports whether the sheet is in one of libGDX's formats.
func (s *Sheet) IsLibGDX() bool { return spec.IsLibGDX(s.Format) }

// IsAseprite reports whether the sheet is in one of Aseprite's formats.
func (s *Sheet) IsAseprite() bool { return strings.HasPrefix(s.Format, "aseprite") }

// Frame is a frame with the position of its page.
type Frame struct {
	*sheetfile.Frame
	Page int
	// IsTwin marks a plain libGDX region that has the name of a nine-patch.
	IsTwin bool
}

// FramesOf lists the frames of a sheet. Of two with one key it has the first.
func FramesOf(s *sheetfile.Sheet) []Frame {
	frames, _ := framesAndRepeats(s)
	return frames
}

// framesAndRepeats also returns the keys that stand for more than one place.
func framesAndRepeats(s *sheetfile.Sheet) (frames []Frame, repeated []string) {
	patches, seen := map[string]bool{}, map[string]Frame{}
	for page := range s.Pages {
		for i := range s.Pages[page].Frames {
			f := Frame{Frame: &s.Pages[page].Frames[i], Page: page}
			frames, patches[f.Key()] = append(frames, f), patches[f.Key()] || f.NineSlice != nil && spec.IsLibGDX(s.Format)
		}
	}
	for i, f := range frames {
		frames[i].IsTwin = patches[f.Key()] && f.NineSlice == nil
	}
	frames = slices.DeleteFunc(frames, func(f Frame) bool {
		first, isRepeat := seen[f.Key()]
		if !isRepeat {
			seen[f.Key()] = f
		} else if first.Page != f.Page || first.Area != f.Area {
			repeated = append(repeated, f.Key())
		}
		return isRepeat
	})
	return frames, repeated
}

// Key returns what a game asks for: the name and, after an underscore, any index. A twin's is as packrat spells it.
func (f Frame) Key() string {
	key := f.Name
	if f.Index != sheetfile.NoIndex {
		key += "_" + strconv.Itoa(f.Index)
	}
	if f.IsTwin {
		key += spec.TwinMark
	}
	return key
}

var paddedIndex = lazy.Regexp(`_0+(\d+)$`)

// Unpadded returns the Key of the libGDX region that a name gives, which has no zeros before its index.
func Unpadded(name string) string {
	if !strings.Contains(name, "_0") {
		return name
	}
	return paddedIndex().ReplaceAllString(name, "_$1")
}

// Kept returns what trimming left of the upright frame.
func (f Frame) Kept() image.Rectangle {
	size := f.Area.Size()
	if f.IsTurned() {
		size = image.Pt(size.Y, size.X)
	}
	return image.Rectangle{Max: size}.Add(f.Offset)
}

// IsTurned reports whether the frame lies on its side.
func (f Frame) IsTurned() bool {
	return f.Turn == sheetfile.Clockwise || f.Turn == sheetfile.CounterClockwise
}

// IsTrimmed reports whether a part of the frame is not on the page.
func (f Frame) IsTrimmed() bool { return f.Kept() != image.Rectangle{Max: f.Size} }

// Pictures is the decoded pages of a sheet.
type Pictures struct {
	Pages []*image.NRGBA
	// Lossy says that their encoding may have changed colours.
	Lossy bool
	// Indexed says that they have a palette, which may have, even if it is small.
	Indexed bool
}

// Decode reads the sheet's pages, in the colours that the game shows.
func (s *Sheet) Decode(p *draft.Project) (*Pictures, error) {
	color := spec.ColorStored
	if p.InBrowser {
		color = spec.ColorSRGB
	}
	all := &Pictures{Pages: make([]*image.NRGBA, len(s.Images))}
	failures, lossy, indexed := make([]error, len(s.Images)), make([]bool, len(s.Images)), make([]bool, len(s.Images))
	parallel.For(len(s.Images), func(i int) {
		data, err := p.Read(s.Images[i], spec.MaxFileBytes)
		if err == nil {
			all.Pages[i], err = pixels.Shown(s.Images[i], data, color)
		}
		if err == nil {
			lossy[i], indexed[i] = isLossy(data, all.Pages[i]), isIndexed(data)
			err = s.Pages[i].Check(all.Pages[i].Rect.Dx(), all.Pages[i].Rect.Dy())
		}
		failures[i] = spec.ProblemsOf(s.Images[i], err).Err()
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, errors.New("its page cannot be used: " + err.Error())
	}
	all.Lossy, all.Indexed = slices.Contains(lossy, true), slices.Contains(indexed, true)
	return all, nil
}

// IsLossyWebP reports whether a file is one.
func IsLossyWebP(file []byte) bool {
	return bytes.HasPrefix(file, []byte("RIFF")) && !bytes.Contains(file[:min(len(file), 1<<16)], []byte("VP8L"))
}

func isIndexed(file []byte) bool {
	const colourTypeAt, palette = 25, 3
	return bytes.HasPrefix(file, []byte("\x89PNG")) && file[colourTypeAt] == palette
}

// isLossy takes a palette that is nearly full to have been too small.
func isLossy(file []byte, page *image.NRGBA) bool {
	const manyColours = 128
	if !isIndexed(file) {
		return bytes.HasPrefix(file, []byte("\xff\xd8")) || IsLossyWebP(file)
	}
	colours, last := map[[4]byte]bool{}, [4]byte{}
	for pixel := range slices.Chunk(page.Pix, 4) {
		if [4]byte(pixel) != last {
			last = [4]byte(pixel)
			colours[last] = true
		}
		if len(colours) > manyColours {
			return true
		}
	}
	return false
}
