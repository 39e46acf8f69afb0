package config

import "github.com/packrat-build/packrat/internal/spec"

// pageKeys say how pages are arranged and encoded.
var pageKeys = []atlasKey{
	wordKey("layout", "arrangement of sprites", func(b *block) *string { return &b.Layout }, spec.LayoutPacked, spec.LayoutGrid),
	wordKey("image", "kind of page", func(b *block) *string { return &b.Image }, spec.ImagePNG, spec.ImageWebP, spec.ImageJPEG),
	wordKey("compression", "effort spent on small pages", func(b *block) *string { return &b.Compression },
		spec.CompressionFast, spec.CompressionBest),
	intKey("quality", "quality of JPEG pages, 1 to 100 (default 90)", 1, 100, func(b *block) *int { return &b.Quality }),
}
