package svg

import (
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strconv"
	"strings"
)

// FontSize is the pixels to the em of text that states no size, as in browsers.
const FontSize = 16

// maxLength keeps the arithmetic on a drawing's size in range. What is drawn of it has a lower limit.
const maxLength = 1 << 16

const inch = 96.0

// pixelsPer has the units of CSS that do not depend on a surrounding page.
var pixelsPer = map[string]float64{
	"": 1, "px": 1, "in": inch, "cm": inch / 2.54, "mm": inch / 25.4, "q": inch / 101.6, "pt": inch / 72, "pc": inch / 6,
	"em": FontSize, "rem": FontSize, "ex": FontSize / 2,
}

// length returns one in pixels, given what 100% is, or 0 if it cannot be read.
func length(text string, whole float64) float64 {
	text = strings.ToLower(text)
	digits := strings.TrimRight(text, "%abcdefghijklmnopqrstuvwxyz")
	number, _ := strconv.ParseFloat(digits, 64)
	if strings.HasSuffix(text, "%") {
		return number * whole / 100
	}
	return float64(number * pixelsPer[text[len(digits):]])
}

func fields(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// viewBox returns an element's, or zeros.
func viewBox(n *node) box {
	if v := fields(n.attributes["viewBox"]); len(v) == 4 && length(v[2], 0) > 0 && length(v[3], 0) > 0 {
		return box{length(v[0], 0), length(v[1], 0), length(v[2], 0), length(v[3], 0)}
	}
	return box{}
}

// Size returns that of a drawing, or zero. It reads no further than the start of the root.
func Size(data []byte) (size image.Point) {
	_ = walk(data, func(token xml.Token, _ []xml.Name) error {
		e, ok := token.(xml.StartElement)
		if !ok {
			return nil
		}
		size, _ = measure(nodeOf(e))
		return io.EOF
	})
	return size
}

// measure returns the size of a drawing in whole pixels, and makes the root fill any size that it is then given.
func measure(root *node) (image.Point, error) {
	width, height := max(0, length(root.attributes["width"], 0)), max(0, length(root.attributes["height"], 0))
	boxWidth, boxHeight := viewBox(root).width, viewBox(root).height
	switch {
	case boxWidth == 0 && (width == 0 || height == 0):
		return image.Point{}, errors.New("it states no size; give its <svg> element a width and a height, or a viewBox")
	case boxWidth == 0:
		boxWidth, boxHeight = width, height
		root.set("viewBox", fmt.Sprintf("0 0 %g %g", width, height))
	case width == 0 && height == 0:
		width, height = boxWidth, boxHeight
	case width == 0:
		width = height * boxWidth / boxHeight
	case height == 0:
		height = width * boxHeight / boxWidth
	}
	if !(max(width, height) <= maxLength) { // or is no number
		return image.Point{}, fmt.Errorf("it is %.6gx%.6g, past the limit of %d pixels a side; give it a smaller width and height", width, height, maxLength)
	}
	// Rounding to whole pixels must not leave a faint line along an edge, so a box that fitted is stretched.
	const slack = 0.001
	if math.Abs(width*boxHeight/(height*boxWidth)-1) < slack {
		root.set("preserveAspectRatio", "none")
	}
	return image.Pt(max(1, int(math.Round(width))), max(1, int(math.Round(height)))), nil
}
