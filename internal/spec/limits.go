package spec

// Input past these limits is refused before memory is taken for it.
const (
	MaxSide          = 16384       // pixels, for a source or a page
	MaxFileBytes     = 256 << 20   // one source file
	MaxFileFrames    = 10_000      // frames in one source file
	MaxFilePixels    = 512_000_000 // decoded pixels in one source file, over all its frames
	MaxDrawingPixels = 70_000_000  // of an SVG at one size
	MaxAtlasFrames   = 250_000
	MaxAtlasSteps    = 1_000_000 // frames played by all the animations of an atlas, repeats included
	MaxFileSlices    = 50_000    // named slices in one source file, over all its frames
	MaxConfigBytes   = 1 << 20
)
