package export

import (
	"unicode"

	"github.com/packrat-build/packrat/internal/spec"
)

// camel joins the letters and digits of name in upper camel case. An underscore keeps two
// numbers apart, and appears nowhere else.
func camel(name string) string {
	var out []rune
	gap := true
	for _, r := range name {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			gap = true
			continue
		case gap && unicode.IsDigit(r) && len(out) > 0 && unicode.IsDigit(out[len(out)-1]):
			out = append(out, '_')
		case gap:
			r = unicode.ToUpper(r)
		}
		out, gap = append(out, r), false
	}
	return string(out)
}

// identifiers spells each of some distinct names as prefix plus camel case. Names that would
// share a spelling all take a mark made from their own text. None of them keeps the plain one,
// so adding a sprite can never give an existing identifier another meaning.
func identifiers(prefix string, names []string) map[string]string {
	ids := make(map[string]string, len(names))
	for _, name := range names {
		ids[name] = prefix + camel(name)
	}
	for _, digits := range []int{6, 64} {
		users := map[string]int{prefix: 1} // the bare prefix is taken
		for _, id := range ids {
			users[id]++
		}
		for _, name := range names {
			if users[ids[name]] > 1 {
				ids[name] = prefix + camel(name) + "_x" + spec.Sum([]byte(name)).String()[:digits]
			}
		}
	}
	return ids
}

func frameKeys(m *spec.Manifest) []string {
	keys := make([]string, len(m.Frames))
	for i := range m.Frames {
		keys[i] = m.Frames[i].Key
	}
	return keys
}

func animationNames(animations []*spec.Animation) []string {
	names := make([]string, len(animations))
	for i, a := range animations {
		names[i] = a.Name
	}
	return names
}
