package spec

// Values of the options that say how pages are encoded.
const (
	ImagePNG  = "png"
	ImageWebP = "webp"
	ImageJPEG = "jpeg"

	CompressionFast = "fast"
	CompressionBest = "best"
)

// PageOptions holds the settings that shape pages beyond their size and fallback encoding.
type PageOptions struct {
	// Preferred lists the encodings that are wanted more than Options.Image, most wanted first.
	Preferred []string
	Mipmaps   bool
}

// Encoding declares one kind of page.
type Encoding struct {
	Name      string // as the key `image` spells it
	Extension string // with its dot
	Lossless  bool
	// Block is the side of the squares that are encoded each on its own, or 0 when there are none.
	Block int
	// Slow marks an encoding that a live build puts off, showing lossless pages meanwhile.
	Slow bool
}

// Encodings lists every kind of page. The first is the default.
var Encodings = []Encoding{
	{Name: ImagePNG, Extension: ".png", Lossless: true},
	{Name: ImageWebP, Extension: ".webp", Lossless: true},
	{Name: ImageJPEG, Extension: ".jpg"},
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
