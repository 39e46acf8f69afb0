package aseprite

import (
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/packrat-build/packrat/pack/internal/inflate"
)

var (
	errTooFewPixels = errors.New("has too few pixels")
	errCompression  = errors.New("has broken compressed data")
)

// store inflates each picture once, and holds it only until its last use.
type store struct {
	uses     map[*picture]int
	held     map[*picture][]byte
	inflater io.ReadCloser
}

// expect announces one call of take, and reports whether it is the first for p.
func (s *store) expect(p *picture) bool {
	if s.uses == nil {
		s.uses, s.held = map[*picture]int{}, map[*picture][]byte{}
	}
	s.uses[p]++
	return s.uses[p] == 1
}

// take returns p's pixels or tiles, which must not be modified.
func (s *store) take(p *picture) ([]byte, error) {
	data, ok := s.held[p]
	if !ok {
		var err error
		data, err = s.inflate(p)
		if err != nil {
			return nil, err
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
func (s *store) inflate(p *picture) ([]byte, error) {
	size := p.area() * int64(p.unit)
	if !p.compressed && size <= int64(len(p.data)) {
		return p.data[:size], nil
	}
	if !p.compressed || size > inflate.MaxRatio*int64(len(p.data)) {
		return nil, errTooFewPixels
	}
	var err error
	if s.inflater == nil {
		s.inflater, err = zlib.NewReader(bytes.NewReader(p.data))
	} else {
		err = s.inflater.(zlib.Resetter).Reset(bytes.NewReader(p.data), nil)
	}
	if err != nil {
		return nil, errCompression
	}
	// Asking for one byte more reaches the checksum of a sound stream.
	data := make([]byte, size+1)
	n := 0
	for err == nil && n < len(data) {
		var more int
		more, err = s.inflater.Read(data[n:])
		n += more
	}
	switch {
	case errors.Is(err, io.EOF) && int64(n) < size:
		return nil, errTooFewPixels
	case int64(n) > size:
		return nil, errors.New("has too many pixels")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF) && int64(n) == size: // the editor needs no checksum
		return data[:size], nil
	}
	return nil, errCompression
}
