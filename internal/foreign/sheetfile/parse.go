package sheetfile

import (
	"bytes"
	"cmp"
	"image"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/base/textfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// MaxBytes is the size of the largest file that Parse reads.
const MaxBytes = 64 << 20

const (
	maxPages     = 4096
	maxNameBytes = 4096
	// farthestPivot, in sizes of the frame, keeps a pivot finite in the formats that count it in pixels.
	farthestPivot = 1e6
)

// Extensions lists, in lower case, the endings that the files of sheets usually have.
var Extensions = []string{".atlas", ".json", ".plist", ".xml"}

// lfsPointer starts what git leaves in place of a file that Git LFS has not fetched.
const lfsPointer = "version https://git-lfs"

// Parse reads a sheet of any of the formats, which it tells apart by content. A sheet that names
// no image gets the PNG named like its own file, which is the only use of name.
func Parse(name string, data []byte) (*Sheet, error) {
	if len(data) > MaxBytes {
		return nil, problemf(0, "the sheet has %d bytes, over the limit of %d MiB; split it into smaller sheets", len(data), MaxBytes>>20)
	}
	if isBinaryPlistSheet(data) {
		return nil, problemf(0, "the property list is binary; convert it with `plutil -convert xml1`, or export the sheet again")
	}
	text, err := textfile.XML(data)
	if err != nil {
		return nil, problemf(0, "%v", err)
	}
	b := builder{defaultImage: ImageBeside(name), unread: map[string]bool{}}
	conflict := textfile.ConflictLine(text)
	switch first := firstByte(text); {
	case first == 0:
		err = problemf(0, "the file is empty; export the sheet again")
	case bytes.HasPrefix(text, []byte(lfsPointer)):
		err = problemf(0, "the file is a Git LFS pointer; run `git lfs pull`")
	case conflict > 0:
		err = problemf(conflict, "the file has a merge conflict; resolve it, or export the sheet again")
	case isEndOfSheet(text):
		err = problemf(0, "the start of the file is missing; restore it, or export the sheet again")
	case first == '{':
		err = b.readJSON(text)
	case first == '<' && isPlist(text):
		err = b.readPlist(text)
	case first == '<':
		err = b.readSparrow(text)
	case BeginsAsAtlas(text):
		err = b.readAtlas(string(text))
	case Recognise(text):
		err = b.readJSON(text)
	default:
		err = errNotASheet
	}
	if err != nil {
		return nil, err
	}
	b.sheet.Unread = slices.Sorted(maps.Keys(b.unread))
	return &b.sheet, nil
}

var errNotASheet = problemf(0, "this is not a sheet that packrat reads; it reads libGDX and Spine .atlas, TexturePacker and Aseprite JSON, Sparrow XML and cocos2d .plist")

func cutOff(line int) error {
	return problemf(line, "the file is cut off; restore it, or export the sheet again")
}

// ImageBeside returns the name of the PNG that is named like the sheet's file.
func ImageBeside(sheet string) string {
	base := path.Base(strings.ReplaceAll(sheet, `\`, "/"))
	return strings.TrimSuffix(base, path.Ext(base)) + ".png"
}

// builder collects a sheet, and applies the checks and limits that all formats share.
type builder struct {
	sheet        Sheet
	defaultImage string
	frames       int
	pixels       int64
	listed       int // animations, tags, layers and slices
	unread       map[string]bool
	declaresSize bool // a page of an .atlas has a "size"
}

// noteUnread records a property's name, unless it is one of those known in its place.
func (b *builder) noteUnread(name string, known ...string) {
	const most = 1000
	if !slices.Contains(known, name) && len(b.unread) < most {
		b.unread[name] = true
	}
}

// setScale ignores what cannot be a scale, as engines do.
func (b *builder) setScale(scale float64) {
	if scale > 0 && scale <= spec.MaxSide {
		b.sheet.Scale = scale
	}
}

// numberOrZero reads a number that a sheet can do without.
func numberOrZero(text string) float64 {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		return 0
	}
	return v
}

// addPage takes p.Image to be as it is written, unless p.Named is set.
func (b *builder) addPage(p Page, line int) error {
	if len(b.sheet.Pages) == maxPages {
		return problemf(line, "the sheet has more than the limit of %d pages; split it into smaller sheets", maxPages)
	}
	if len(p.Image) > maxNameBytes {
		return problemf(line, "the name of an image is over the limit of %d bytes; shorten it", maxNameBytes)
	}
	p.Named = cmp.Or(p.Named, p.Image)
	p.Image = relativePath(cmp.Or(p.Image, b.defaultImage))
	b.sheet.Pages = append(b.sheet.Pages, p)
	return nil
}

// relativePath keeps only the last part of an absolute path, which is one on the exporting machine.
func relativePath(name string) string {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if path.IsAbs(name) || strings.Contains(name, ":") {
		return path.Clean(name[strings.LastIndexAny(name, "/:")+1:])
	}
	return name
}

func (b *builder) lastPage() *Page { return &b.sheet.Pages[len(b.sheet.Pages)-1] }

// addFrame puts f on a page. It takes the place and the upright size of the packed
// picture. A zero f.Size means that nothing was trimmed.
func (b *builder) addFrame(page *Page, f Frame, at, packed image.Point) error {
	if f.Size.X == 0 || f.Size.Y == 0 {
		f.Size = image.Pt(max(packed.X, 1), max(packed.Y, 1))
	}
	switch {
	case f.Name == "":
		return problemf(f.Line, "a frame has no name; give it one")
	case len(f.Name) > maxNameBytes:
		return problemf(f.Line, "the name of frame %.40q is over the limit of %d bytes; shorten it", f.Name, maxNameBytes)
	case !within(0, at, packed, f.Size), !within(-spec.MaxSide, f.Offset):
		return problemf(f.Line, "frame %q has a place or a size that is negative or over the limit of %d pixels; correct it", f.Name, spec.MaxSide)
	case f.Pivot != nil && max(math.Abs(f.Pivot.X), math.Abs(f.Pivot.Y)) > farthestPivot:
		return problemf(f.Line, "the pivot of frame %q is more than a million times its size away; correct it", f.Name)
	case f.NineSlice != nil && !fits(*f.NineSlice, f.Size):
		return problemf(f.Line, "the nine-slice of frame %q does not fit its %dx%d pixels; correct it", f.Name, f.Size.X, f.Size.Y)
	case f.Padding != nil && !paddingFits(*f.Padding):
		return problemf(f.Line, "the padding of frame %q is negative or over the limit of %d pixels; correct it", f.Name, spec.MaxSide)
	}
	b.frames++
	b.pixels += int64(f.Size.X) * int64(f.Size.Y)
	if b.frames > spec.MaxAtlasFrames {
		return problemf(f.Line, "the sheet has more than the limit of %d frames; split it into smaller sheets", spec.MaxAtlasFrames)
	}
	if b.pixels > spec.MaxFilePixels {
		return problemf(f.Line, "the frames hold more than the limit of %d million pixels; split the sheet into smaller ones", spec.MaxFilePixels/1_000_000)
	}
	if f.Turn == Clockwise || f.Turn == CounterClockwise {
		packed.X, packed.Y = packed.Y, packed.X
	}
	if f.NineSlice == nil {
		f.Padding = nil
	}
	f.Area = image.Rectangle{Min: at, Max: at.Add(packed)}
	f.Name = norm.NFC.String(f.Name)
	page.Frames = append(page.Frames, f)
	return nil
}

// within reports whether every coordinate lies between lowest and the longest side allowed.
func within(lowest int, points ...image.Point) bool {
	for _, p := range points {
		if min(p.X, p.Y) < lowest || max(p.X, p.Y) > spec.MaxSide {
			return false
		}
	}
	return true
}

func fits(n spec.NineSlice, size image.Point) bool {
	return within(0, image.Pt(n.Left, n.Top), image.Pt(n.Right, n.Bottom)) && n.Left+n.Right <= size.X && n.Top+n.Bottom <= size.Y
}

func paddingFits(n spec.NineSlice) bool {
	return within(NoPadding, image.Pt(n.Left, n.Top), image.Pt(n.Right, n.Bottom))
}

// whole rounds a length that some tools write as a fraction. A length that is far too large stays
// too large, on every processor.
func whole(v float64) int {
	const beyond = 4 * spec.MaxSide
	return int(math.Round(min(max(v, -beyond), beyond)))
}

func point(x, y float64) image.Point { return image.Pt(whole(x), whole(y)) }
