package index

import "slices"

type pixiAsset struct {
	Alias []string `json:"alias"`
	Src   []string `json:"src"`
}

type pixiBundle struct {
	Name   string      `json:"name"`
	Assets []pixiAsset `json:"assets"`
}

// pixi is a manifest for Assets.init. PixiJS reads each source's scale and encoding from its name.
func pixi(bundles []bundle) any {
	var listed []pixiBundle
	for _, b := range bundles {
		assets := []pixiAsset{}
		for _, a := range b.assets {
			files := a.Files
			if a.Atlas {
				files = forEachEncoding(a.manifests("pixi"))
			}
			asset := pixiAsset{Alias: a.names}
			for _, f := range files {
				asset.Src = append(asset.Src, f.Path)
			}
			assets = append(assets, asset)
		}
		listed = append(listed, pixiBundle{b.name, assets})
	}
	return map[string]any{"bundles": listed}
}

// forEachEncoding keeps one manifest for each scale and encoding, since the first page's brings in
// the rest. Those for no encoding in particular go, if there are others.
func forEachEncoding(manifests []File) (kept []File) {
	listed := slices.ContainsFunc(manifests, func(f File) bool { return f.Encoding != "" })
	for _, f := range manifests {
		repeats := slices.ContainsFunc(kept, func(k File) bool { return k.Scale == f.Scale && k.Encoding == f.Encoding })
		if !repeats && listed == (f.Encoding != "") {
			kept = append(kept, f)
		}
	}
	return kept
}
