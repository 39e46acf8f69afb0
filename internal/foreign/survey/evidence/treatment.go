package evidence

import (
	"cmp"
	"image"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/sheetfile"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/pixels"
)

// treat gives a table what the old packer did to each picture.
func (m *Match) treat(a, settings *draft.Atlas) {
	if !m.crop(a) {
		m.scale(a, settings)
		m.trim(a)
	}
	m.colour(a)
	m.KeepColours(a)
	if m.layers != nil {
		a.Sprite([]string{"**/*.{ase,aseprite}"}, "layers", m.layers)
	}
}

func (m *Match) crop(a *draft.Atlas) bool {
	hasMargins := func(p *pair) bool { return p.drawn.Visible.Size() != p.drawn.Size && p.weight >= equal }
	cropped := m.count(func(p *pair) bool { return hasMargins(p) && p.Size != p.drawn.Size && !p.IsTrimmed() })
	if 2*cropped <= m.count(hasMargins) {
		return false
	}
	a.Set("trim", "crop")
	return true
}

func (m *Match) trim(a *draft.Atlas) {
	if m.count((*pair).IsTrimmed) == 0 {
		a.Set("trim", false) // A game that has never met a trimmed frame may not allow for one.
		return
	}
	a.SetIf(m.sheet.IsAseprite(), "trim", true) // which those formats do only on request
	const widestMargin = 8
	var margins [widestMargin + 1]int
	for _, p := range m.matched() {
		kept, seen := p.Kept(), p.packed.Visible
		for margin := range margins {
			if p.IsTrimmed() && !seen.Empty() && seen.Inset(-margin).Intersect(image.Rectangle{Max: p.Size}) == kept {
				margins[margin]++
			}
		}
	}
	margin := slices.Index(margins[:], slices.Max(margins[:]))
	a.SetIf(margin > 0, "trim_margin", margin)
	threshold := m.faintestCut()
	a.SetIf(threshold > 0, "trim_threshold", threshold)
}

// faintestCut returns the highest alpha that trimming took for transparent.
func (m *Match) faintestCut() (threshold int) {
	const highest = 127 // beyond it, the art has changed
	for _, p := range m.matched() {
		kept := p.Kept()
		if p.inner || p.weight < alike || p.Size != p.drawn.Size || p.drawn.Visible.In(kept) {
			continue
		}
		data, _ := m.library.Read(p.source.path, spec.MaxFileBytes)
		picture, err := pixels.First(p.source.path, data)
		most := 0
		for i := 0; err == nil && i < len(picture.Pix)/4; i++ {
			if !image.Pt(i%picture.Rect.Dx(), i/picture.Rect.Dx()).In(kept) {
				most = max(most, int(picture.Pix[4*i+3]))
			}
		}
		if most <= highest {
			threshold = max(threshold, most)
		}
	}
	return threshold
}

func (m *Match) colour(a *draft.Atlas) {
	page := slices.MinFunc(m.sheet.Pages, func(a, b sheetfile.Page) int { return strings.Compare(a.Filter, b.Filter) }) // linear, if any is
	isDarkened := m.count(func(p *pair) bool { return p.packed.Straight }) == 0 &&
		m.count(func(p *pair) bool { return p.drawn.Straight && p.weight >= equal }) > 0
	isBled := m.count(func(p *pair) bool { return p.packed.Bled && (!p.drawn.Bled || page.Filter != "") }) > 0
	a.SetIf(isBled && page.Filter != spec.FilterNearest && !m.isLossy && !m.sheet.IsAseprite(), "alpha", spec.AlphaBleed)
	a.SetIf(isDarkened, "alpha", spec.AlphaPremultiply)

	hasLost := m.isIndexed && !m.sheet.IsAseprite() && m.count(func(p *pair) bool { return p.weight < equal }) > m.count(func(p *pair) bool { return p.weight >= equal })
	switch ext := strings.ToLower(path.Ext(m.sheet.Images[0])); {
	case ext == ".jpg" || ext == ".jpeg":
		a.Set("image", spec.ImageJPEG)
	case ext == ".webp" && m.isLossy:
		a.SetImage("webp-lossy")
	case ext == ".webp":
		a.Set("image", spec.ImageWebP)
	case hasLost:
		a.Set("image", "png8")
	}
	if m.sheet.Alternate != "" {
		own, _ := a.Get("image").(string)
		other := strings.TrimPrefix(m.sheet.Alternate, ".")
		if data, _ := m.library.Read(draft.Stem(m.sheet.Images[0])+m.sheet.Alternate, spec.MaxFileBytes); shipped.IsLossyWebP(data) {
			other = "webp-lossy"
		}
		a.SetImage(other, cmp.Or(own, spec.ImagePNG))
	}
}

// samplePages adds rules for the pages that are sampled otherwise than the first.
func (m *Match) samplePages(a *draft.Atlas) {
	valuesOf := func(page int) map[string]string {
		return map[string]string{"filter": m.sheet.Pages[page].Filter, "wrap": cmp.Or(m.sheet.Pages[page].Wrap, "none")}
	}
	for _, key := range []string{"filter", "wrap"} {
		files := map[string]map[string]bool{} // by value
		for _, p := range m.matched() {
			value := valuesOf(p.Page)[key]
			if files[value] == nil {
				files[value] = map[string]bool{}
			}
			files[value][p.source.path] = true
		}
		delete(files, valuesOf(0)[key])
		for _, value := range slices.Sorted(maps.Keys(files)) {
			a.Sprite(draft.Cover(m.library.split(a.Root, files[value])), key, value)
		}
	}
}
