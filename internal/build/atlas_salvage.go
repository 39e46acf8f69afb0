package build

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// salvage reads the outputs that the ledger lists. There are views only if a native manifest and all its
// pages are among them.
func (m *atlasMaker) salvage(t *Target) (outputs []spec.Output, views []pack.View) {
	options := m.Options
	byName := map[string]spec.Output{}
	manifests, texts := map[float64]spec.Manifest{}, map[float64][]byte{} // by scale
	listed := publish.Read(t.Out, t.Basename).Hashes
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		data, _, err := disk.Read(filepath.Join(t.Out, name), spec.MaxFileBytes)
		data = disk.WithPlainLineEnds(data)
		o := spec.Output{Name: name, Hash: spec.Sum(data), Size: int64(len(data))}
		if err != nil || !slices.Contains(listed[name], o.Hash) {
			continue
		}
		outputs, byName[name] = append(outputs, o), o
		var manifest spec.Manifest
		if json.Unmarshal(data, &manifest) == nil && manifest.Format == "packrat" {
			scale := cmp.Or(manifest.Scale, 1)
			manifests[scale], texts[scale], options.Density = manifest, data, manifest.Density
		}
	}
	for i := range m.Scales {
		scale := options.Resolution(i)
		text := texts[scale]
		if text == nil {
			return outputs, nil
		}
		for _, suffix := range slices.Concat([]string{""}, m.Maps) {
			view := pack.View{Scale: scale, Map: suffix, Manifest: func() ([]byte, spec.Hash) { return text, spec.Sum(text) }}
			for _, page := range manifests[scale].Pages {
				name := page.Image
				if suffix != "" {
					name = page.Maps[suffix]
				}
				name = m.PageFolder + path.Base(name)
				if byName[name].Name == "" {
					return outputs, nil
				}
				view.Pages = append(view.Pages, byName[name])
			}
			views = append(views, view)
		}
	}
	return outputs, views
}
