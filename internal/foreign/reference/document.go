package reference

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/foreign/outline"
	"github.com/packrat-build/packrat/internal/foreign/recut"
	"github.com/packrat-build/packrat/internal/spec"
)

// Document is a file that has been read. It is safe for concurrent use.
type Document struct {
	Kind spec.Document

	name, text  string
	references  []*reference
	figures     []figure
	hasOneSize  bool     // for all its pictures
	commonSizes sync.Map // what commonSize has found
	// finish, if set, makes the edits that follow from the others.
	finish func(e *outline.Edits, scale float64, changes []Change) error
	// unscalable, if set, says why the document has no variant at another scale.
	unscalable error
	// idleTilesets, if set, returns the first IDs of the tilesets from which a map takes no tile.
	idleTilesets func() map[float64]bool
	// exportTarget is a file that only the document's editor looks for.
	exportTarget string
}

// reference is a spec.Reference with its places in the text.
type reference struct {
	spec.Reference
	path          *outline.Node // nil where the document leaves the name to its own
	width, height *outline.Node // of the picture
	tileset       *outline.Node
	firstID       float64 // of the tileset that it is, in a map
	frames        []frame
	// mipmapped says that the engine needs sides that are powers of two to stay so.
	mipmapped bool
	// twin, if set, is a picture with the same frames.
	twin *reference
	// unsetScale is a sheet's scale of 1, which tools write unless they are told another.
	unsetScale *outline.Node
	// sayPremultiplied is nil for a format that cannot.
	sayPremultiplied func(*outline.Edits)
}

// refer adds a reference, unless the path is empty or is no file's.
func (d *Document) refer(path *outline.Node, use spec.Use) *reference {
	r := &reference{Reference: spec.Reference{Path: path.Value(), Use: use}, path: path}
	if r.Path != "" && !isAddress(r.Path) {
		d.references = append(d.references, r)
	}
	return r
}

func (r *reference) stateSize(width, height *outline.Node) {
	r.width, r.height, r.Size = width, height, spec.Size{Width: width.Int(), Height: height.Int()}
}

func (d *Document) lineOf(n *outline.Node) int {
	if n == nil {
		return 0
	}
	return 1 + strings.Count(d.text[:n.At], "\n")
}

// findLines reads the text once, however many references there are.
func (d *Document) findLines() {
	written := slices.DeleteFunc(slices.Clone(d.references), func(r *reference) bool { return r.path == nil })
	slices.SortFunc(written, func(a, b *reference) int { return a.path.At - b.path.At })
	line, at := 1, 0
	for _, r := range written {
		line += strings.Count(d.text[at:r.path.At], "\n")
		r.Line, at = line, r.path.At
	}
}

func (d *Document) problem(at *outline.Node, format string, args ...any) error {
	return spec.Problem{Line: d.lineOf(at), Message: fmt.Sprintf(format, args...)}
}

// forbidScaling notes the first reason that there is.
func (d *Document) forbidScaling(at *outline.Node, format string, args ...any) {
	if d.unscalable == nil {
		d.unscalable = d.problem(at, format, args...)
	}
}

// figure is a number that follows the scale, and belongs to no frame.
type figure struct {
	*outline.Node
	rounding
}

type rounding uint8

const (
	fractional rounding = iota
	rounded
	summed  // rounded with halves to even, so that a row of them does not grow
	visible // rounded, but never to zero
	exact   // it must come out whole
)

// measure makes figures of some members of a node.
func (d *Document) measure(n *outline.Node, r rounding, names ...string) {
	for _, name := range names {
		d.measureAll(r, n.Get(name))
	}
}

func (d *Document) measureAll(r rounding, nodes ...*outline.Node) {
	for _, n := range nodes {
		if n != nil {
			d.figures = append(d.figures, figure{n, r})
		}
	}
}

// Scales reports whether a kind of document can have a variant at each scale.
func Scales(kind spec.Document) bool {
	return !slices.Contains([]spec.Document{
		spec.DocumentScene, spec.DocumentLevel, spec.DocumentModel, spec.DocumentStyles, spec.DocumentPack, spec.DocumentAudioSprite, spec.DocumentDragonBones,
	}, kind)
}

// AddFrames adds to a picture's plan what the reference at a position takes from it.
func (d *Document) AddFrames(position int, plan *recut.Plan) error {
	r := d.references[position]
	plan.Pieces = append(plan.Pieces, r.pieces(plan.Scale)...)
	if d.hasOneSize && len(d.references) > 1 {
		plan.Least = d.commonSize(plan)
	}
	plan.Mipmapped = plan.Mipmapped || r.mipmapped
	return d.unscalable
}

