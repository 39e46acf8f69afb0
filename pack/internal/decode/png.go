package decode

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"image/png"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

var (
	be = binary.BigEndian
	le = binary.LittleEndian
)

func (d *Decoder) readPNG(data []byte) (*raster.Image, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, formatPNG.Damaged("%v", err)
	}
	if err := formatPNG.CheckSize(config.Width, config.Height, 1); err != nil {
		return nil, err
	}
	src, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, formatPNG.Damaged("%v", err)
	}
	m := raster.New(config.Width, config.Height)
	for i := range m.W * m.H {
		at := src.At(i%m.W, i/m.W)
		c := color.NRGBAModel.Convert(at).(color.NRGBA)
		if deep, ok := at.(color.NRGBA64); ok {
			c = color.NRGBA{uint8(deep.R >> 8), uint8(deep.G >> 8), uint8(deep.B >> 8), uint8(deep.A >> 8)}
		}
		le.PutUint32(m.Pix[4*i:], rgba(c.R, c.G, c.B, c.A))
	}
	return m, nil
}
