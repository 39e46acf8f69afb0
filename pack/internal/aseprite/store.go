package aseprite

import (
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/pack/internal/inflate"
)

// flaw is what is wrong with a picture's data.
type flaw string

func (f flaw) Error() string { return string(f) }

const (
	errTooFewPixels  flaw = "has too few pixels"
	errTooManyPixels flaw = "has too many pixels"
	errCompression   flaw = "has broken compressed data"
)

// inflated is the pixels or tiles of a picture, in blocks of whole rows. Blocks may share memory.
type inflated struct {
	blocks            [][]byte
	blockRows, stride int
}

func (m *inflated) row(y int) []byte {
	if len(m.blocks) == 1 {
		return m.blocks[0][y*m.stride:]
	}
	return m.blocks[y/m.blockRows][y%m.blockRows*m.stride:]
}

// store inflates each picture once, and holds it only until its last use.
type store struct {
	uses     map[*picture]int
	held     map[*picture]inflated
	inflater io.ReadCloser
	meter    alloc.Meter
}

// expect announces one call of take, and reports whether it is the first for p.
func (s *store) expect(p *picture) bool {
	if s.uses == nil {
		s.uses, s.held = map[*picture]int{}, map[*picture]inflated{}
	}
	s.uses[p]++
	return s.uses[p] == 1
}

// take returns p's pixels or tiles, which must not be modified.
func (s *store) take(p *picture) (inflated, error) {
	data, ok := s.held[p]
	if !ok {
		var err error
		data, err = s.inflate(p)
		if err != nil {
			return inflated{}, err
		}
	}
	s.uses[p]--
	if s.uses[p] > 0 {
		s.held[p] = data
	} else {
		delete(s.held, p)
	}
	return data, nil
}

// inflate reads no further than the picture's size, whatever the stream would give.
func (s *store) inflate(p *picture) (inflated, error) {
	m := inflated{blockRows: p.h, stride: p.w * p.unit}
	size := p.area() * int64(p.unit)
	if !p.compressed && size <= int64(len(p.data)) {
		m.blocks = [][]byte{p.data[:size]}
		return m, nil
	}
	if !p.compressed || size > inflate.MaxRatio*int64(len(p.data)) {
		return m, errTooFewPixels
	}
	if s.open(p.data) != nil {
		return m, errCompression
	}
	if alloc.Outsized(size, len(p.data)) {
		const blockBytes = 64 << 10
		m.blockRows = max(1, blockBytes/m.stride)
	}
	var next []byte
	for y := 0; y < p.h; y += m.blockRows {
		var err error
		if next == nil {
			next, err = s.meter.Bytes(m.blockRows * m.stride)
		}
		if err != nil {
			return m, err
		}
		block := next[:min(m.blockRows, p.h-y)*m.stride]
		if err := s.fill(block); err != nil {
			return m, err
		}
		if last := len(m.blocks) - 1; last >= 0 && bytes.Equal(block, m.blocks[last]) {
			block = m.blocks[last]
		} else {
			next = nil
		}
		m.blocks = append(m.blocks, block)
	}
	return m, s.checkEnd()
}

func (s *store) open(data []byte) (err error) {
	if s.inflater != nil {
		return s.inflater.(zlib.Resetter).Reset(bytes.NewReader(data), nil)
	}
	s.inflater, err = zlib.NewReader(bytes.NewReader(data))
	return err
}

// fill tells a stream that ends early from one that breaks off, which io.ReadFull does not.
func (s *store) fill(block []byte) error {
	for len(block) > 0 {
		n, err := s.inflater.Read(block)
		block = block[n:]
		switch {
		case err == nil || len(block) == 0:
		case errors.Is(err, io.EOF):
			return errTooFewPixels
		default:
			return errCompression
		}
	}
	return nil
}

// checkEnd asks for one byte more, which reaches the checksum of a sound stream.
func (s *store) checkEnd() error {
	_, err := io.ReadFull(s.inflater, make([]byte, 1))
	switch {
	case err == nil:
		return errTooManyPixels
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF): // the editor needs no checksum
		return nil
	}
	return errCompression
}
