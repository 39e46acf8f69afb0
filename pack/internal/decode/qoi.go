package decode

import (
	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	qoiHeaderSize = 14
	qoiEnd        = "\x00\x00\x00\x00\x00\x00\x00\x01"
	qoiLongestRun = 62
)

func (d *Decoder) readQOI(data []byte) (*raster.Image, error) {
	if len(data) < qoiHeaderSize {
		return nil, formatQOI.CutOff()
	}
	w, h, channels := dimension(data[4:]), dimension(data[8:]), data[12]
	if err := formatQOI.CheckSize(w, h, 1); err != nil {
		return nil, err
	}
	if channels != 3 && channels != 4 {
		return nil, formatQOI.Damaged("it has %d channels", channels)
	}
	body := data[qoiHeaderSize:]
	if len(body) < w*h/qoiLongestRun || alloc.Outsized(4*int64(w*h), len(body)) && qoiPixels(body) < int64(w*h) {
		return nil, formatQOI.CutOff()
	}

	m, err := d.picture(w, h)
	if err != nil {
		return nil, err
	}
	var seen [64][4]uint8
	p := [4]uint8{0, 0, 0, 255}
	for out := m.Pix; len(out) > 0; {
		// No operation is longer than the end marker, so this also covers its bytes.
		if len(body) <= len(qoiEnd) {
			return nil, formatQOI.CutOff()
		}
		op, size, run := body[0], 1, 1
		switch {
		case op == 0xff:
			size += copy(p[:], body[1:])
		case op == 0xfe:
			size += copy(p[:3], body[1:])
		case op>>6 == 0:
			p = seen[op]
		case op>>6 == 1:
			p[0], p[1], p[2] = p[0]+op>>4&3-2, p[1]+op>>2&3-2, p[2]+op&3-2
		case op>>6 == 2:
			green := op&63 - 32
			p[0], p[1], p[2] = p[0]+green+body[1]>>4-8, p[1]+green, p[2]+green+body[1]&15-8
			size++
		default:
			run = min(int(op&63)+1, len(out)/4)
		}
		body = body[size:]
		seen[(p[0]*3+p[1]*5+p[2]*7+p[3]*11)%64] = p
		for range run {
			*(*[4]uint8)(out) = p
			out = out[4:]
		}
	}
	if len(body) < len(qoiEnd) {
		return nil, formatQOI.CutOff()
	}
	if string(body[:len(qoiEnd)]) != qoiEnd {
		return nil, formatQOI.Damaged("its pixels do not end where they should")
	}
	return m, nil
}

// qoiPixels counts the pixels that the operations before the end marker give.
func qoiPixels(body []byte) (count int64) {
	for len(body) > len(qoiEnd) {
		op, size, run := body[0], 1, 1
		switch {
		case op == 0xff:
			size = 5
		case op == 0xfe:
			size = 4
		case op>>6 == 2:
			size = 2
		case op>>6 == 3:
			run = int(op&63) + 1
		}
		body, count = body[size:], count+int64(run)
	}
	return count
}
