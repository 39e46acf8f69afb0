package pack

import (
	"bytes"
	"strconv"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/export"
)

// exported is a file that a format or template has written.
type exported struct {
	export.File
	role spec.OutputRole
}

// export writes every format of one scale. It also returns the native manifest, if that is one of them.
func (w *writer) export(scale int) (files []exported, native []byte, err error) {
	o := w.Options
	atlas := &export.Atlas{Options: o, Suffix: scaleSuffix(o.Scales[scale]), Manifest: w.manifest(scale, false), Grids: w.now.grids(o, scale)}
	add := func(made []export.File, role spec.OutputRole) {
		for _, f := range made {
			role.Scale, role.Page, role.Encoding = o.Scales[scale], f.Page, f.Encoding
			files = append(files, exported{f, role})
		}
	}
	var errs spec.Problems
	for _, format := range o.Formats {
		made, err := guard(w.Root, "writing the format "+strconv.Quote(format), func() ([]export.File, error) {
			hashed := o.HashedManifests && !isSourceCode(format)
			return withNames(*atlas, hashed, func(a *export.Atlas) ([]export.File, error) { return export.Write(format, a) })
		})
		add(made, spec.OutputRole{Format: format})
		errs = append(errs, spec.ProblemsOf(w.Root, err)...)
		if format == "packrat" && len(made) == 1 {
			native = made[0].Data
		}
	}
	for i, t := range o.Templates {
		made, err := guard(t.Source, "running it", func() ([]export.File, error) {
			return withNames(*atlas, o.HashedManifests, func(a *export.Atlas) ([]export.File, error) { return export.Template(t, w.Templates[i], a) })
		})
		add(made, spec.OutputRole{Template: i + 1})
		errs = append(errs, spec.ProblemsOf(t.Source, err)...)
	}
	if len(errs) > 0 {
		return nil, nil, errs
	}
	return files, native, nil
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

// store hands files to the store. The native manifest is large, and is not hashed a second time.
func (w *writer) store(files []exported, native []byte, nativeHash spec.Hash) []output {
	outputs := make([]output, len(files))
	for i, f := range files {
		hash := nativeHash
		if !bytes.Equal(f.Data, native) {
			hash = spec.Sum(f.Data)
		}
		w.Store.Put(hash, f.Data)
		outputs[i] = output{Output{Name: f.Name, Hash: hash, Size: int64(len(f.Data))}, f.role}
	}
	return outputs
}
