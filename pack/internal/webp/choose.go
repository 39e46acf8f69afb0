package webp

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/pack/internal/palette"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/vp8"
)

// quickPixels is the size up to which a palette for a whole picture takes little longer than one
// for its sample.
const quickPixels = 1 << 17

// A palette that a sample fills with fullPalette colours has about twice the error on the whole.
const fullPalette = 250

// store takes the way that has the lower score, which is error plus priced bytes, in the units of
// palette.Options.Error. Scores are foretold from a sample, and measured only while the choice is in doubt.
func (j job) store(ctx context.Context) (stored, error) {
	m, o := j.m, j.o
	if o.Premultiplied && !o.Data && !m.Opaque() {
		// VP8 would leave colour above alpha, which glows when it is drawn.
		return j.withPalette(ctx)
	}
	s := newSample(m)
	var rival directTrial
	var bytes, promise int64
	var paletteErr error
	parallel.Do(
		func() { rival = directTrial{alphaBytes: alphaBytes(s, o)}.on(ctx, s, o) },
		func() { bytes, promise, paletteErr = j.tryPalette(ctx, s) },
	)
	if err := cmp.Or(rival.err, paletteErr); err != nil {
		return stored{}, err
	}
	promise += bytes * bytePrice(o)
	if rival.alphaBytes == 0 && !s.isWhole() {
		// On an opaque picture, a sample errs towards the palette, which is also the slower way.
		promise += promise / 7
	}
	if promise > rival.score {
		return j.withoutPalette(ctx, s, rival)
	}

	// A sample flatters a palette, since it has fewer colours and no room for bands.
	indexed, err := j.indexed()
	if err != nil {
		return stored{}, err
	}
	bands := banding(m, indexed, o)
	damage := o.Error(m, indexed) + bands
	// loses reports whether a palette of that size does. A sample also wrongs VP8, most of all on the
	// smooth art that has bands, so a narrow win must hold against VP8 on the whole.
	loses := func(bytes int64) bool {
		score := bytes*bytePrice(o) + damage
		if rival.colour.file == nil && score <= rival.score && score+2*bands > rival.score-rival.score/8 {
			rival = rival.on(ctx, whole(m), o)
		}
		return score > rival.score
	}
	// Foretold bytes can be twice too many, so a narrow loss is measured too.
	if bytes*bytePrice(o)+damage <= rival.score+rival.score/8 && !loses(bytes/2) {
		made, err := j.withPalette(ctx)
		if err != nil || !loses(int64(len(made.file))) {
			return made, err
		}
	}
	if rival.err != nil {
		return stored{}, rival.err
	}
	return j.withoutPalette(ctx, s, rival)
}

// withoutPalette is direct, unless the exact picture is no larger. That can be so where much of the file is
// alpha, as with fonts and silhouettes, since alpha is exact either way.
func (j job) withoutPalette(ctx context.Context, s sample, t directTrial) (stored, error) {
	made, err := j.direct(ctx, t.colour)
	size := int64(len(made.file))
	if err != nil || t.alphaBytes < size/4 {
		return made, err
	}
	if !s.isWhole() {
		trial, err := losslessFile(ctx, s.Image)
		if err != nil || s.bytes(len(trial)) > size+size/4 {
			return made, err
		}
	}
	exact, err := Lossless(ctx, j.m)
	if err != nil || len(exact) <= len(made.file) {
		return stored{exact, j.m}, err
	}
	return made, nil
}

// tryPalette foretells the bytes of withPalette, and its error. A small picture
// gets its own palette at once, and needs no guess at its error.
func (j job) tryPalette(ctx context.Context, s sample) (bytes, damage int64, err error) {
	var indexed *raster.Image
	if j.m.W*j.m.H <= quickPixels {
		s = whole(j.m)
		indexed, err = j.indexed()
	} else {
		s, j.o.Sprites = s.thinned(), nil
		indexed, err = palette.QuantiseSample(ctx, s.Image, j.m, j.o)
	}
	if err != nil {
		return 0, 0, err
	}
	colours := int64(slices.Max(indexed.Pix)) + 1
	if s.Image != j.m {
		damage = s.scale(j.o.Error(s.Image, indexed))
	}
	if colours >= fullPalette {
		damage *= 2
	}
	const colourBytes, codeBytes = 3, 30
	return s.losslessBytes(indexed.Pix) + colourBytes*colours + codeBytes, damage, nil
}

func bytePrice(o palette.Options) int64 { return 8 * o.BitPrice() }

// directTrial is what is known of job.direct.
type directTrial struct {
	alphaBytes int64
	colour     stored // if it was tried on the whole
	score      int64
	err        error
}

// on returns t with the score that the colour of a sample foretells.
func (t directTrial) on(ctx context.Context, s sample, o palette.Options) directTrial {
	const (
		headerBytes = 60
		blankBytes  = 2 // for the modes of a tile
	)
	colour, err := directColour(ctx, s.Image, o)
	if errors.Is(err, vp8.ErrTooLarge) {
		return directTrial{score: math.MaxInt64}
	}
	if err != nil {
		return directTrial{score: math.MinInt64, err: err}
	}
	bytes := s.bytes(max(len(colour.file)-headerBytes, 0)) + headerBytes + t.alphaBytes
	if !o.Data {
		bytes += int64(s.blanks) * blankBytes
	}
	if s.isWhole() {
		t.colour = colour
	}
	t.score = bytes*bytePrice(o) + s.errorOf(colour.shown, o)
	return t
}

// alphaBytes foretells what the plane of alpha adds to the file of job.direct.
func alphaBytes(s sample, o palette.Options) int64 {
	const headerBytes = 60 // for its chunks and its codes
	if o.Data || s.Opaque() {
		return 0
	}
	alphas := make([]byte, s.W*s.H)
	for i := range alphas {
		alphas[i] = s.Pix[4*i+3]
	}
	return s.bytes(estimateBytes(alphas, s.W)) + headerBytes
}
