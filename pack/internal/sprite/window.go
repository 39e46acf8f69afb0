package sprite

import (
	"fmt"
	"image"

	"github.com/packrat-build/packrat/internal/spec"
)

// cheap reports whether a picture is small enough to be made before it is known to be needed.
func cheap(size image.Point) bool { return size.X*size.Y <= 1<<20 }

// window returns the part of a scaled frame whose pixels have to be made. It refuses a large one
// that no page could hold. The layout, which knows the room on a page exactly, refuses the rest.
func (l *loader) window(v view, s *scaling, trim, rotate bool) (image.Rectangle, error) {
	if err := l.checkScale(v, s, trim, rotate); err != nil {
		return image.Rectangle{}, err
	}
	o, window := l.Options, image.Rectangle{Max: s.size()}
	if trim {
		window = s.reach(v)
	}
	// Measuring scales a picture twice, which a close reach that fits a page does not repay.
	closeReach := !s.unchanged() && s.spreads(v)
	if trim && !cheap(window.Size()) && (!closeReach || !l.fitsPage(window.Size(), rotate)) {
		window = orOnePixel(s.trimmed(v, o.TrimThreshold))
	}
	if cheap(window.Size()) || l.fitsPage(window.Size(), rotate) {
		return window, nil
	}
	at := ""
	if s.factor != 1 {
		at = fmt.Sprintf(" at scale %v", s.factor)
	}
	return image.Rectangle{}, fmt.Errorf("it needs %dx%d pixels%s, but a page has room for %dx%d at most; raise max_size, make the sprite smaller, or add it to `exclude`",
		window.Dx(), window.Dy(), at, o.MaxWidth, o.MaxHeight)
}

// checkScale refuses, without scaling anything, to enlarge a picture that no page could hold.
func (l *loader) checkScale(v view, s *scaling, trim, rotate bool) error {
	size := s.size()
	if max(size.X, size.Y) > spec.MaxSide {
		return fmt.Errorf("at scale %v it is %dx%d, past the limit of %d pixels a side; use a smaller scale", s.factor, size.X, size.Y, spec.MaxSide)
	}
	if s.factor <= 1 || cheap(size) || l.fitsPage(size, rotate) {
		return nil
	}
	if trim {
		size = s.leastTrimmed(v, l.Options.TrimThreshold)
	}
	if l.fitsPage(size, rotate) {
		return nil
	}
	return fmt.Errorf("it needs at least %dx%d pixels at scale %v, but a page is at most %dx%d; raise max_size, use a smaller scale, or add it to `exclude`",
		size.X, size.Y, s.factor, l.Options.MaxWidth, l.Options.MaxHeight)
}

func (l *loader) fitsPage(size image.Point, rotate bool) bool {
	w, h := l.Options.MaxWidth, l.Options.MaxHeight
	return size.X <= w && size.Y <= h || rotate && size.Y <= w && size.X <= h
}
