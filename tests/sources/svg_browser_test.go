package sources_test

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

const (
	sixteenByEight = `width="16" height="8"`
	blueGround     = `<rect width="16" height="8" fill="#00f"/>`
)

// Each of these is red up to x = 5 in a browser, and then blue.
func TestDrawingsLookAsInABrowser(t *testing.T) {
	bar := func(attributes string) string { return `<rect width="5" height="8" ` + attributes + `/>` }
	gradient := func(id, colour string) string {
		return `<linearGradient id="` + id + `"><stop stop-color="` + colour + `"/></linearGradient>`
	}
	const steps = `<stop offset=".5" stop-color="red"/><stop offset=".5" stop-color="#00f"/>`
	const tile = `<pattern id="a b" width="400" height="8" patternUnits="userSpaceOnUse" patternTransform="translate(-300)">`
	bodies := map[string]string{
		"spaced href":  gradient("a b", "red") + `<linearGradient id="c" xlink:href="#a b"/>` + bar(`fill="url(#c)"`),
		"quoted url":   gradient("a (b)", "red") + bar(`style="fill:url('#a (b)')"`),
		"encoded url":  gradient("é b", "red") + bar(`fill="url(#%C3%A9%20b)"`),
		"two of an id": gradient("a", "red") + gradient("a", "green") + bar(`fill="url(#a)"`),
		"inherited gradient": `<linearGradient id="a" gradientUnits="userSpaceOnUse" x2="2" gradientTransform="translate(4)">` + steps +
			`</linearGradient><linearGradient id="b" href="#a"/><linearGradient id="c" href="#b"/><rect width="16" height="8" fill="url(#c)"/>`,
		"inherited pattern": tile + bar(`x="300" fill="red"`) + `</pattern><pattern id="c" href="#a b"/><rect width="16" height="8" fill="url(#c)"/>`,
		"clip in a pattern": `<clipPath id="c">` + bar(`x="300"`) + `</clipPath>` + tile + `<rect width="400" height="8" fill="red" clip-path="url(#c)"/></pattern>` +
			`<rect width="16" height="8" fill="url('#a b')"/>`,
		"transform-box":  `<rect x="5" width="5" height="8" fill="red" style="transform-box:fill-box;transform-origin:left;transform:rotate(.5turn)"/>`,
		"CSS transforms": `<rect width="4" height="5" fill="red" transform="translate(1)" style="translate:5px -2px;rotate:90deg;scale:2 1"/>`,
		"void values":    `<g stroke-linecap="square"><path d="M0 4h1" stroke="red" stroke-width="8" stroke-linecap="miter" stroke-linejoin="square" opacity="0.5;"/></g>`,
		"no area":        bar(`fill="red"`) + `<filter id="f"><feOffset/></filter><g filter="url(#f)"/><path d="M9 4h0" stroke="red" stroke-width="3"/>`,
		"leftovers": `<radialGradient id="g" fr="0"><stop stop-color="red"/></radialGradient><radialGradient id="unused" fr=".3"/>` +
			bar(`fill="url(#g)" pathLength="9" stroke-dasharray="1" style="text-transform:uppercase;color-interpolation:linearRGB;rotate:none"`),
		"geometry":   `<rect width="1" rx="4" fill="red" style="width:5px;height:100%;rx:0"/>`,
		"upper case": bar(`style="border-radius:1px/2px;OPACITY:1" opacity="0"`) + `<style>rect + rect { FILL: RED }</style>`,
		"cascade":    `<style>:root > g .a { fill: red !important } #b, rect:hover { fill: green }</style><g>` + bar(`id="b" class="c a" style="fill:gold"`) + `</g>`,
		"display-p3": bar(`style="fill:green;fill:color(display-p3 0.9175 0.2003 0.1386)"`),
		"dead links": bar(`fill="url(#no) red" clip-path="url(#no)" mask="url(#no)" filter="url(#no)"`),
		"harmless": `<script id="mesh_polyfill">draw()</script><defs><meshgradient id="m"/></defs><g display="none"><animate/></g>` +
			`<g stroke="green">` + bar(`fill="red" stroke-width="0" vector-effect="non-scaling-stroke"`) + `</g>`,
	}
	tree := testart.Tree{"art/root.svg": drawing(sixteenByEight+` viewBox="0 0 32 16" transform="rotate(180)"`, `<g transform="scale(2)">`+blueGround+bar(`x="11" fill="red"`)+`</g>`)}
	want := pictures{"root": columns(32, 16, 10)}
	for name, body := range bodies {
		tree["art/"+name+".svg"], want[name] = drawing(sixteenByEight, blueGround+body), want["root"]
	}
	p := svgProject(t, "scales = [2]", tree)
	wantProblems(t, p.build().Warnings)
	a := p.atlas("atlas@2x.json")
	for name := range want {
		t.Run(name, func(t *testing.T) { wantNear(t, a.Cut[name], want[name], 0) })
	}
}

