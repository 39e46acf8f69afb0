package main

import "strings"

// level is the content of level.txt, whose letters examples/README.md explains.
type level struct {
	rows           []string
	columns        int
	startX, startY float64 // of the hero's feet
}

func parseLevel(text string) level {
	l := level{startX: tile / 2}
	l.rows = strings.FieldsFunc(text, func(r rune) bool { return r == '\r' || r == '\n' })
	for row, line := range l.rows {
		l.columns = max(l.columns, len(line))
		if column := strings.IndexByte(line, '@'); column >= 0 {
			l.startX, l.startY = float64(column*tile+tile/2), float64((row+1)*tile)
		}
	}
	return l
}

// cell is ground beside the level, and air above and below it.
func (l level) cell(column, row int) byte {
	switch {
	case column < 0 || column >= l.columns:
		return '#'
	case row < 0 || row >= len(l.rows) || column >= len(l.rows[row]):
		return '.'
	}
	return l.rows[row][column]
}
