package decode

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode/colour"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// maxProfileBytes is as much of a compressed profile as is read. Tags past it count as missing.
const maxProfileBytes = 1 << 20

// colours is what a file says that its samples mean. The zero value is sRGB.
type colours struct {
	subject string        // what a note calls the statement
	space   *colour.Space // nil if it cannot be converted
	// casual marks what programs write without being asked, as they do a gamma. It takes wide primaries to be believed.
	casual bool
}

// stated is for a space that a file gives in a few numbers. If they make no sense, it counts as sRGB.
func stated(subject string, space *colour.Space, casual bool) colours {
	if space == nil {
		return colours{}
	}
	return colours{subject, space, casual}
}

// profiled ignores, as viewers do, bytes that are no profile and a grey profile on a picture in colour.
func profiled(p colour.Profile, isGrey bool) colours {
	if p.Model() == "" || p.Model() == colour.ModelGrey && !isGrey {
		return colours{}
	}
	c, name := colours{subject: "its colour profile", space: p.Space()}, p.Name()
	if c.space == nil && strings.Contains(strings.ToLower(name), "srgb") {
		return colours{} // Of look-up tables, only the name can be judged.
	}
	if name != "" {
		c.subject += fmt.Sprintf(", %q,", name)
	}
	return c
}

// verdict is what the key `color` does about some colours.
type verdict struct {
	// convertedBy is the narrowest value that converts them, or "" if none does.
	convertedBy string
	converter   func() *colour.Converter
	note        string // for when they stay as stored without that having been asked for
}

func (c colours) verdict() verdict {
	const silence = `color = "stored" to keep its numbers without this note`
	s := c.space
	v := verdict{convertedBy: spec.ColorSRGB, converter: sync.OnceValue(func() *colour.Converter { return colour.NewConverter(s) })}
	switch {
	case c.subject == "" || s != nil && s.IsSRGB():
		return verdict{}
	case s == nil:
		return verdict{note: c.subject + " is of a kind that packrat cannot convert (CMYK, HDR or look-up tables), so its colours may look different in the game; " +
			"convert it to sRGB in the editor, or set " + silence}
	case s.IsWide() || s.IsLinear() && !c.casual:
		v.convertedBy = spec.ColorAuto
	case !s.LooksLikeSRGB():
		v.note = c.subject + " is not sRGB, but is often there by accident, so its colours stay as stored and may look different in the game; " +
			`set color = "srgb" to convert them, or ` + silence
	}
	return v
}

// converterFor returns nil if colours stay as stored under a setting.
func (v verdict) converterFor(setting string) *colour.Converter {
	if v.convertedBy == "" || setting != v.convertedBy && setting != spec.ColorSRGB {
		return nil
	}
	return v.converter()
}

// tell adds to info what there is to say under a setting.
func (v verdict) tell(info Info, setting string) Info {
	info.ConvertedBy = v.convertedBy
	if v.note != "" && setting != spec.ColorStored && v.converterFor(setting) == nil {
		info.Notes = append(info.Notes, v.note)
	}
	return info
}

// lastProfile saves reading the same profile, and making its tables, for every file that one editor saved.
type lastProfile struct {
	tags
	verdict
}

// verdictOn says nothing if there is no setting.
func (d *Decoder) verdictOn(t tags, setting string) verdict {
	last := &d.profile
	switch {
	case setting == "" || t.profile == nil && t.colours.subject == "":
		return verdict{}
	case t.profile == nil:
		return t.colours.verdict()
	case last.isGrey != t.isGrey || last.isDeflated != t.isDeflated || !bytes.Equal(last.profile, t.profile):
		t.profile = bytes.Clone(t.profile) // so that the file is not held
		*last = lastProfile{t, profiled(t.inflated(), t.isGrey).verdict()}
	}
	return last.verdict
}

// ColourChunks returns the chunks that put a PNG in colour into the space of a file, unless that is sRGB.
func (d *Decoder) ColourChunks(name string, data []byte) (chunks []byte) {
	format := recognise(name, data)
	t := tagsOf(format, data)
	t.isGrey = false
	switch {
	case d.verdictOn(t, spec.ColorStored).convertedBy == "":
	case format == formatPNG:
		for c, rest := nextChunk(data[len(pngSignature):]); c != nil && string(c.name()) != "IDAT"; c, rest = nextChunk(rest) {
			if slices.Contains([]string{"cICP", "iCCP", "gAMA", "cHRM"}, string(c.name())) && c.intact() {
				chunks = append(chunks, c...)
			}
		}
	case t.profile != nil:
		body := bytes.NewBufferString("ICC profile\x00\x00")
		w := zlib.NewWriter(body)
		_, _ = w.Write(t.profile) // A buffer takes everything.
		_ = w.Close()
		chunks = appendChunk(nil, "iCCP", body.Bytes())
	}
	return chunks
}

// inflated returns what can be read of the profile.
func (t *tags) inflated() colour.Profile {
	if !t.isDeflated {
		return t.profile
	}
	stream, err := zlib.NewReader(bytes.NewReader(t.profile))
	if err != nil {
		return nil
	}
	profile, _ := io.ReadAll(io.LimitReader(stream, maxProfileBytes))
	return profile
}

// convertInPlace is for a canvas that nothing will be painted on. A palette is converted by its entries.
func convertInPlace(c *raster.Canvas, converter *colour.Converter) {
	for _, tile := range c.Tiles(c.Bounds()) {
		if tile.Palette == nil {
			converter.Row(tile.Pix, tile.Pix)
			continue
		}
		for i, entry := range tile.Palette {
			tile.Palette[i] = converter.Pixel(entry)
		}
	}
}

// converting passes on a converted copy of each frame, since the next may be painted over the original.
func converting(converter *colour.Converter, frame func(*raster.Canvas) error) func(*raster.Canvas) error {
	if converter == nil {
		return frame
	}
	var copied *raster.Canvas
	return func(c *raster.Canvas) error {
		if copied == nil {
			copied = raster.NewCanvas(c.W, c.H)
		}
		copied.Erase(copied.Bounds())
		if err := copied.Paint(c.Bounds().Min, c, converter.Row); err != nil {
			return err
		}
		return frame(copied)
	}
}
