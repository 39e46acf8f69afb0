package decode

import (
	"errors"
	"fmt"

	"github.com/packrat-build/packrat/internal/spec"
)

// The colour modes of a Photoshop document.
const (
	psdBitmap       = 0
	psdGrey         = 1
	psdIndexed      = 2
	psdRGB          = 3
	psdCMYK         = 4
	psdMultichannel = 7
	psdDuotone      = 8 // stored as grey
	psdLab          = 9
)

// psdColourChannels has the modes that are read.
var psdColourChannels = map[int]int{psdBitmap: 1, psdGrey: 1, psdIndexed: 1, psdRGB: 3, psdCMYK: 4, psdDuotone: 1}

// The image resources that matter.
const (
	psdProfile          = 1039
	psdTransparentIndex = 1047
	psdAlphaIdentifiers = 1053
	psdVersionInfo      = 1057
	psdDisplayInfo      = 1077
)

var errPSDWithoutPicture = errors.New("the Photoshop file was saved without its flattened picture; in Photoshop's Preferences > File Handling, " +
	`set "Maximize PSD and PSB File Compatibility" to Always, and save it again`)

// psdFile is a Photoshop document (PSD, or the large PSB) without its layers.
type psdFile struct {
	large                 bool
	w, h, depth, channels int
	mode                  int
	palette               []byte // all reds, then all greens, then all blues
	resources             map[int][]byte
	layers                []byte
	picture               []byte // the flattened picture, starting with its kind of compression
}

// cursor reads big-endian values. Past the end it gives zeros, and sets short.
type cursor struct {
	data  []byte
	short bool
}

func (c *cursor) bytes(n uint64) []byte {
	if n > uint64(len(c.data)) {
		c.data, c.short = nil, true
		return nil
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

// number reads an unsigned number of n bytes.
func (c *cursor) number(n uint64) uint64 {
	var v uint64
	for _, b := range c.bytes(n) {
		v = v<<8 | uint64(b)
	}
	return v
}

// section reads bytes that follow their own length, a number of n bytes.
func (c *cursor) section(n uint64) []byte { return c.bytes(c.number(n)) }

func parsePSD(data []byte) (*psdFile, error) {
	c := cursor{data: data[len(psdSignature):]}
	version := c.number(2)
	c.bytes(6)
	f := &psdFile{large: version == 2, channels: int(c.number(2))}
	f.h = int(min(c.number(4), 1<<30))
	f.w = int(min(c.number(4), 1<<30))
	f.depth = int(c.number(2))
	f.mode = int(c.number(2))
	if c.short {
		return nil, formatPSD.CutOff()
	}
	if version != 1 && version != 2 {
		return nil, formatPSD.Unsupported("version %d of the format", version)
	}
	if err := f.checkHeader(); err != nil {
		return nil, err
	}
	f.palette = c.section(4)
	f.resources = psdResources(c.section(4))
	f.layers = c.section(f.lengthBytes())
	f.picture = c.data

	const hasPictureAt = 4
	switch info := f.resources[psdVersionInfo]; {
	case c.short:
		return nil, formatPSD.CutOff()
	case len(info) > hasPictureAt && info[hasPictureAt] == 0:
		return nil, errPSDWithoutPicture
	case f.mode == psdIndexed && len(f.palette) < 3*256:
		return nil, formatPSD.Damaged("its palette is missing")
	}
	return f, nil
}

func (f *psdFile) checkHeader() error {
	const mostChannels = 57 // Photoshop allows 56 beside transparency
	colours, known := psdColourChannels[f.mode]
	switch {
	case f.mode == psdLab || f.mode == psdMultichannel:
		return errors.New("the Photoshop file is in Lab or Multichannel colour, which packrat does not read; choose Image > Mode > RGB Color")
	case !known:
		return formatPSD.Damaged("there is no colour mode %d", f.mode)
	case f.depth == 32:
		return errors.New("the Photoshop file has 32 bits a channel, which packrat does not read; choose Image > Mode > 8 Bits/Channel")
	case f.mode == psdBitmap && f.depth != 1, f.mode != psdBitmap && f.depth != 8 && f.depth != 16:
		return formatPSD.Damaged("there is no colour mode %d of depth %d", f.mode, f.depth)
	case f.channels < colours || f.channels > mostChannels:
		return formatPSD.Damaged("it has %d channels", f.channels)
	case max(f.w, f.h) <= spec.MaxSide && int64(f.channels)*int64(f.w*f.h) > 4*spec.MaxFilePixels:
		return fmt.Errorf("%d channels of %dx%d are over the limit for one file; delete some in the Channels panel", f.channels, f.w, f.h)
	}
	return formatPSD.CheckSize(f.w, f.h, 1)
}

// isDeep reports whether the file has light in samples of sixteen bits.
func (f *psdFile) isDeep() bool { return f.depth == 16 && (f.mode == psdRGB || f.mode == psdGrey) }

// lengthBytes is the size of the lengths that a large document widens.
func (f *psdFile) lengthBytes() uint64 {
	if f.large {
		return 8
	}
	return 4
}

// psdResources returns the resources that matter, up to the first that is damaged.
func psdResources(data []byte) map[int][]byte {
	resources := map[int][]byte{}
	for c := (cursor{data: data}); len(c.data) > 0; {
		c.bytes(4) // a signature
		id := int(c.number(2))
		name := c.section(1)
		c.bytes(uint64(1+len(name)) % 2)
		body := c.section(4)
		switch id {
		case psdProfile, psdTransparentIndex, psdAlphaIdentifiers, psdVersionInfo, psdDisplayInfo:
			resources[id] = body
		}
		c.bytes(uint64(len(body)) % 2)
	}
	return resources
}

// alphaChannel returns the channel that holds the picture's transparency, or -1. Channels after
// the colours may as well be saved selections or spot colours.
func (f *psdFile) alphaChannel() int {
	first := psdColourChannels[f.mode]
	if f.channels == first || f.mode == psdBitmap || f.mode == psdIndexed {
		return -1
	}
	// A negative count of layers marks the first extra channel.
	layers := cursor{data: f.layers}
	layerInfo := cursor{data: layers.section(f.lengthBytes())}
	if int16(layerInfo.number(2)) < 0 {
		return first
	}
	// Otherwise Photoshop gives the identifier 0 to transparency. Other programs write no identifiers.
	identifiers := f.resources[psdAlphaIdentifiers]
	count := min(len(identifiers)/4, f.channels-first)
	for i := range count {
		if be.Uint32(identifiers[4*i:]) == 0 {
			return f.channels - count + i
		}
	}
	const firstKindAt, spotColour = 16, 2
	display := f.resources[psdDisplayInfo]
	isSpot := len(display) > firstKindAt && display[firstKindAt] == spotColour
	if count < f.channels-first && !isSpot {
		return first
	}
	return -1
}
