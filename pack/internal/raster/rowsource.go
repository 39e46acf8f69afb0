package raster

// RowSource is a picture that need not be in memory whole.
type RowSource interface {
	// Row returns the four-byte pixels of a row, which it may put in room. room is as long as they
	// are. Several rows may be asked for at once.
	Row(y int, room []byte) []byte
}

// Row makes m a RowSource.
func (m *Image) Row(y int, room []byte) []byte {
	row := m.span(y, 0, m.W)
	if m.Palette == nil {
		return row
	}
	m.Palette.Expand(room, row)
	return room
}

// Collect returns a four-byte copy of a source of the given size.
func Collect(source RowSource, w, h int) *Image {
	m := New(w, h)
	for y := range h {
		row := m.span(y, 0, w)
		copy(row, source.Row(y, row))
	}
	return m
}
