package pack

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/spritename"
)

// unit is the files that are decoded together into one source.
type unit struct {
	file *File // gives the source its name and options
	// images holds the file itself or, for a document, one for each of its Needs. It is empty for
	// a broken document.
	images  []unitImage
	foreign bool    // the file is another tool's sheet
	links   []*File // that its drawings show; nil for one that is missing
	density float64 // as statedDensity gives it
	glyph   *glyph  // set for a character of a font, which has no images
}

// unitImage is a file that holds pixels, with its companion maps.
type unitImage struct {
	file *File   // nil when it is missing
	maps []*File // one for each of Options.Maps; nil where there is none
}

func (u *unit) isDocument() bool { return len(u.images) == 0 || u.images[0].file != u.file }

// companions returns the paths of u's files, but for the one that names it.
func (u *unit) companions() (paths []string) {
	for _, image := range u.images {
		if image.file != nil && image.file != u.file {
			paths = append(paths, image.file.Path)
		}
		for _, m := range image.maps {
			if m != nil {
				paths = append(paths, m.Path)
			}
		}
	}
	for _, link := range u.links {
		if link != nil {
			paths = append(paths, link.Path)
		}
	}
	return paths
}

// selection is the outcome of choosing sources among the files of an atlas.
type selection struct {
	units        unitList
	typefaces    []typeface
	density      float64 // of the atlas
	densityNotes spec.Problems
	hasLinks     bool
	skipped      map[string]string // as Atlas.Skipped
	advice
}

// selector is a selection that is being made.
type selector struct {
	units   []unit
	skipped map[string]string
	advice
}

// findUnits decides which files are sources, and which only serve or yield to another.
func findUnits(r *request, typefaces []typeface) selection {
	s := selector{skipped: map[string]string{}, advice: adviseOnFonts(r, typefaces)}
	s.collect(r)
	s.dropExports(r)
	s.dropPlainTwins(r)
	if len(r.Options.Maps) > 0 {
		s.attachMaps(r)
	}
	hasLinks := r.Options.Reads(spec.ReadSVG) && s.attachLinks(r)
	for i := range s.units {
		s.units[i].density = r.statedDensity(&s.units[i])
	}
	chosen := selection{
		units: listOf(append(s.units, glyphUnits(r, typefaces)...)), typefaces: typefaces, hasLinks: hasLinks, skipped: s.skipped, advice: s.advice,
	}
	chosen.settleDensity(r)
	return chosen
}

// collect makes a unit of each source, and gives each document the images that it cuts up.
func (s *selector) collect(r *request) {
	s.units = make([]unit, 0, len(r.Files))
	own := make([]unitImage, len(r.Files))
	serves := map[*File]bool{}
	for i := range r.Files {
		f := &r.Files[i]
		kind := kindOf(f.Path)
		switch {
		case kind.dependencies == nil && !f.Support:
			own[i].file = f
			s.units = append(s.units, unit{file: f, images: own[i : i+1]})
		case kind.dependencies == nil:
		case f.Support && kind.foreign:
			s.skipped[f.Path] = "it does not describe a sprite sheet in any format that packrat reads"
		case f.Support && !r.Options.Reads(spec.ReadSheets):
			s.skipped[f.Path] = `it is another tool's sheet; add "sheets" to also_read to pack its frames one by one`
		default:
			u := unit{file: f, foreign: kind.foreign || f.Support}
			for _, need := range f.Needs {
				picture := findPicture(r.Files, need)
				if spec.IsDrawing(need) {
					picture = nil // a sheet counts in pixels
				}
				u.images = append(u.images, unitImage{file: picture})
				serves[picture] = true
			}
			s.units = append(s.units, u)
		}
	}
	if len(serves) > 0 {
		s.units = slices.DeleteFunc(s.units, func(u unit) bool { return serves[u.file] })
	}
}

// findPicture returns the file at a path, or nil if there is none or it is itself a document.
func findPicture(files []File, file string) *File {
	at, found := slices.BinarySearchFunc(files, file, func(f File, p string) int { return strings.Compare(f.Path, p) })
	if !found || isDocument(file) {
		return nil
	}
	return &files[at]
}

// drop removes each unit that winner finds another file for, and returns a message for each.
func (s *selector) drop(r *request, winner func(*File) *File) (messages spec.Problems) {
	s.units = slices.DeleteFunc(s.units, func(u unit) bool {
		other := winner(u.file)
		if other == nil {
			return false
		}
		reason := fmt.Sprintf("%s beside it is packed instead; delete or exclude one of them", path.Base(other.Path))
		s.skipped[u.file.Path] = reason
		messages = append(messages, spec.Problemf(r.path(u.file.Path), "skipped, because %s", reason))
		return true
	})
	return messages
}

