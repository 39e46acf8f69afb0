package decode

import (
	"bytes"
	"compress/zlib"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/pack/internal/testart"
)

// psd is a Photoshop document whose channels each repeat one row.
type psd struct {
	mode, w, h, depth, compression int
	large                          bool
	layers                         int16 // their count; none is described
	palette, resources             []byte
	channels                       [][]byte
	want                           []uint32
	unlikePSDTools                 bool
}

func (p psd) bytes() []byte {
	w, h, depth, version := max(p.w, len(p.want)), max(p.h, 1), max(p.depth, 8), 1
	if p.mode == psdBitmap {
		depth = 1
	}
	var rows [][]byte
	for _, row := range p.channels {
		rows = append(rows, slices.Repeat([][]byte{row}, h)...)
	}
	layers := pack(be, uint32(0))
	if p.layers != 0 {
		layers = pack(be, uint32(6), uint32(2), p.layers)
	}
	if p.large {
		version, layers = 2, pack(be, uint64(0))
	}
	return pack(be, "8BPS", version, make([]byte, 6), len(p.channels), uint32(h), uint32(w), depth, p.mode,
		uint32(len(p.palette)), p.palette, uint32(len(p.resources)), p.resources, layers, p.compression, p.compress(rows))
}

func (p psd) compress(rows [][]byte) []byte {
	var lengths, data []byte
	for _, row := range rows {
		row = slices.Clone(row)
		switch {
		case p.compression == psdPackBits:
			if len(row) > 1 && bytes.Count(row, row[:1]) == len(row) {
				row = []byte{byte(1 - len(row)), row[0]}
			} else if len(row) > 0 {
				row = slices.Insert(row, 0, byte(len(row)-1))
			}
			if p.large {
				lengths = append(lengths, 0, 0)
			}
			lengths = be.AppendUint16(lengths, uint16(len(row)))
		case p.compression == psdZipPredicted && p.depth == 16:
			for i := len(row) - 2; i > 0; i -= 2 {
				be.PutUint16(row[i:], be.Uint16(row[i:])-be.Uint16(row[i-2:]))
			}
		case p.compression == psdZipPredicted:
			for i := len(row) - 1; i > 0; i-- {
				row[i] -= row[i-1]
			}
		}
		data = append(data, row...)
	}
	if p.compression >= psdZip {
		return deflated(data)
	}
	return append(lengths, data...)
}

