package svg

import (
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"
	"unicode"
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

// length returns a width or a height in pixels, or 0 if it leaves that to a page, as "100%" does.
func length(root xml.StartElement, name string) float64 {
	text := strings.ToLower(attribute(root, name))
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	number, _ := strconv.ParseFloat(digits, 64)
	return max(0, number*pixelsPer[text[len(digits):]])
}

// viewBox returns the size of the root's, or zeros.
func viewBox(root xml.StartElement) (width, height float64) {
	numbers := strings.Fields(strings.ReplaceAll(attribute(root, "viewBox"), ",", " "))
	if len(numbers) == 4 {
		width, _ = strconv.ParseFloat(numbers[2], 64)
		height, _ = strconv.ParseFloat(numbers[3], 64)
	}
	if width > 0 && height > 0 {
		return width, height
	}
	return 0, 0
}

// measure returns the size of a drawing in whole pixels, and a root that fills any size that it is then given.
func measure(root xml.StartElement) (image.Point, xml.StartElement, error) {
	width, height := length(root, "width"), length(root, "height")
	boxWidth, boxHeight := viewBox(root)
	switch {
	case boxWidth == 0 && (width == 0 || height == 0):
		return image.Point{}, root, errors.New("it states no size; give its <svg> element a width and a height, or a viewBox")
	case boxWidth == 0:
		boxWidth, boxHeight = width, height
		root = with(root, "viewBox", fmt.Sprintf("0 0 %g %g", width, height))
	case width == 0 && height == 0:
		width, height = boxWidth, boxHeight
	case width == 0:
		width = height * boxWidth / boxHeight
	case height == 0:
		height = width * boxHeight / boxWidth
	}
	if !(max(width, height) <= maxLength) { // or is no number
		return image.Point{}, root, fmt.Errorf("it is %.6gx%.6g, past the limit of %d pixels a side; give it a smaller width and height", width, height, maxLength)
	}
	// Rounding to whole pixels must not leave a faint line along an edge, so a box that fitted is stretched.
	const slack = 0.001
	if math.Abs(width*boxHeight/(height*boxWidth)-1) < slack {
		root = with(root, "preserveAspectRatio", "none")
	}
	return image.Pt(max(1, int(math.Round(width))), max(1, int(math.Round(height)))), root, nil
}
