package export

import "github.com/packrat-build/packrat/internal/spec"

// sheet is one page with the frames that lie on it, in the manifest's order.
type sheet struct {
	spec.Page
	frames []*spec.Frame
}

// sheets splits m by page.
func sheets(m *spec.Manifest) []sheet {
	all := make([]sheet, len(m.Pages))
	for i, p := range m.Pages {
		all[i].Page = p
	}
	for i := range m.Frames {
		f := &m.Frames[i]
		all[f.Page].frames = append(all[f.Page].frames, f)
	}
	return all
}

// sheetFiles is sheets for a format with a file for each page. An atlas with no pages still
// gets one file, which names no image.
func sheetFiles(m *spec.Manifest) []sheet {
	if len(m.Pages) == 0 {
		return make([]sheet, 1)
	}
	return sheets(m)
}

func framesByKey(m *spec.Manifest) map[string]*spec.Frame {
	byKey := make(map[string]*spec.Frame, len(m.Frames))
	for i := range m.Frames {
		byKey[m.Frames[i].Key] = &m.Frames[i]
	}
	return byKey
}

// margins returns what trimming took from the right and the bottom; Offset has the other two.
func margins(f *spec.Frame) (right, bottom int) {
	size := f.Upright()
	return f.Source.Width - size.Width - f.Offset.X, f.Source.Height - size.Height - f.Offset.Y
}

// trimmedEdges measures n from the edges of what trimming left of f, for engines that cut a
// nine-slice from the frame as it lies on the page.
func trimmedEdges(f *spec.Frame, n spec.NineSlice) spec.NineSlice {
	size := f.Upright()
	right, bottom := margins(f)
	edge := func(width, trimmed, side int) int { return min(max(width-trimmed, 0), side) }
	return spec.NineSlice{
		Left: edge(n.Left, f.Offset.X, size.Width), Right: edge(n.Right, right, size.Width),
		Top: edge(n.Top, f.Offset.Y, size.Height), Bottom: edge(n.Bottom, bottom, size.Height),
	}
}
