package spec

import "slices"

// Values of the options that say how pages are encoded.
const (
	ImagePNG       = "png"
	ImageWebP      = "webp"
	ImageJPEG      = "jpeg"
	ImagePNG8      = "png8"
	ImageWebPLossy = "webp-lossy"
	ImageBC7       = "bc7"
	ImageASTC      = "astc"

	CompressionFast = "fast"
	CompressionBest = "best"

	ContainerKTX      = "ktx"
	ContainerKTX2     = "ktx2"
	ContainerKTX2Zstd = "ktx2-zstd" // KTX 2 with Zstandard supercompression
)

// Encoding declares one kind of page.
type Encoding struct {
	Name      string // as the key `image` spells it
	Extension string // with its dot; that of a block encoding is followed by its container's
	MediaType string // by which browsers know it; empty if they cannot show it
	Lossless  bool
	// Block is the side of the squares that are encoded each on its own, or 0 when there are none.
	Block int
	// Slow marks an encoding that takes too long for a save to wait for, or that the clients cannot read.
	// Games are then shown PNG.
	Slow bool
	// Heavy marks an encoding that takes many times a page's memory, and keeps two cores busy with one.
	Heavy bool
	// Quality and Dither say whether the options of those names have an effect.
	Quality, Dither bool
}

// Encodings lists every kind of page. The first is the default.
var Encodings = []Encoding{
	{Name: ImagePNG, Extension: ".png", MediaType: "image/png", Lossless: true},
	{Name: ImageWebP, Extension: ".webp", MediaType: "image/webp", Lossless: true, Heavy: true},
	{Name: ImageJPEG, Extension: ".jpg", MediaType: "image/jpeg", Quality: true},
	{Name: ImagePNG8, Extension: ".png", MediaType: "image/png", Slow: true, Quality: true, Dither: true},
	{Name: ImageWebPLossy, Extension: ".webp", MediaType: "image/webp", Slow: true, Quality: true, Dither: true},
	{Name: ImageBC7, Extension: ".bc7", Block: 4, Slow: true},
	{Name: ImageASTC, Extension: ".astc", Block: 4, Slow: true},
}

// EncodingNamed returns the encoding of a name, or the zero Encoding when there is none.
func EncodingNamed(name string) Encoding {
	for _, e := range Encodings {
		if e.Name == name {
			return e
		}
	}
	return Encoding{}
}

// EncodingReport says what the pages of an atlas come to in one encoding, over all scales and maps.
type EncodingReport struct {
	Encoding string `json:"encoding"`
	Bytes    int64  `json:"bytes"`
	// PSNR is the fidelity in decibels, of premultiplied RGBA over the visible pixels. It is nil
	// when the pages are exact.
	PSNR *float64 `json:"psnr,omitempty"`
}

// Fallback returns the encoding that a format names if it can name only one.
func (o *Options) Fallback() string { return o.Encodings[len(o.Encodings)-1] }

// AnyEncoding reports whether one of the atlas's encodings has a property.
func (o *Options) AnyEncoding(has func(Encoding) bool) bool {
	return slices.ContainsFunc(o.Encodings, func(name string) bool { return has(EncodingNamed(name)) })
}

// Extension returns the ending of a page's file name in the encoding of this name.
func (o *Options) Extension(name string) string {
	e := EncodingNamed(name)
	if e.Block == 0 {
		return e.Extension
	}
	if IsKTX2(o.Container) {
		return e.Extension + ".ktx2"
	}
	return e.Extension + ".ktx"
}

// IsKTX2 reports whether a container is KTX 2, with or without supercompression.
func IsKTX2(container string) bool {
	return container == ContainerKTX2 || container == ContainerKTX2Zstd
}

// Block returns the side of the largest block among the atlas's encodings, to which its layout is held.
// It is 1 when none has any, and for a loose picture.
func (o *Options) Block() int {
	side := 1
	if o.Loose {
		return side
	}
	for _, name := range o.Encodings {
		side = max(side, EncodingNamed(name).Block)
	}
	return side
}

// Alignment returns the number at whose multiples sprites start, so that no two share a block.
func (o *Options) Alignment() int { return commonMultiple(o.Align, o.Block()) }

// SideMultiple returns the number that every page side is a multiple of. Graphics interfaces
// refuse a texture that ends in part of a block.
func (o *Options) SideMultiple() int { return commonMultiple(o.MultipleOf, o.Block()) }

// commonMultiple returns the least one, taking any n below 1 for 1.
func commonMultiple(n, block int) int {
	n = max(n, 1)
	multiple := n
	for multiple%block != 0 {
		multiple += n
	}
	return multiple
}
