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

// forEachEncoding drops the manifests for no encoding in particular, if there are others.
func forEachEncoding(manifests []File) []File {
	if !slices.ContainsFunc(manifests, func(f File) bool { return f.Encoding != "" }) {
		return manifests
	}
	return slices.DeleteFunc(manifests, func(f File) bool { return f.Encoding == "" })
}
