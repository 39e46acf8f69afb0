package sprite

import (
	"fmt"
	"image"

	"github.com/packrat-build/packrat/internal/spec"
)

// cheapPixels is the size up to which a picture is made without asking whether it is needed.
const cheapPixels = 1 << 20

func pixelsIn(size image.Point) int { return size.X * size.Y }

// window returns the part of a scaled frame whose pixels have to be made. It refuses a large one
// that no page could hold. The layout, which knows the room on a page exactly, refuses the rest.
func (l *loader) window(v view, s *scaling, trim, rotate bool) (image.Rectangle, error) {
	o, size := l.Options, s.size()
	if max(size.X, size.Y) > spec.MaxSide {
		return image.Rectangle{}, fmt.Errorf("at scale %v it is %dx%d, past the limit of %d pixels a side; use a smaller scale",
			s.factor, size.X, size.Y, spec.MaxSide)
	}
	if s.factor > 1 && pixelsIn(size) > cheapPixels && !l.fitsPage(size, rotate) {
		least := size
		if trim {
			least = s.leastTrimmed(v, o.TrimThreshold)
		}
		if !l.fitsPage(least, rotate) {
			return image.Rectangle{}, fmt.Errorf("it needs at least %dx%d pixels at scale %v, but a page is at most %dx%d; raise max_size, use a smaller scale, or add it to `exclude`",
				least.X, least.Y, s.factor, o.MaxWidth, o.MaxHeight)
		}
	}
	window := image.Rectangle{Max: size}
	if trim {
		window = s.reach(v)
	}
	if pixelsIn(window.Size()) <= cheapPixels {
		return window, nil
	}
	// The reach of a plain picture that is scaled is nearly what trimming will leave of it.
	if trim && (s.unchanged() || s.inParts() || !l.fitsPage(window.Size(), rotate)) {
		window = orOnePixel(s.trimmed(v, window, o.TrimThreshold))
	}
	if pixelsIn(window.Size()) <= cheapPixels || l.fitsPage(window.Size(), rotate) {
		return window, nil
	}
	at := ""
	if s.factor != 1 {
		at = fmt.Sprintf(" at scale %v", s.factor)
	}
	return image.Rectangle{}, fmt.Errorf("it needs %dx%d pixels%s, but a page has room for %dx%d at most; raise max_size, make the sprite smaller, or add it to `exclude`",
		window.Dx(), window.Dy(), at, o.MaxWidth, o.MaxHeight)
}

func (l *loader) fitsPage(size image.Point, rotate bool) bool {
	w, h := l.Options.MaxWidth, l.Options.MaxHeight
	return size.X <= w && size.Y <= h || rotate && size.Y <= w && size.X <= h
}
