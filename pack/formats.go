package pack

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/places"
	"github.com/packrat-build/packrat/pack/internal/export"
)

// export writes every format and template of one scale.
func (f *Files) export(in Input, scale int, earlier *Files) ([]spec.Output, error) {
	o := f.options
	sorted := sync.OnceValue(func() export.Atlas {
		return export.Atlas{Options: o, Suffix: o.ScaleSuffix(scale), Manifest: f.manifestOf(scale), Grids: f.grids(o, scale)}
	})
	ordered := sync.OnceValue(func() export.Atlas {
		atlas := sorted()
		atlas.Manifest = inLockedOrder(atlas.Manifest, f.Lock)
		return atlas
	})
	store := func(made []export.File, role spec.OutputRole) (outputs []spec.Output) {
		for _, file := range made {
			role.Scale, role.Page, role.Encoding = o.Resolution(scale), file.Page, file.Encoding
			out := spec.Output{Name: o.DataFolder + file.Name, Hash: spec.Sum(file.Data), Size: int64(len(file.Data)), OutputRole: role}
			in.Store.Put(out.Hash, file.Data)
			outputs = append(outputs, out)
			if role.Format == "packrat" && f.showsOwnNames() {
				f.variants[scale].shown.offer(file.Data, out.Hash)
			}
		}
		return outputs
	}
	outputs, failures := make([][]spec.Output, len(o.Formats)), make([]error, len(o.Formats))
	parallel.For(len(o.Formats), func(i int) {
		format, atlas := o.Formats[i], ordered
		if format == "packrat" {
			atlas, outputs[i] = sorted, f.shownAsOutput(in, scale, earlier)
		}
		if outputs[i] != nil {
			return
		}
		made, err := guard(f.root, "writing the format "+strconv.Quote(format), func() ([]export.File, error) {
			hashed := o.HashedNames == spec.HashAll && !isSourceCode(format)
			return withNames(atlas(), hashed, func(a *export.Atlas) ([]export.File, error) { return export.Write(format, a) })
		})
		outputs[i], failures[i] = store(made, spec.OutputRole{Format: format}), err
	})
	all := slices.Concat(outputs...)
	var errs spec.Problems
	for _, err := range failures {
		errs = append(errs, spec.ProblemsOf(f.root, err)...)
	}
	for i, t := range o.Templates {
		made, err := guard(t.Source, "running it", func() ([]export.File, error) {
			return withNames(ordered(), o.HashedNames == spec.HashAll, func(a *export.Atlas) ([]export.File, error) { return export.Template(t, in.Templates[i], a) })
		})
		all = append(all, store(made, spec.OutputRole{Template: i + 1})...)
		errs = append(errs, spec.ProblemsOf(t.Source, err)...)
	}
	for i := range o.Fonts {
		for _, kind := range o.FontFiles() {
			made, err := f.writeFont(ordered().Manifest, scale, i, kind)
			all = append(all, store(made, spec.OutputRole{Format: kind.Format, Font: o.Fonts[i].Name})...)
			errs = append(errs, spec.ProblemsOf(o.Fonts[i].Source, err)...)
		}
	}
	return all, slices.Compact(errs).Err()
}

// shownAsOutput returns the manifest that games are shown as the native one, if an earlier result, which may be
// nil, has settled its name and shown that the format can hold these frames. Otherwise it returns nil.
func (f *Files) shownAsOutput(in Input, scale int, earlier *Files) []spec.Output {
	o := f.options
	if earlier == nil || earlier.plan != f.plan || earlier.options.Density != o.Density || o.HashedNames != spec.HashNone || o.Rotation == spec.CounterClockwise {
		return nil
	}
	isIt := func(out spec.Output) bool { return out.Format == "packrat" && out.Scale == o.Resolution(scale) }
	out := earlier.Outputs[slices.IndexFunc(earlier.Outputs, isIt)]
	text, hash := f.variants[scale].shown.get()
	out.Hash, out.Size = hash, int64(len(text))
	in.Store.Put(hash, text)
	return []spec.Output{out}
}

// writeFont returns one of the files of the font at a position in a manifest.
func (a *Atlas) writeFont(m *spec.Manifest, scale, font int, kind spec.FontFile) ([]export.File, error) {
	atlas := export.Atlas{Options: a.options, Suffix: a.options.ScaleSuffix(scale), Manifest: m}
	return withNames(atlas, a.options.HashedNames == spec.HashAll, func(a *export.Atlas) ([]export.File, error) { return export.Font(a, font, kind) })
}

// fontName returns what the .fnt of the font at a position in a manifest is called.
func (a *Atlas) fontName(m *spec.Manifest, scale, font int) string {
	o := a.options
	text := o.FontFiles()[0]
	if o.HashedNames == spec.HashAll {
		if made, err := a.writeFont(m, scale, font, text); err == nil { // or Write reports it
			return made[0].Name
		}
	}
	return o.Fonts[font].Name + o.ScaleSuffix(scale) + text.Extension
}

// inLockedOrder puts first the frames that a lock gives positions, since a game may take frames by number.
func inLockedOrder(m *spec.Manifest, lock []byte) *spec.Manifest {
	locked, _ := places.Parse(places.OrderOf(lock)) // Draw has read them
	if len(locked.Order) == 0 {
		return m
	}
	ordered := *m
	ordered.Frames = slices.SortedStableFunc(slices.Values(m.Frames), func(a, b spec.Frame) int {
		return cmp.Compare(cmp.Or(locked.Order[a.Key], math.MaxInt), cmp.Or(locked.Order[b.Key], math.MaxInt))
	})
	return &ordered
}

// withNames returns the files that write makes, under their usual names or hashed ones.
func withNames(atlas export.Atlas, hashed bool, write func(*export.Atlas) ([]export.File, error)) ([]export.File, error) {
	usual, err := write(&atlas)
	if err != nil || !hashed {
		return usual, err
	}
	// One file may name others, which name none. The first round settles the hashes of those
	// others, and the second the hash of the file that now names them.
	files := usual
	for range 2 {
		atlas.HashMarks = make(map[string]string, len(files))
		for i, f := range files {
			atlas.HashMarks[usual[i].Name] = hashMark(spec.Sum(f.Data))
		}
		files, err = write(&atlas)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// isSourceCode reports whether programs import a format's file, so that its name must not change.
func isSourceCode(format string) bool {
	for _, f := range Formats() {
		if f.Name == format {
			return f.NamesOnly
		}
	}
	return false
}
