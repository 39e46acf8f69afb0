// Package numbered finds the names that differ only in a trailing number.
package numbered

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Group is the names that make one animation.
type Group struct {
	Name    string // empty for bare numbers with no folder
	Members []int  // positions in the list of names, in numeric order
	Gaps    bool   // the numbers do not follow each other
}

type entry struct {
	position  int
	separator string
	digits    string
}

func (e entry) value() string { return strings.TrimLeft(e.digits, "0") }

func (e entry) padded() bool { return len(e.digits) > 1 && e.digits[0] == '0' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// split cuts "walk/run_01" into "walk/run", "_" and "01", and "walk/01" into "walk", "/" and "01".
func split(name string) (stem, separator, digits string) {
	end := len(name)
	for end > 0 && isDigit(name[end-1]) {
		end--
	}
	start := end
	if start > 0 && strings.IndexByte("_-. ", name[start-1]) >= 0 {
		start--
	}
	if start > 0 && name[start-1] == '/' {
		start--
	}
	return name[:start], name[start:end], name[end:]
}

// Bare reports whether name is only a number.
func Bare(name string) bool {
	stem, _, digits := split(name)
	return stem == "" && digits != ""
}

// collect sorts the numbered names at the given positions by what comes before the number. It also
// lists those stems in order of first appearance.
func collect(names []string, positions []int) (stems []string, byStem map[string][]entry) {
	byStem = map[string][]entry{}
	for _, p := range positions {
		stem, separator, digits := split(names[p])
		if digits == "" {
			continue
		}
		if byStem[stem] == nil {
			stems = append(stems, stem)
		}
		byStem[stem] = append(byStem[stem], entry{p, separator, digits})
	}
	return stems, byStem
}

// Lone returns a group of one for each numbered name that shares its stem with no other.
func Lone(names []string, positions []int) []Group {
	stems, byStem := collect(names, positions)
	var groups []Group
	for _, stem := range stems {
		if len(byStem[stem]) == 1 {
			groups = append(groups, Group{Name: stem, Members: []int{byStem[stem][0].position}})
		}
	}
	return groups
}

// Groups finds the groups among the names at the given positions, in order of first appearance.
func Groups(names []string, positions []int) []Group {
	stems, byStem := collect(names, positions)
	var groups []Group
	add := func(name string, entries []entry) {
		if len(entries) < 2 {
			return
		}
		g := Group{Name: name}
		for i, e := range entries {
			g.Members = append(g.Members, e.position)
			g.Gaps = g.Gaps || i > 0 && !follows(entries[i-1], e)
		}
		groups = append(groups, g)
	}
	for _, stem := range stems {
		entries := byStem[stem]
		slices.SortStableFunc(entries, func(a, b entry) int { return compareValues(a.value(), b.value()) })
		if !tied(entries) {
			add(stem, entries)
			continue
		}
		for _, same := range bySpelling(entries) {
			add(names[same[0].position], same)
		}
	}
	return groups
}

func tied(sorted []entry) bool {
	for i := 1; i < len(sorted); i++ {
		if sorted[i].value() == sorted[i-1].value() {
			return true
		}
	}
	return false
}

func follows(a, b entry) bool {
	n, err := strconv.ParseUint(a.digits, 10, 63)
	return err == nil && strconv.FormatUint(n+1, 10) == b.value()
}

// bySpelling parts sorted entries by their separator and zero padding. A number that needs no
// padding, like the 10 after 09, joins the padded run it continues.
func bySpelling(sorted []entry) [][]entry {
	type spelling struct {
		separator string
		width     int // 0 when not padded
	}
	var runs [][]entry
	position := map[spelling]int{}
	for _, e := range sorted {
		s := spelling{e.separator, len(e.digits)}
		if !e.padded() {
			i, ok := position[s]
			_, plain := position[spelling{e.separator, 0}]
			if !ok || plain && !follows(runs[i][len(runs[i])-1], e) {
				s.width = 0
			}
		}
		if _, ok := position[s]; !ok {
			position[s] = len(runs)
			runs = append(runs, nil)
		}
		runs[position[s]] = append(runs[position[s]], e)
	}
	return runs
}

func compareValues(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

// Compare orders names as people do: runs of digits by their value, the rest bytewise.
func Compare(a, b string) int {
	number := func(s string) (value, rest string) {
		n := 0
		for n < len(s) && isDigit(s[n]) {
			n++
		}
		return strings.TrimLeft(s[:n], "0"), s[n:]
	}
	for a != "" && b != "" {
		if isDigit(a[0]) && isDigit(b[0]) {
			var x, y string
			x, a = number(a)
			y, b = number(b)
			if c := compareValues(x, y); c != 0 {
				return c
			}
			continue
		}
		if a[0] != b[0] {
			return cmp.Compare(a[0], b[0])
		}
		a, b = a[1:], b[1:]
	}
	return len(a) - len(b)
}
