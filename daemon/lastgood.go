package daemon

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// lastGood describes the outputs that an earlier run left, for an atlas that has failed ever since
// this daemon started. It has a revision only if a native manifest is among them.
func (d *daemon) lastGood(t *build.Target) *snapshot {
	var outputs []graph.Output
	var manifests []spec.Manifest
	texts := map[float64][]byte{} // by scale
	listed := publish.Read(t.Out, t.Basename).Hashes
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		data, _, err := disk.Read(filepath.Join(t.Out, name), spec.MaxFileBytes)
		data = disk.WithPlainLineEnds(data)
		hash := spec.Sum(data)
		if err != nil || !slices.Contains(listed[name], hash) {
			continue
		}
		outputs = append(outputs, graph.Output{Name: name, Hash: hash, Size: int64(len(data))})
		var m spec.Manifest
		if json.Unmarshal(data, &m) == nil && m.Format == "packrat" {
			manifests = append(manifests, m)
			texts[cmp.Or(m.Scale, 1)] = data
		}
	}
	s := newSnapshot(t.Name, outputs)
	s.addBlobs(outputs)
	d.builder.Memory.Published(t.ID, t.Out, outputs, nil)

	var views []pack.View
	for _, scale := range t.Atlas.Scales {
		at := slices.IndexFunc(manifests, func(m spec.Manifest) bool { return cmp.Or(m.Scale, 1) == scale })
		if at < 0 {
			return s
		}
		for _, suffix := range slices.Concat([]string{""}, t.Atlas.Maps) {
			view := pack.View{Scale: scale, Map: suffix, Manifest: texts[scale], ManifestHash: spec.Sum(texts[scale])}
			for _, page := range manifests[at].Pages {
				name := page.Image
				if suffix != "" {
					name = page.Maps[suffix]
				}
				hash, whole := s.files()[name]
				if !whole {
					return s
				}
				view.Pages = append(view.Pages, pack.Output{Name: name, Hash: hash})
			}
			views = append(views, view)
		}
	}
	s.show(views, nil, false)
	return s
}
