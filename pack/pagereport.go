package pack

import (
	"math"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/fidelity"
)

// pixelArtFidelity is the PSNR below which the changes show in flat colours at a large zoom.
const pixelArtFidelity = 50

// reportEncodings sums up the outputs of every page.
func reportEncodings(o *spec.Options, variants []variant) []spec.EncodingReport {
	var reports []spec.EncodingReport
	for n, name := range o.Encodings() {
		report := spec.EncodingReport{Encoding: name}
		var loss fidelity.Loss
		for _, v := range variants {
			for p := range v.allPages() {
				report.Bytes += p.outputs[n].bytes
				loss = loss.Plus(p.outputs[n].loss)
			}
		}
		if loss.SquaredError > 0 {
			report.PSNR = new(math.Round(100*loss.PSNR()) / 100)
		}
		reports = append(reports, report)
	}
	return reports
}

// adviseOnPages notes settings that have no effect, and pages that will look worse than their art.
func adviseOnPages(r *request, a *Atlas) advice {
	o := r.Options
	var said advice
	note := func(format string, args ...any) {
		said.notes = append(said.notes, spec.Problemf(r.Root, format, args...))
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
			note("`%s` has no effect on the %s pages of the atlas %q; it is for %s",
				setting.key, strings.Join(o.Encodings(), " and "), o.Name, encodingsWith(setting.heeded))
		}
	}
	if o.Mipmaps && len(a.variants[0].slots) > 1 {
		levels := safeMipLevels(o)
		note("the sprites of the atlas %q stay apart down to mip level %d, at 1/%d of their size; for one more, set align = %d, power_of_two = true and a padding above 0",
			o.Name, levels, 1<<levels, alignForMipLevel(o, levels+1))
	}
	for _, name := range o.Encodings() {
		if psnr := worstPixelArt(a, name); psnr < pixelArtFidelity {
			note(`the atlas %q looks like pixel art, whose colours %s changes (%.1f dB); set image = "png" or "webp" to keep them exact`, o.Name, name, psnr)
		}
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

// worstPixelArt returns the lowest fidelity of one encoding among the pages that look like pixel art.
// A deferred result repeats what was last known, so that a note does not come and go with each save.
func worstPixelArt(a *Atlas, encoding string) float64 {
	worst := math.Inf(1)
	for _, v := range a.finished() {
		for p := range v.allPages() {
			for _, f := range p.outputs {
				if f.pixelArt && f.recipe.encoding == encoding {
					worst = min(worst, f.loss.PSNR())
				}
			}
		}
	}
	return worst
}
