package index

type nativeFile struct {
	Path     string  `json:"path"`
	Scale    float64 `json:"scale,omitempty"`
	Format   string  `json:"format,omitempty"`
	Encoding string  `json:"encoding,omitempty"`
	Page     int     `json:"page,omitempty"`
	Map      string  `json:"map,omitempty"`
	Font     string  `json:"font,omitempty"`
}

type nativeAsset struct {
	Name    string       `json:"name"`
	Aliases []string     `json:"aliases,omitempty"`
	Group   string       `json:"group,omitempty"`
	Outputs []nativeFile `json:"outputs"`
}

type nativeBundle struct {
	Name    string        `json:"name"`
	Atlases []nativeAsset `json:"atlases"`
	Files   []nativeAsset `json:"files"`
}

// native lists every output with what it is.
func native(bundles []bundle) any {
	document := struct {
		Format  string         `json:"format"`
		Version int            `json:"version"`
		Bundles []nativeBundle `json:"bundles"`
	}{Format: "packrat-index", Version: 1}
	for _, b := range bundles {
		listed := nativeBundle{b.name, []nativeAsset{}, []nativeAsset{}}
		for _, a := range b.assets {
			if a.font != nil {
				continue // Its files are among those of its atlas.
			}
			outputs := make([]nativeFile, len(a.Files))
			for i, f := range a.Files {
				outputs[i] = nativeFile{f.Path, f.Scale, f.Format, f.Encoding, f.Page, f.Map, f.Font}
			}
			if a.Atlas {
				listed.Atlases = append(listed.Atlases, nativeAsset{Name: a.Target, Outputs: outputs})
			} else {
				listed.Files = append(listed.Files, nativeAsset{a.Path, a.others, a.Target, outputs})
			}
		}
		document.Bundles = append(document.Bundles, listed)
	}
	return document
}