// IsEditorFile reports whether a file is of a kind beside which a PNG of the same name is its export, and no source.
func IsEditorFile(file string) bool { return kindOf(file).replacesPNG }

// dropExports drops each PNG that has an editor's file of the same name beside it.
func (s *selector) dropExports(r *request) {
	originals := map[string]*File{}
	for _, u := range s.units {
		if IsEditorFile(u.file.Path) {
			originals[spritename.Stem(u.file.Path)] = u.file
		}
	}
	if len(originals) == 0 {
		return
	}
	dropped := s.drop(r, func(f *File) *File {
		if !strings.EqualFold(path.Ext(f.Path), ".png") {
			return nil
		}
		original := originals[spritename.Stem(f.Path)]
		if r.Options.NinePatches == spec.NinePatchesAny {
			// Here button.9.ase is a nine-patch too, so button.9.png is its export.
			return cmp.Or(original, originals[spritename.Normal(strings.TrimSuffix(f.Path, path.Ext(f.Path)))])
		}
		return original
	})
	s.warnings = append(s.warnings, dropped...)
}

// dropPlainTwins drops button.png for button.9.png, as editors of libGDX skins write both. With
// keys = "filename" or "region" the two have keys of their own, and both stay.
func (s *selector) dropPlainTwins(r *request) {
	if r.Options.Keys == spec.KeysFilename || r.Options.Keys == spec.KeysRegion {
		return
	}
	type place struct{ folder, name string }
	patches := map[place]*File{}
	for _, u := range s.units {
		if u.isDocument() || u.file.Options.Split != "" || !r.mayBeNinePatch(u.file) {
			continue
		}
		name := r.nameOf(u.file, "")
		if name.NinePatch {
			patches[place{path.Dir(u.file.Path), name.Text}] = u.file
		}
	}
	if len(patches) == 0 {
		return
	}
	dropped := s.drop(r, func(f *File) *File {
		name := r.nameOf(f, "")
		// Another kind of file may hold an animation, whose keys do not clash with the nine-patch's.
		if name.NinePatch || f.Options.Grid != nil || !strings.EqualFold(path.Ext(f.Path), ".png") {
			return nil
		}
		return patches[place{path.Dir(f.Path), name.Text}]
	})
	if len(dropped) > 0 {
		dropped[0].Message += likewise(len(dropped))
		s.notes = append(s.notes, dropped[0])
	}
}

// nameOf returns the name of a file, or of one of its parts.
func (r *request) nameOf(f *File, part string) spritename.Name {
	return spritename.Of(&r.Options.SourceOptions, f.Path, part)
}

// mayBeNinePatch is a quick test that spares most files the work of finding their names.
func (r *request) mayBeNinePatch(f *File) bool {
	return r.Options.NinePatches == spec.NinePatchesAny || spritename.HasGuides(f.Path)
}

// attachMaps moves each companion map from the units to its image. A file whose name merely
// ends like a map's, with no image beside it, stays a sprite.
func (s *selector) attachMaps(r *request) {
	type claimant struct {
		*unitImage
		stem   string
		source *File
	}
	var order []claimant
	byStem := map[string]*File{}
	for _, u := range s.units {
		for i, image := range u.images {
			if image.file == nil {
				continue
			}
			stem := spritename.Stem(image.file.Path)
			order = append(order, claimant{&u.images[i], stem, u.file})
			if !u.isDocument() && byStem[stem] == nil {
				byStem[stem] = u.file
			}
		}
	}
	// Shorter names first, so that a file is known to be a map before it could claim one.
	slices.SortStableFunc(order, func(x, y claimant) int { return len(x.stem) - len(y.stem) })
	isMap := map[*File]bool{}
	lacking := make([][]*File, len(r.Options.Maps))
	for _, c := range order {
		if isMap[c.source] {
			continue
		}
		c.maps = make([]*File, len(r.Options.Maps))
		for i, suffix := range r.Options.Maps {
			c.maps[i] = byStem[c.stem+suffix]
			isMap[c.maps[i]] = true
			if c.maps[i] == nil {
				lacking[i] = append(lacking[i], c.source)
			}
		}
	}
	for i, files := range lacking {
		if len(files) > 0 {
			s.warnings = append(s.warnings, spec.Problemf(r.path(files[0].Path),
				"it has no %q map, so its place on that page is transparent (sprites without one: %d)", r.Options.Maps[i], len(files)))
		}
	}
	s.units = slices.DeleteFunc(s.units, func(u unit) bool { return isMap[u.file] })
}