func deflated(data []byte) []byte {
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

func resource(id int, body []byte) []byte {
	return pack(be, "8BIM", id, "\x02ab\x00", uint32(len(body)), body, make([]byte, len(body)%2))
}

func psdVariants() map[string]psd {
	// Red, and blue at a fifth of full strength over white.
	const faintBlue = 0x33ff0000
	colours := [][]byte{{255, 204}, {0, 204}, {0, 255}}
	alpha, selection := []byte{255, 51}, []byte{9, 9}
	with := func(extra ...[]byte) [][]byte { return slices.Concat(colours, extra) }
	deep := [][]byte{{255, 255, 204, 204}, {0, 0, 204, 204}, {0, 0, 255, 255}, {255, 255, 51, 51}}
	opaque, faint := []uint32{red, 0xffffcccc}, []uint32{red, faintBlue}
	identifiers := func(ids ...uint32) []byte { return resource(psdAlphaIdentifiers, pack(be, ids)) }
	palette := make([]byte, 768)
	palette[1], palette[256+2] = 255, 255
	return map[string]psd{
		"opaque":       {mode: psdRGB, channels: colours, want: opaque},
		"raw":          {mode: psdRGB, h: 3, channels: with(alpha), want: faint},
		"packed":       {mode: psdRGB, h: 3, compression: psdPackBits, channels: with(alpha, selection), resources: identifiers(0, 4), want: faint},
		"large":        {mode: psdRGB, large: true, compression: psdPackBits, channels: with(alpha), want: faint},
		"zip":          {mode: psdRGB, compression: psdZip, channels: with(alpha), want: faint},
		"predicted":    {mode: psdRGB, compression: psdZipPredicted, channels: with(alpha), want: faint},
		"deep":         {mode: psdRGB, depth: 16, compression: psdZipPredicted, channels: deep, want: faint},
		"selection":    {mode: psdRGB, channels: with(selection), resources: identifiers(4), want: opaque},
		"late alpha":   {mode: psdRGB, channels: with(selection, alpha), resources: identifiers(4, 0), want: faint},
		"grey":         {mode: psdGrey, channels: [][]byte{{0, 255}}, want: []uint32{black, white}},
		"bitmap":       {mode: psdBitmap, channels: [][]byte{{0b1000_0000}}, want: []uint32{black, white}},
		"indexed":      {mode: psdIndexed, palette: palette, channels: [][]byte{{1, 2}}, want: []uint32{red, green}},
		"cmyk":         {mode: psdCMYK, channels: [][]byte{{255, 255}, {0, 255}, {0, 255}, {255, 0}}, want: []uint32{red, black}},
		"marked alpha": {mode: psdRGB, layers: -1, channels: with(alpha, selection), resources: identifiers(4), want: faint, unlikePSDTools: true},
		"spot colour": {mode: psdRGB, channels: with(selection), resources: resource(psdDisplayInfo, pack(be, uint32(1), make([]byte, 12), "\x02")),
			want: opaque, unlikePSDTools: true},
		"no matte":   {mode: psdRGB, channels: [][]byte{{255, 0}, {0, 0}, {0, 255}, alpha}, want: faint, unlikePSDTools: true},
		"grey alpha": {mode: psdGrey, channels: [][]byte{{255, 204}, alpha}, want: []uint32{white, 0x33000000}, unlikePSDTools: true},
		"cmyk alpha": {mode: psdCMYK, channels: [][]byte{{255, 204}, {0, 204}, {0, 255}, {255, 255}, alpha}, want: faint,
			unlikePSDTools: true},
		"clear index": {mode: psdIndexed, palette: palette, resources: resource(psdTransparentIndex, pack(be, 0)), channels: [][]byte{{1, 0}},
			want: []uint32{red, none}, unlikePSDTools: true},
	}
}

func TestPSDVariants(t *testing.T) {
	for name, p := range psdVariants() {
		t.Run(name, func(t *testing.T) {
			data := p.bytes()
			mustRead(t, "a.png", data).want(t, slices.Repeat(p.want, max(p.h, 1)))
			for n := 4; n < len(data) && p.compression < psdZip; n++ {
				if _, err := read(&used, "a.psd", data[:n:n]); err == nil || !strings.Contains(err.Error(), "cut off") {
					t.Fatalf("cut to %d of %d bytes: %v", n, len(data), err)
				}
			}
		})
	}
}

// The documents above are made from the format's description, so an independent reader must
// agree with them. It ignores the layers' count, spot colours, and the transparency of some modes.
func TestPSDToolsAgrees(t *testing.T) {
	const python = "/usr/bin/python3" // the one that Debian's packages are for
	if err := exec.Command(python, "-c", "import importlib.util as u; assert u.find_spec('psd_tools')").Run(); err != nil {
		need.Missing(t, "python3-psd-tools: %v", err)
	}
	var documents []byte
	var got []uint32
	for _, p := range psdVariants() {
		if data := p.bytes(); !p.unlikePSDTools {
			documents = pack(be, documents, uint32(len(data)), data)
			got = append(got, mustRead(t, "a.psd", data).frames[0]...)
		}
	}
	want := testart.Run(t, documents, python, "-c", `
import io, psd_tools
documents = open("IN", "rb")
with open("OUT", "wb") as out:
    while size := int.from_bytes(documents.read(4), "big"):
        out.write(psd_tools.PSDImage.open(io.BytesIO(documents.read(size))).topil().convert("RGBA").tobytes())
`)
	if !bytes.Equal(pack(le, got), want) {
		t.Errorf("got\n%x, want\n%x", pack(le, got), want)
	}
}

func TestPSDErrorsNameTheDamage(t *testing.T) {
	// The stream of this one is whole, but ends after two of its three rows.
	short := psd{mode: psdRGB, w: 1, compression: psdZip, channels: [][]byte{{255}, {255}, {}}}
	for want, p := range map[string]psd{
		"damaged (there is no colour mode 77)":             {mode: 77, w: 1, channels: [][]byte{{255}}},
		"damaged (its flattened picture has too few rows)": short,
	} {
		if _, err := read(&used, "a.psd", p.bytes()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPSDErrorsNameTheSetting(t *testing.T) {
	channels := [][]byte{{255}, {255}, {255}}
	for want, p := range map[string]psd{
		"Maximize PSD and PSB File Compatibility": {mode: psdRGB, w: 1, channels: channels, resources: resource(psdVersionInfo, pack(be, uint32(1), "\x00"))},
		"Image > Mode > RGB Color":                {mode: 9, w: 1, channels: channels},
		"Image > Mode > 8 Bits/Channel":           {mode: psdRGB, w: 1, depth: 32, channels: channels},
	} {
		if _, err := read(&used, "a.psd", p.bytes()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