func TestAPatternKeepsItsPeriodAndItsPhase(t *testing.T) {
	const length, period, origin = 216, 5.4, 1000.0
	stripes := func(transform string) string {
		return fmt.Sprintf(`<pattern id="p" width="%v" height="3.3" patternUnits="userSpaceOnUse" patternTransform="%s translate(%v)">`+
			`<rect width="5.4" height="3.3" fill="#00f"/><rect width="2.7" height="3.3" fill="red"/></pattern>`, period, transform, origin)
	}
	const wide, filled = `width="216" height="6"`, `<rect width="216" height="6" fill="url(#p)"/>`
	p := svgProject(t, "scales = [1, 1.5]", testart.Tree{
		"art/plain.svg":  drawing(wide, stripes("")+filled),
		"art/styled.svg": drawing(wide+` viewBox="0 0 108 3"`, stripes("")+`<style>g{fill:url(#p)}</style><g transform="scale(.5)"><path d="M0 0h216v6H0z"/></g>`),
		"art/used.svg":   drawing(wide, stripes("")+`<symbol id="s" viewBox="0 0 216 6">`+filled+`</symbol><use href="#s" width="9" height="1"/><use href="#s"/>`),
		"art/tall.svg":   drawing(`width="6" height="216"`, stripes("rotate(90)")+`<rect width="6" height="216" fill="url(#p)"/>`),
	})
	wantProblems(t, p.build().Warnings)
	for manifest, scale := range map[string]float64{"atlas.json": 1, "atlas@1.5x.json": 1.5} {
		for key, m := range p.atlas(manifest).Cut {
			for i := range int(length * scale) {
				at := image.Pt(i, 3)
				if key == "tall" {
					at = image.Pt(3, i)
				}
				// This is how far the pixel's centre lies within a red stripe.
				depth := scale * (period/4 - math.Abs(math.Remainder((float64(i)+0.5)/scale-origin-period/4, period)))
				if c := m.NRGBAAt(at.X, at.Y); c.A != 255 || math.Abs(depth) > 0.75 && (c.R > c.B) != (depth > 0) {
					t.Errorf("%s at %v: pixel %d is %v, and lies %.1f within a red stripe", key, scale, i, c, depth)
					break
				}
			}
		}
	}
}

func TestWhatResvgDrawsOtherwiseIsWarnedOf(t *testing.T) {
	const shape = `<path d="M0 0h8v8H0z" `
	for cause, body := range map[string]string{
		"transform-box":       shape + `style="transform-box:fill-box;transform-origin:center" transform="rotate(9)"/>`,
		"vector-effect":       `<g stroke="red">` + shape + `vector-effect="non-scaling-stroke"/></g>`,
		"pathLength":          `<g stroke="red" stroke-dasharray="1">` + shape + `pathLength="9"/></g>`,
		"`fr`":                `<radialGradient id="a" fr=".3"><stop/></radialGradient><radialGradient id="b" href="#a"/>` + shape + `fill="url(#b)"/>`,
		"color-interpolation": `<defs color-interpolation="linearRGB"><linearGradient id="a"><stop/></linearGradient></defs>` + shape + `fill="url(#a)"/>`,
		"`rotate`":            shape + `style="rotate:x 20deg"/>`,
		"blur":                `<foreignObject width="8" height="8"><div style="backdrop-filter:blur(2px);height:100%"> </div></foreignObject>`,
		"nth-child":           `<style>path:nth-child(2){fill:red}</style>` + shape + `/>`,
		"mesh":                `<meshgradient id="m"/>` + shape + `fill="url(#m)"/>`,
		"spacing":             `<pattern id="p" width=".3" height=".3">` + shape + `/></pattern>` + shape + `fill="url(#p)"/>`,
	} {
		wantProblems(t, svgProject(t, "", testart.Tree{"art/a.svg": drawing(sixteenByEight, blueGround+body)}).build().Warnings, "art/a.svg "+cause)
	}
}
