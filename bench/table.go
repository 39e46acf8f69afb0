//go:build unix

package main

import (
	"fmt"
	"io"
	"log"
	"math"
	"slices"
	"strings"
)

// unit says how a row's figures are written.
type unit func(float64) string

func seconds(s float64) string {
	if s < 1 {
		return fmt.Sprintf("%.3g ms", s*1000)
	}
	return fmt.Sprintf("%.3g s", s)
}

func mebibytes(bytes float64) string { return fmt.Sprintf("%.0f MiB", bytes/(1<<20)) }

func decibels(psnr float64) string { return fmt.Sprintf("%.2f dB", psnr) }

func factor(r float64) string { return ratio(r) + "x" }

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func whole(n float64) string {
	if n < 1000 {
		return fmt.Sprint(int(n))
	}
	return fmt.Sprintf("%s,%03d", whole(math.Floor(n/1000)), int64(n)%1000)
}

// table is figures by row and column. Every column is compared with the first.
type table struct {
	rows, columns []string
	units         map[string]unit
	cells         map[[2]string]float64
}

func (t *table) set(column, row string, u unit, value float64) {
	if t.cells == nil {
		t.cells, t.units = map[[2]string]float64{}, map[string]unit{}
	}
	if !slices.Contains(t.rows, row) {
		t.rows = append(t.rows, row)
	}
	if !slices.Contains(t.columns, column) {
		t.columns = append(t.columns, column)
	}
	t.cells[[2]string{row, column}], t.units[row] = value, u
	log.Printf("%s: %s: %s", column, row, u(value))
}

// print writes the table as Markdown.
func (t *table) print(w io.Writer) {
	fmt.Fprintf(w, "| | %s |\n|%s\n", strings.Join(t.columns, " | "), strings.Repeat(" --- |", 1+len(t.columns)))
	for _, row := range t.rows {
		line, base := "| "+row+" |", t.cells[[2]string{row, t.columns[0]}]
		for i, column := range t.columns {
			if value, measured := t.cells[[2]string{row, column}]; measured {
				line += " " + t.units[row](value)
				if i > 0 && base > 0 {
					line += fmt.Sprintf(" (%sx)", ratio(value/base))
				}
			}
			line += " |"
		}
		fmt.Fprintln(w, line)
	}
}

func ratio(r float64) string {
	if r >= 100 {
		return whole(math.Round(r))
	}
	return fmt.Sprintf("%.3g", r)
}

// quantile returns the least sample that at least the part q of them do not exceed.
func quantile(samples []float64, q float64) float64 {
	return slices.Sorted(slices.Values(samples))[max(0, int(math.Ceil(q*float64(len(samples))))-1)]
}

func median(samples []float64) float64 { return quantile(samples, 0.5) }
