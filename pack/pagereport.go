package pack

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// pixelArtFidelity is the PSNR below which the changes show in flat colours at a large zoom.
const pixelArtFidelity = 50

// reportFidelity sums up the pages, while they are all of f.Outputs.
func (f *Files) reportFidelity() {
	for _, name := range f.options.Encodings {
		report := spec.EncodingReport{Encoding: name}
		var total spec.Loss
		worstPixelArt := math.Inf(1)
		for _, page := range f.Outputs {
			if page.Encoding != name {
				continue
			}
			report.Bytes += page.Size
			total.SquaredError += page.Loss.SquaredError
			total.Visible += page.Loss.Visible
			if page.Loss.PixelArt {
				worstPixelArt = min(worstPixelArt, psnrOf(page.Loss))
			}
		}
		if total.SquaredError > 0 {
			report.PSNR = new(math.Round(100*psnrOf(total)) / 100)
		}
		f.Fidelity = append(f.Fidelity, report)
		const wayOut = `set image = "png" or "webp" to keep them exact`
		switch {
		case worstPixelArt >= pixelArtFidelity:
		case f.options.Loose:
			f.LossNotes = append(f.LossNotes, spec.Problemf(looseName, "it looks like pixel art, whose colours %s changes; %s", name, wayOut))
		default:
			f.LossNotes = append(f.LossNotes, spec.Problemf(f.root,
				"the atlas %q looks like pixel art, whose colours %s changes (%.1f dB); %s", f.options.Name, name, worstPixelArt, wayOut))
		}
	}
}

// adviseOnPages notes settings that have no effect, and how far mipmaps keep sprites apart.
func adviseOnPages(a *Atlas) advice {
	o := a.options
	var said advice
	note := func(format string, args ...any) {
		said.notes = append(said.notes, spec.Problemf(a.root, format, args...))
	}
	pages := fmt.Sprintf("pages of the atlas %q", o.Name)
	if o.Loose {
		pages = "pictures of this group"
	}
	for _, setting := range []struct {
		key    string
		set    bool
		heeded func(spec.Encoding) bool
	}{
		{"quality", o.QualitySet, func(e spec.Encoding) bool { return e.Quality }},
		{"dither", o.Dither, func(e spec.Encoding) bool { return e.Dither }},
		{"container", o.Container != "", func(e spec.Encoding) bool { return e.Block > 0 }},
	} {
		if setting.set && !o.AnyEncoding(setting.heeded) {
			note("`%s` has no effect on the %s %s; it is for %s",
				setting.key, strings.Join(o.Encodings, " and "), pages, encodingsWith(setting.heeded))
		}
	}
	if o.Mipmaps && len(a.variants[0].slots) > 1 {
		ring := a.variants[0].widestRing()
		levels := safeMipLevels(o, ring)
		note("the sprites of the atlas %q stay apart down to mip level %d, at 1/%d of their size; for one more, set align = %d, power_of_two = true and a padding above 0",
			o.Name, levels, 1<<levels, alignForMipLevel(o, levels+1, ring))
	}
	return said
}

func encodingsWith(has func(spec.Encoding) bool) string {
	var names []string
	for _, e := range spec.Encodings {
		if has(e) {
			names = append(names, strconv.Quote(e.Name))
		}
	}
	return strings.Join(names, ", ")
}
