package pack

import (
	"context"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/encode"
)

// encoders has a row for each of spec.Encodings.
var encoders = map[string]encoder{
	spec.ImagePNG:  {encode: encodeBestPNG, hasBest: true},
	spec.ImageWebP: {encode: encodeWebP},
	spec.ImageJPEG: {encode: encodeJPEG},
}

// encodeBestPNG serves compression = "best". Any other PNG is banded, and never exists whole.
func encodeBestPNG(ctx context.Context, d drawing, _ recipe) (encoded, error) {
	file, err := encode.Best(ctx, d.pixels)
	return encoded{file: file}, err
}

func encodeWebP(_ context.Context, d drawing, _ recipe) (encoded, error) {
	file, err := encode.WebP(d.pixels)
	return encoded{file: file}, err
}

func encodeJPEG(_ context.Context, d drawing, r recipe) (encoded, error) {
	file, shown, err := encode.JPEG(d.pixels, r.quality, r.premultiplied)
	return encoded{file: file, shown: shown}, err
}
