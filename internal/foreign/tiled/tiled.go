// Package tiled pads the tiles of Tiled's tilesets, so that filtering shows no seams between them,
// and corrects the .tsx and .tmx files that describe them. Tile IDs, and all else, stay as they are.
package tiled

import (
	"cmp"
	"fmt"
	"image"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/textfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// Edit is what is done to one file. Together with the file's bytes, it decides the result.
type Edit struct {
	Grid         *Grid         // for a picture
	Replacements []Replacement // for a document, in its order
}

// Apply returns the edited file. A document comes back as UTF-8.
func (e Edit) Apply(data []byte) ([]byte, error) {
	if e.Grid != nil {
		return e.Grid.extrude(data)
	}
	text, err := textfile.XML(data)
	if err != nil {
		return nil, err
	}
	var edited []byte
	done := 0
	for _, r := range e.Replacements {
		edited = append(append(edited, text[done:r.From]...), r.apply(text[r.From:r.To])...)
		done = r.To
	}
	return append(edited, text[done:]...), nil
}

// planner works out the edits of one group.
type planner struct {
	paths   []string
	read    func(path string) ([]byte, error)
	extrude int

	edits    map[string]Edit
	uses     map[string]use // by picture
	warnings spec.Problems
}

// use is the first way in which a picture was found to be used. The zero Grid stands for "whole".
type use struct {
	document string
	grid     Grid
	size     image.Point // once padded
}

// Extrude plans how to pad each tile of every tileset in a group by the given number of pixels.
// The group's paths must be sorted. The edits are by path.
func Extrude(paths []string, read func(path string) ([]byte, error), pixels int) (edits map[string]Edit, warnings, errs spec.Problems) {
	p := &planner{paths: paths, read: read, extrude: pixels, edits: map[string]Edit{}, uses: map[string]use{}}
	for _, file := range paths {
		switch strings.ToLower(path.Ext(file)) {
		case ".tmx", ".tsx":
			errs = append(errs, spec.ProblemsOf(file, p.document(file))...)
		case ".tsj", ".tmj":
			p.warnings = append(p.warnings, spec.Problemf(file,
				"it is copied as it is, since only tilesets in .tsx and .tmx files are corrected; any that it holds must have a picture of its own"))
		}
	}
	return p.edits, p.warnings, errs
}

func (p *planner) document(file string) error {
	data, err := p.read(file)
	if err != nil {
		return err
	}
	pictures, err := parse(data)
	if err != nil {
		return err
	}
	var replacements []Replacement
	for _, pic := range pictures {
		source := path.Join(path.Dir(file), strings.ReplaceAll(pic.image.text("source"), `\`, "/"))
		if _, inGroup := slices.BinarySearch(p.paths, source); !inGroup {
			if pic.tileset != nil {
				p.warnings = append(p.warnings, spec.Problem{File: file, Line: pic.image.line, Message: fmt.Sprintf(
					"its tileset is not extruded, because the picture %s is not in the group; move it below the root, or check `include`", pic.image.text("source"))})
			}
			continue
		}
		u, err := p.use(file, source, pic)
		if err != nil {
			return err
		}
		if pic.tileset != nil {
			replacements = append(replacements,
				Replacement{pic.tileset.from, pic.tileset.to, []Attribute{{"spacing", 2 * p.extrude}, {"margin", p.extrude}}},
				Replacement{pic.image.from, pic.image.to, []Attribute{{"width", u.size.X}, {"height", u.size.Y}}})
		}
	}
	slices.SortFunc(replacements, func(a, b Replacement) int { return a.From - b.From })
	replacements = slices.CompactFunc(replacements, func(a, b Replacement) bool { return a.From == b.From })
	if replacements != nil {
		p.edits[file] = Edit{Replacements: replacements}
	}
	return nil
}

// use notes how a document uses a picture. All must use it alike, since there is one output.
func (p *planner) use(document, source string, pic picture) (use, error) {
	u := use{document: document}
	if pic.tileset != nil {
		var errs [4]error
		u.grid.TileWidth, errs[0] = pic.tileset.number("tilewidth", 1)
		u.grid.TileHeight, errs[1] = pic.tileset.number("tileheight", 1)
		u.grid.Margin, errs[2] = pic.tileset.number("margin", 0)
		u.grid.Spacing, errs[3] = pic.tileset.number("spacing", 0)
		u.grid.Extrude = p.extrude
		if err := cmp.Or(errs[:]...); err != nil {
			return u, err
		}
	}
	first, known := p.uses[source]
	if known && first.grid != u.grid {
		return u, spec.Problem{Line: pic.image.line, Message: fmt.Sprintf(
			"it cuts %s otherwise than %s does, so the picture cannot be extruded for both; give one a copy of it", source, first.document)}
	}
	if known {
		return first, nil
	}
	if pic.tileset != nil {
		data, err := p.read(source)
		if err == nil {
			u.size, err = u.grid.paddedSize(data)
		}
		if err != nil {
			return u, spec.ProblemsOf(source, err)
		}
		p.edits[source] = Edit{Grid: &u.grid}
	}
	p.uses[source] = u
	return u, nil
}
