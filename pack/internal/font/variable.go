package font

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	typeset "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"

	"github.com/packrat-build/packrat/pack/internal/font/shape"
)

// regularWeight is what a browser draws text in. The default of many variable fonts is their thinnest.
const regularWeight = 400

// instance is a variable font at another weight than its default.
type instance struct {
	font    *typeset.Font
	coords  []tables.Coord
	kerning tables.ItemVarStore
}

// AtWeight returns a variable font at a weight, in CSS's numbers. For 0 that is the nearest to regular, and any font will do.
func (f *Font) AtWeight(weight int) (_ *Font, err error) {
	defer recoverFrom("variation", &err)
	fvar, _, _ := tables.ParseFvar(f.tables["fvar"])
	at := slices.IndexFunc(fvar.Axis, func(a tables.VariationAxisRecord) bool { return a.Tag == opentype.MustNewTag("wght") })
	switch {
	case at < 0 && weight == 0:
		return f, nil
	case at < 0:
		return nil, errors.New("the font has only one weight; drop `weight`, and use the family's file for the one that you want")
	}
	axis := fvar.Axis[at]
	chosen := min(max(float32(cmp.Or(weight, regularWeight)), axis.Minimum), axis.Maximum)
	switch {
	case weight != 0 && chosen != float32(weight):
		return nil, fmt.Errorf("the font has the weights from %v to %v, and not %d; change `weight`", axis.Minimum, axis.Maximum, weight)
	case chosen == axis.Default:
		return f, nil
	case weight == 0 && axis.Maximum < regularWeight:
		return f, nil // its numbers are not CSS's
	}
	varied := *f
	varied.instance, err = f.readInstance(typeset.Variation{Tag: axis.Tag, Value: chosen})
	if err != nil {
		return nil, damaged("variation", err)
	}
	varied.outlines = sync.OnceValues(varied.outlineReader())
	varied.swaps = readSwaps(f.tables["GSUB"], varied.instance.coords)
	varied.pitch = sync.OnceValue(varied.findPitch)
	return &varied, nil
}

// readInstance gives the library only the tables that vary outlines and advances, since it parses all that it is given.
func (f *Font) readInstance(v typeset.Variation) (*instance, error) {
	var parts []opentype.Table
	for _, tag := range []string{"HVAR", "avar", "cmap", "fvar", "glyf", "gvar", "head", "hhea", "hmtx", "loca", "maxp"} {
		if f.hasTable(tag) {
			parts = append(parts, opentype.Table{Tag: opentype.MustNewTag(tag), Content: f.tables[tag]})
		}
	}
	face, err := typeset.ParseTTF(bytes.NewReader(opentype.WriteTTF(parts)))
	if err != nil {
		return nil, err
	}
	face.SetVariations([]typeset.Variation{v})
	in := &instance{font: face.Font, coords: face.Coords()}
	const minorVersion, store = 2, 14 // offsets in GDEF
	if gdef := f.tables["GDEF"]; gdef.uint16(minorVersion) >= 3 && gdef.uint32(store) != 0 {
		in.kerning, _, err = tables.ParseItemVarStore(gdef.from(gdef.uint32(store)))
	}
	return in, err
}

// face returns one that no other goroutine has.
func (in *instance) face() *typeset.Face {
	face := typeset.NewFace(in.font)
	face.SetCoords(in.coords)
	return face
}

// settled rounds off the last bits of the library's arithmetic, in which processors differ.
func settled(v float64) float64 { return math.Round(4*v) / 4 }

func (in *instance) advance(id glyphID) int {
	return int(math.Round(settled(float64(in.face().HorizontalAdvance(typeset.GID(id))))))
}

func (in *instance) readTrueType() (outlines, error) {
	return func(id glyphID) (shape.Path, error) {
		outline, found := in.face().GlyphDataOutline(typeset.GID(id))
		if !found {
			return nil, errMissingPart
		}
		path := pathOf(outline.Segments)
		for v := range path.Points {
			*v = shape.Vec{X: settled(v.X), Y: settled(v.Y)}
		}
		return path, nil
	}, nil
}

// kerningDelta returns what one of GPOS's device tables adds to a value. in may be nil.
func (in *instance) kerningDelta(device table) int {
	const variationIndex = 0x8000
	if in == nil || device.uint16(4) != variationIndex {
		return 0
	}
	index := tables.VariationStoreIndex{DeltaSetOuter: uint16(device.uint16(0)), DeltaSetInner: uint16(device.uint16(2))}
	return int(math.Round(settled(float64(in.kerning.GetDelta(index, in.coords)))))
}

// shares returns, for each set of a store's variation data, how much of each of its deltas counts. in may be nil.
func (in *instance) shares(data table) (sets [][]float64, err error) {
	if in == nil {
		return nil, nil
	}
	store, _, err := tables.ParseItemVarStore(data)
	for _, set := range store.ItemVariationDatas {
		var shares []float64
		for _, region := range set.RegionIndexes {
			shares = append(shares, float64(store.VariationRegionList.VariationRegions[region].Evaluate(in.coords)))
		}
		sets = append(sets, shares)
	}
	return sets, err
}
