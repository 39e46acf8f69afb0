package decode

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"slices"

	"github.com/packrat-build/packrat/pack/internal/decode/fault"
	"github.com/packrat-build/packrat/pack/internal/decode/icc"
)

// maxProfileBytes is as much of a compressed profile as is read. Tags past it count as missing.
const maxProfileBytes = 1 << 20

// profileNotes says so if the file's colours are not sRGB. Samples are packed as they are stored,
// and pages carry no profile, so the game would show other colours than the editor does.
func (d *Decoder) profileNotes(format fault.Format, data []byte) []string {
	switch format {
	case formatPNG:
		return d.pngProfileNotes(data)
	case formatJPEG:
		return notesOn(outlineJPEG(data).profile)
	case formatWebP:
		for name, body := range riffChunks(data[riffHeader:]) {
			if name == "ICCP" {
				return notesOn(body)
			}
		}
	case formatPSD:
		if f, err := parsePSD(data); err == nil {
			return notesOn(f.resources[psdProfile])
		}
	}
	return nil
}

func notesOn(profile icc.Profile) []string {
	if !profile.DiffersFromSRGB() {
		return nil
	}
	return notSRGB(profile.Name())
}

func notSRGB(name string) []string {
	if name != "" {
		name = fmt.Sprintf(", %q,", name)
	}
	return []string{"its colour profile" + name + " is not sRGB, and packrat converts no colours, so they will look different in the game; " +
		"convert it to sRGB in the editor"}
}

// lastProfile saves inflating the same profile for every file that one editor saved.
type lastProfile struct {
	chunk []byte
	notes []string
}

func (d *Decoder) pngProfileNotes(data []byte) []string {
	const srgbCodePoints = "\x01\x0d" // the primaries and the transfer function
	var chunk []byte
	for c, rest := nextChunk(data[len(pngSignature):]); c != nil && string(c.name()) != "IDAT"; c, rest = nextChunk(rest) {
		switch string(c.name()) {
		case "cICP": // it wins over a profile
			if bytes.HasPrefix(c.body(), []byte(srgbCodePoints)) {
				return nil
			}
			return notSRGB("")
		case "iCCP":
			chunk = c.body()
		}
	}
	if len(chunk) == 0 {
		return nil
	}
	if !bytes.Equal(chunk, d.profile.chunk) {
		d.profile = lastProfile{bytes.Clone(chunk), notesOn(inflateProfile(chunk))}
	}
	return slices.Clip(d.profile.notes) // the caller may append
}

// inflateProfile returns what can be read of the profile in an iCCP chunk.
func inflateProfile(chunk []byte) icc.Profile {
	_, compressed, _ := bytes.Cut(chunk, []byte("\x00\x00")) // after a name and the method
	stream, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil
	}
	profile, _ := io.ReadAll(io.LimitReader(stream, maxProfileBytes))
	return profile
}