// commonSize returns the least that would hold the frames of any of the document's pictures, were it the plan's.
func (d *Document) commonSize(plan *recut.Plan) image.Point {
	type asked struct {
		size  image.Point
		scale float64
	}
	blank := recut.Plan{Size: plan.Size, Scaled: plan.Scaled, Scale: plan.Scale}
	find, _ := d.commonSizes.LoadOrStore(asked{plan.Size, plan.Scale}, sync.OnceValue(func() (size image.Point) {
		for _, r := range d.references {
			blank.Pieces = r.pieces(blank.Scale)
			if l, err := recut.Arrange(blank); err == nil {
				size = image.Pt(max(size.X, l.Size.X), max(size.Y, l.Size.Y))
			}
		}
		return size
	}))
	return find.(func() image.Point)()
}

func (r *reference) pieces(scale float64) (all []recut.Piece) {
	for _, f := range r.frames {
		if piece, _ := f.scaled(scale); !piece.From.Empty() {
			all = append(all, piece)
		}
	}
	return all
}

// Change is what has become of a file that a document names. The zero value is nothing.
type Change struct {
	Path          string        // to be written in place of the reference's
	Layout        *recut.Layout `json:"-"`
	Premultiplied bool          // it was not, and now is
	Density       float64       // of a sheet's page, if that is not just the scale
}

// Rewrite returns the document at a scale, given a change for each of its references. All else in it
// stays as it was, but that UTF-16, and XML in another character set, become UTF-8.
func (d *Document) Rewrite(scale float64, changes []Change) ([]byte, error) {
	e := new(outline.Edits)
	for i, r := range d.references {
		c := changes[i]
		e.SetText(r.path, cmp.Or(c.Path, r.Path))
		if c.Premultiplied && r.sayPremultiplied != nil {
			r.sayPremultiplied(e)
		}
		if density := cmp.Or(c.Density, scale); r.unsetScale != nil && density != 1 {
			e.SetNumber(r.unsetScale, density)
		}
		if c.Layout != nil {
			r.fit(e, c.Layout, scale)
		}
		if r.twin != nil && !r.liesAlike(c.Layout, changes[slices.Index(d.references, r.twin)].Layout, scale) {
			return nil, d.problem(r.path, "%s and %s share its frames, but other files cut them differently; give it copies of both", r.Path, r.twin.Path)
		}
	}
	if scale != 1 {
		if err := cmp.Or(d.unscalable, d.scaleFigures(e, scale)); err != nil {
			return nil, err
		}
	}
	if d.finish != nil {
		if err := d.finish(e, scale, changes); err != nil {
			return nil, err
		}
	}
	return e.Apply(d.text), nil
}

func (r *reference) fit(e *outline.Edits, l *recut.Layout, scale float64) {
	if r.Size != (spec.Size{}) {
		e.SetInts([]*outline.Node{r.width, r.height}, l.Size.X, l.Size.Y)
	}
	if r.tileset != nil {
		r.fitTileset(e, l.Grid(r.Grid))
	}
	for _, f := range r.frames {
		if r.twin == nil {
			piece, now := f.scaled(scale)
			now.area = now.area.Add(l.PlaceOf(piece))
			f.write(e, now, scale)
		}
	}
}

func (r *reference) liesAlike(a, b *recut.Layout, scale float64) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Size == b.Size && !slices.ContainsFunc(r.frames, func(f frame) bool {
		piece, _ := f.scaled(scale)
		return a.PlaceOf(piece) != b.PlaceOf(piece)
	})
}

func (d *Document) scaleFigures(e *outline.Edits, scale float64) error {
	for _, f := range d.figures {
		value := float64(f.Float() * scale)
		switch f.rounding {
		case rounded:
			value = math.Round(value)
		case summed:
			value = math.RoundToEven(value)
		case visible:
			value = math.Copysign(max(math.Round(math.Abs(value)), min(math.Abs(f.Float()), 1)), value)
		case exact:
			whole, isWhole := recut.Times(f.Int(), scale)
			if !isWhole {
				return d.problem(f.Node, "its %s of %s would not be whole pixels at the scale %v; choose `scales` at which it is, or move it to another group", f.Name, f.Text, scale)
			}
			value = float64(whole)
		}
		e.SetNumber(f.Node, value)
	}
	return nil
}
