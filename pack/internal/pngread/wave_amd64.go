//go:build !purego

package pngread

import (
	"slices"

	"golang.org/x/sys/cpu"
)

// A filtered pixel waits for those to its left and above, so one row keeps the processor mostly idle.
// A wave undoes many rows at once, each a pixel behind the one above it.
const (
	waveRows = 16
	// waveMargin is the bytes on each side of a row that the wave runs over as it comes and goes.
	waveMargin = 4 * (waveRows + 4)
)

// lanes has a word for each row of a wave, of all ones if the row's filter is one of those named.
type lanes struct {
	paeth, up, upOrAverage, notNone [waveRows]uint32
}

// waveAVX2 undoes the filters of the waveRows rows that follow the one at above, pitch bytes apart, and
// sets the bits of fill in each pixel. The margin to the left of each must hold zeros.
//
//go:noescape
func waveAVX2(above *byte, pitch, width int, filters *lanes, fill uint32)

// widenRGBAVX2 gives a fourth byte to each of a positive multiple of eight pixels. It reads four bytes past them.
//
//go:noescape
func widenRGBAVX2(dst, src *byte, pixels int)

// unfilterVector does what Unfilterer.Rows does, and reports whether it could.
func (u *Unfilterer) unfilterVector(dst, rows []byte, w, h, channels int) bool {
	if !cpu.X86.HasAVX2 {
		return false
	}
	var fill uint32
	if channels == 3 {
		fill = opaque
	}
	size, stored, pitch := 4*w, 1+channels*w, 4*w+2*waveMargin
	u.wave = slices.Grow(u.wave[:0], (1+waveRows)*pitch)[:(1+waveRows)*pitch]
	line := func(i int) []byte { return u.wave[i*pitch+waveMargin:][:size] }
	above := zeroRow[:size]
	for y := 0; y < h; {
		if channels == 4 && rows[y*stored] == filterNone {
			above = dst[y*size:][:size]
			copy(above, rows[y*stored+1:])
			y++
			continue
		}
		var filters lanes
		count := min(waveRows, h-y)
		copy(line(0), above)
		for i := range count {
			row := rows[(y+i)*stored:][:stored]
			filters.set(i, row[0])
			*(*[waveMargin]byte)(u.wave[(1+i)*pitch:]) = [waveMargin]byte{}
			widen(line(1+i), row[1:], channels)
		}
		waveAVX2(&line(0)[0], pitch, w, &filters, fill)
		for i := range count {
			above = dst[(y+i)*size:][:size]
			copy(above, line(1+i))
		}
		y += count
	}
	return true
}

func (l *lanes) set(row int, filter byte) {
	// Bit f of each constant stands for filter f.
	among := func(filters uint32) uint32 { return -(filters >> filter & 1) }
	l.paeth[row] = among(1 << filterPaeth)
	l.up[row] = among(1 << filterUp)
	l.upOrAverage[row] = among(1<<filterUp | 1<<filterAverage)
	l.notNone[row] = ^among(1 << filterNone)
}

// widenRGBVector returns how many pixels it made opaque four-byte ones of.
func widenRGBVector(dst, src []byte) int {
	pixels := min(len(dst)/4, (len(src)-4)/3) &^ 7
	if !cpu.X86.HasAVX2 || pixels <= 0 {
		return 0
	}
	widenRGBAVX2(&dst[0], &src[0], pixels)
	return pixels
}
