package sheetfile

import (
	"image"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// region is a frame of a libGDX or Spine atlas, as its fields give it.
type region struct {
	frame        Frame
	at, packed   image.Point
	placed       bool
	sized        bool
	left, bottom int // what trimming took
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readAtlas reads both layouts of the format: the one with xy, size, orig and offset, and the
// later one with bounds and offsets. A line with a colon is a field of the name above it. The
// first name, and each name after a blank line, is a page's image.
func (b *builder) readAtlas(text string) error {
	b.sheet.Format = "libgdx"
	var open *region
	expectPage := true
	number := 0
	for line := range strings.Lines(lineEndings.Replace(text)) {
		number++
		line = strings.TrimSpace(line)
		key, value, isField := strings.Cut(line, ":")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if !isField && open != nil {
			if err := b.addRegion(open); err != nil {
				return err
			}
			open = nil
		}
		var err error
		switch {
		case line == "":
			expectPage = true
		case isField && expectPage:
			err = problemf(number, "%.40q follows a blank line, where the name of an image belongs; remove the blank line", line)
		case isField && open != nil:
			b.noteRegionField(key)
			err = open.set(key, value, number)
		case isField:
			b.setPageField(key, value)
		case expectPage:
			expectPage = false
			err = b.addPage(Page{Image: line, Filter: "nearest", Filters: "Nearest,Nearest"}, number)
		default:
			open = &region{frame: Frame{Name: line, Index: NoIndex, Line: number}}
		}
		if err != nil {
			return err
		}
	}
	if open != nil {
		return b.addRegion(open)
	}
	if len(b.sheet.Pages) > 1 && len(b.lastPage().Frames) == 0 {
		return cutOff(number)
	}
	return nil
}

func (b *builder) noteRegionField(key string) {
	if _, read := numberCounts[key]; !read {
		b.noteUnread(key, "rotate", "vertices", "triangles", "uvs")
	}
	if key == "xy" && b.sheet.Format == "libgdx" {
		b.sheet.Format = "libgdx-0.9"
	}
	if key == "xy" && b.declaresSize {
		b.sheet.Format = "libgdx-legacy"
	}
}

func (b *builder) setPageField(key, value string) {
	p := b.lastPage()
	switch key {
	case "size":
		b.declaresSize = true // Spine 2 writes 0,0.
		if n, ok := integers(value, 2); ok {
			p.Size = image.Pt(n[0], n[1])
		}
	case "scale":
		b.setScale(numberOrZero(value))
	case "pma":
		p.Premultiplied = value == "true"
	case "filter":
		shrinking, growing, _ := strings.Cut(value, ",")
		p.Filter, p.Mipmaps = Sampling(shrinking, strings.TrimSpace(growing))
		p.Filters = FilterPair(shrinking, growing)
	case "repeat":
		if value == "x" || value == "y" || value == "xy" {
			p.Wrap = value
		}
	}
}

// FilterPair spells libGDX's two filters in one way.
func FilterPair(shrinking, growing string) string {
	shrinking, growing = strings.TrimSpace(shrinking), strings.TrimSpace(growing)
	if shrinking == "MipMap" {
		shrinking = "MipMapLinearLinear"
	}
	return shrinking + "," + growing
}

// Sampling returns packrat's filter and mipmaps for libGDX's pair of texture filters.
func Sampling(shrinking, growing string) (filter string, mipmaps bool) {
	mipmaps = strings.HasPrefix(shrinking, "MipMap")
	if growing == "MipMap" || strings.HasPrefix(strings.TrimPrefix(growing, "MipMap"), "Linear") {
		return "linear", mipmaps
	}
	return "nearest", mipmaps
}

// numberCounts gives how many numbers each field has. Other fields are a game's own.
var numberCounts = map[string]int{"xy": 2, "size": 2, "orig": 2, "offset": 2, "bounds": 4, "offsets": 4, "split": 4, "pad": 4, "index": 1}

// turns gives the meaning of "rotate", whose degrees count counter-clockwise.
var turns = map[string]Turn{"false": Upright, "0": Upright, "true": CounterClockwise, "90": CounterClockwise, "180": UpsideDown, "270": Clockwise}

// AtlasTurn reads the value of "rotate".
func AtlasTurn(value string) (turn Turn, known bool) {
	turn, known = turns[value]
	return turn, known
}

func (r *region) set(key, value string, line int) error {
	f := &r.frame
	if key == "rotate" {
		turn, known := AtlasTurn(value)
		if !known {
			return problemf(line, "\"rotate\" of frame %.80q is %.40q; it must be true, false, 90, 180 or 270", f.Name, value)
		}
		f.Turn = turn
		return nil
	}
	count, known := numberCounts[key]
	if !known {
		return nil
	}
	n, ok := integers(value, count)
	if !ok {
		return problemf(line, "%q of frame %.80q is %.40q, where the format has %d whole numbers; correct it", key, f.Name, value, count)
	}
	switch key {
	case "xy":
		r.at, r.placed = image.Pt(n[0], n[1]), true
	case "size":
		r.packed, r.sized = image.Pt(n[0], n[1]), true
	case "bounds":
		r.at, r.placed = image.Pt(n[0], n[1]), true
		r.packed, r.sized = image.Pt(n[2], n[3]), true
	case "orig":
		f.Size = image.Pt(n[0], n[1])
	case "offset":
		r.left, r.bottom = n[0], n[1]
	case "offsets":
		r.left, r.bottom = n[0], n[1]
		f.Size = image.Pt(n[2], n[3])
	case "split":
		f.NineSlice = &spec.NineSlice{Left: n[0], Right: n[1], Top: n[2], Bottom: n[3]}
	case "pad":
		// The packer scales its -1 for "no guide" along with the rest.
		f.Padding = &spec.NineSlice{Left: max(n[0], NoPadding), Right: max(n[1], NoPadding), Top: max(n[2], NoPadding), Bottom: max(n[3], NoPadding)}
	case "index":
		f.Index = max(n[0], NoIndex)
	}
	return nil
}

func integers(value string, count int) ([]int, bool) {
	var numbers []int
	for _, part := range strings.SplitN(value, ",", count) {
		n, err := strconv.ParseInt(strings.TrimSpace(part), 10, 32)
		if err != nil {
			return nil, false
		}
		numbers = append(numbers, int(n))
	}
	return numbers, len(numbers) == count
}

func (b *builder) addRegion(r *region) error {
	f := r.frame
	if !r.placed || !r.sized {
		return problemf(f.Line, "frame %.80q has neither \"bounds\" nor \"xy\" and \"size\"; the file may be cut off, so export it again", f.Name)
	}
	if f.Size.X != 0 && f.Size.Y != 0 {
		f.Offset = image.Pt(r.left, f.Size.Y-r.packed.Y-r.bottom)
		// The format measures a patch's edges and padding in the trimmed picture.
		trimmed := spec.NineSlice{Left: r.left, Top: f.Offset.Y, Right: f.Size.X - r.packed.X - r.left, Bottom: r.bottom}
		if n := f.NineSlice; n != nil {
			f.NineSlice = &spec.NineSlice{Left: n.Left + trimmed.Left, Top: n.Top + trimmed.Top, Right: n.Right + trimmed.Right, Bottom: n.Bottom + trimmed.Bottom}
		}
		if f.Padding != nil {
			f.Padding = untrimmedPadding(*f.Padding, trimmed)
		}
	}
	return b.addFrame(b.lastPage(), f, r.at, r.packed)
}

// untrimmedPadding adds what trimming took to each edge that the file gives.
func untrimmedPadding(p, trimmed spec.NineSlice) *spec.NineSlice {
	edge := func(width, taken int) int {
		if width <= NoPadding {
			return width
		}
		return max(width+taken, 0)
	}
	return &spec.NineSlice{
		Left: edge(p.Left, trimmed.Left), Right: edge(p.Right, trimmed.Right),
		Top: edge(p.Top, trimmed.Top), Bottom: edge(p.Bottom, trimmed.Bottom),
	}
}
