package evidence

import (
	"image"
	"math/bits"
	"slices"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/likeness"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/internal/spec"
)

// widestGap is the most that is taken for padding or a border, and not for room that was left over.
const widestGap = 32

// measureExtrusion returns how many rings around the frames repeat their edges.
func (m *Match) measureExtrusion(pictures *shipped.Pictures) (rings int) {
	tolerance := 2
	if pictures.Lossy {
		tolerance = 24
	}
	for room := m.narrowestGap() / 2; rings < room; rings++ {
		var repeated, visible int
		for _, p := range m.pairs {
			page := pictures.Pages[p.Page]
			for edge, outward := range edgeOf(p.Area) {
				at, beyond := page.Pix[page.PixOffset(edge.X, edge.Y):], edge.Add(outward.Mul(rings+1))
				if int(at[3]) <= 4*tolerance || !beyond.In(page.Rect) {
					continue
				}
				visible++
				if likeness.Near(at, page.Pix[page.PixOffset(beyond.X, beyond.Y):], tolerance) {
					repeated++
				}
			}
		}
		if 2*repeated <= visible {
			break
		}
	}
	return rings
}

// edgeOf yields each pixel along the inside of a rectangle, and the way out from it.
func edgeOf(r image.Rectangle) func(yield func(at, outward image.Point) bool) {
	return func(yield func(at, outward image.Point) bool) {
		more := !r.Empty()
		for x := r.Min.X; more && x < r.Max.X; x++ {
			more = yield(image.Pt(x, r.Min.Y), image.Pt(0, -1)) && yield(image.Pt(x, r.Max.Y-1), image.Pt(0, 1))
		}
		for y := r.Min.Y; more && y < r.Max.Y; y++ {
			more = yield(image.Pt(r.Min.X, y), image.Pt(-1, 0)) && yield(image.Pt(r.Max.X-1, y), image.Pt(1, 0))
		}
	}
}

// narrowestGap returns the least distance between two frames, or widestGap.
func (m *Match) narrowestGap() int {
	gap := widestGap
	for _, page := range m.sheet.Pages {
		var areas []image.Rectangle
		for _, f := range page.Frames {
			if !f.Area.Empty() {
				areas = append(areas, f.Area)
			}
		}
		slices.SortFunc(areas, func(a, b image.Rectangle) int { return a.Min.X - b.Min.X })
		for i, a := range areas {
			for _, b := range areas[i+1:] {
				if b.Min.X >= a.Max.X+gap {
					break
				}
				if !a.Overlaps(b) {
					gap = min(gap, max(b.Min.X-a.Max.X, b.Min.Y-a.Max.Y, a.Min.Y-b.Max.Y))
				}
			}
		}
	}
	return gap
}

// space gives a table the rules of the sheet's pages. Every old place must be valid under them.
func (m *Match) space(a *draft.Atlas) {
	defaults := spec.DefaultOptions("")
	border, reach, largest := widestGap, make([]image.Point, len(m.sheet.Sizes)), image.Point{}
	for _, p := range m.pairs {
		size := m.sheet.Sizes[p.Page]
		border = min(border, p.Area.Min.X, p.Area.Min.Y, size.X-p.Area.Max.X, size.Y-p.Area.Max.Y)
		reach[p.Page] = image.Pt(max(reach[p.Page].X, p.Area.Max.X), max(reach[p.Page].Y, p.Area.Max.Y))
	}
	gap, extrude := m.narrowestGap(), m.extrude
	if extrude == 1 && border == 0 {
		extrude = 0 // The ring has no room of its own at the page's edge, so it is the one that packrat draws unasked.
	}
	a.SetIf(gap < widestGap && gap-2*extrude != defaults.Padding, "padding", gap-2*extrude)
	// What cuts a page by position may take in the gaps too.
	a.SetIf(extrude > 0 || m.extrude == 0 && m.sheet.CutBy != "", "extrude", extrude)
	a.SetIf(border < widestGap && border > extrude, "border", border-extrude)

	// A page that its frames fill exactly may have its size by chance.
	arePowers, isRoundedUp := true, m.sheet.IsLibGDX()
	for page, size := range m.sheet.Sizes {
		largest = image.Pt(max(largest.X, size.X), max(largest.Y, size.Y))
		arePowers = arePowers && bits.OnesCount(uint(size.X))+bits.OnesCount(uint(size.Y)) == 2
		isRoundedUp = isRoundedUp || size != reach[page].Add(image.Pt(border, border))
	}
	a.SetIf(arePowers && isRoundedUp, "power_of_two", true)
	side := min(1<<bits.Len(uint(max(largest.X, largest.Y)-1)), spec.MaxSide)
	a.SetIf(side > defaults.MaxWidth || side < defaults.MaxWidth && len(m.sheet.Sizes) > 1, "max_size", side)
	// The game would not load a second page.
	a.SetIf(len(m.sheet.Sizes) == 1 && !m.sheet.IsLibGDX() && !m.sheet.IsAseprite(), "multipack", false)
	a.SetIf(m.sheet.Format != "phaser" && m.count((*pair).IsTurned) > 0, "rotate", true)
	for _, suffix := range m.sheet.Companions {
		if _, hasSources := m.mapSources()[suffix]; !hasSources {
			a.Explain("layout", spec.LayoutFixed, m.sheet.Companion(suffix).Images[0]+" has the same layout")
		}
	}
	if m.sheet.CutBy != "" {
		a.Explain("layout", spec.LayoutFixed, m.sheet.CutBy+" cuts the page by position")
	}
}
