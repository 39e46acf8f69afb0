package pack

import (
	"cmp"
	"slices"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// statedDensity returns what a unit's rules, sheet or file names say of its density, or 0.
func (r *request) statedDensity(u *unit) float64 {
	if u.file.Options.Density != 0 {
		return u.file.Options.Density
	}
	if u.foreign {
		// Tools write a scale of 1 unless they are told another, so that one says nothing.
		if scale := r.sheetScale(u.file); scale != 0 && scale != 1 {
			return scale
		}
	}
	density, _ := spec.CutDensityMark(u.file.Path)
	if density == 0 && len(u.images) > 0 && u.images[0].file != nil {
		density, _ = spec.CutDensityMark(u.images[0].file.Path)
	}
	return density
}

// sheetScale returns 0 for a sheet that cannot be read, which decoding it reports.
func (r *request) sheetScale(f *File) float64 {
	scale, _ := guard("", "", func() (float64, error) {
		data, err := r.Store.Source(f)
		if err != nil {
			return 0, err
		}
		s, err := sheetfile.Parse(f.Path, data)
		if err != nil {
			return 0, err
		}
		return s.Scale, nil
	})
	return scale
}

// settleDensity works out what follows from the densities of the units.
func (s *selection) settleDensity(r *request) {
	s.density = densityOf(r.Options, s.units)
	s.densityNotes = adviseOnDensity(r, s)
}

// densityOf returns the density of an atlas: that of its config, or else the one that its sources
// share. Where they differ it is the lowest, so that none is enlarged, but 1 at least, so that one
// small sheet does not shrink all the rest.
func densityOf(o *spec.Options, units unitList) float64 {
	var lowest, highest float64
	for _, u := range units.All() {
		// A drawing is as sharp at any density, so it has no say unless it states one.
		if u.glyph == nil && (u.density != 0 || !spec.IsDrawing(u.file.Path)) {
			own := cmp.Or(u.density, 1)
			lowest, highest = min(cmp.Or(lowest, own), own), max(highest, own)
		}
	}
	if lowest != highest {
		lowest = max(1, lowest)
	}
	return cmp.Or(o.Density, lowest, 1)
}

// resizing returns the factor that brings a unit to the density of its atlas.
func (l *loader) resizing(u *unit) float64 {
	return l.density / cmp.Or(u.density, l.Options.Density, 1)
}

// outputOptions returns the options with the density that the sources have settled.
func (l *loader) outputOptions() *spec.Options {
	o := *l.Options
	o.Density = l.density
	return &o
}

// adviseOnDensity tells of the first source that has more pixels than any scale keeps, only
// because others have fewer.
func adviseOnDensity(r *request, chosen *selection) (notes spec.Problems) {
	if r.Options.Density != 0 {
		return nil
	}
	var finer []*unit
	most := slices.Max(r.Options.Scales)
	for _, u := range chosen.units.All() {
		if u.density > chosen.density*max(1, most) && !spec.IsDrawing(u.file.Path) {
			finer = append(finer, u)
		}
	}
	if len(finer) > 0 {
		notes = append(notes, spec.Problemf(r.path(finer[0].file.Path),
			"it has the density %v and other sources have less, so it is reduced to %v; to keep its pixels, add %.4g to `scales` or give it an atlas of its own%s",
			finer[0].density, chosen.density, finer[0].density/chosen.density, likewise(len(finer))))
	}
	return notes
}
