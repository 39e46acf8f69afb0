package raster

// Opaque reports whether every pixel has full alpha. Palette entries that no pixel uses do not count.
func (m *Image) Opaque() bool {
	if m.Palette != nil {
		for _, index := range m.Pix {
			if m.Palette[index] < alphaMask {
				return false
			}
		}
		return true
	}
	const both = alphaMask<<32 | alphaMask
	p := m.Pix
	for ; len(p) >= 32; p = p[32:] {
		if le.Uint64(p)&le.Uint64(p[8:])&le.Uint64(p[16:])&le.Uint64(p[24:])&both != both {
			return false
		}
	}
	for ; len(p) >= 4; p = p[4:] {
		if p[3] != 0xff {
			return false
		}
	}
	return true
}

// ClearHidden zeroes the colour under alpha 0, in place. An indexed picture changes only its palette.
func (m *Image) ClearHidden() {
	if m.Palette != nil {
		for i, c := range m.Palette {
			if c&alphaMask == 0 {
				m.Palette[i] = 0
			}
		}
		return
	}
	p := m.Pix[clearVector(m.Pix):]
	for ; len(p) >= 8; p = p[8:] {
		le.PutUint64(p, clearPair(le.Uint64(p)))
	}
	if len(p) >= 4 && p[3] == 0 {
		le.PutUint32(p, 0)
	}
}

// clearPair zeroes whichever of two pixels has alpha 0, without branching.
func clearPair(pair uint64) uint64 {
	const low = 0xff<<32 | 0xff
	visible := (pair>>24&low + low) >> 8 & (1<<32 | 1)
	return pair & (visible<<32 - visible)
}

// Premultiply multiplies colour by alpha in place, rounding to nearest. An indexed picture changes
// only its palette.
func (m *Image) Premultiply() {
	if m.Palette != nil {
		for i, c := range m.Palette {
			m.Palette[i] = premultiply(c)
		}
		return
	}
	for p := m.Pix[premultiplyVector(m.Pix):]; len(p) >= 4; p = p[4:] {
		le.PutUint32(p, premultiply(le.Uint32(p)))
	}
}

// premultiply works on three 16-bit lanes at once. With t = v + 128, (t + t>>8) >> 8 is v / 255 rounded.
func premultiply(c uint32) uint32 {
	const low = 0x00ff_00ff_00ff
	t := (uint64(c)|uint64(c)<<24)&low*uint64(c>>24) + 0x0080_0080_0080
	t = (t + t>>8&low) >> 8 & low
	return uint32(t|t>>24)&^alphaMask | c&alphaMask
}
