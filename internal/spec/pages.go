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
