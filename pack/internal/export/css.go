package export

import (
	"fmt"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// A trimmed frame is drawn in the content box, and padding stands in for what was trimmed.
var css = format{spec.Format{Name: "css", Files: map[string]string{"css": ".css"}, Trim: true, Premultiplies: spec.PremultipliesAlways}, writeCSS}

func writeCSS(j *job) {
	box := "display: inline-block; box-sizing: border-box;"
	if j.Manifest.Filter == spec.FilterNearest {
		box += " image-rendering: pixelated;"
	}
	var t text
	t.addf("/* %s */\n", generated)
	for i := range j.Manifest.Frames {
		f := &j.Manifest.Frames[i]
		t.addf(".%s { %s %s", cssName(j.Options.Name+"-"+f.Key), box, cssPicture(j, f))
		if p := f.Pivot; p != nil {
			t.addf(" transform-origin: %s%% %s%%;", rounded(100*p.X), rounded(100*p.Y))
		}
		t.add(" }\n")
	}
	byKey := framesByKey(j.Manifest)
	for _, a := range played(j.Manifest) {
		name, ms := cssName(j.Options.Name+":"+a.Name), durations(a)
		var total, start float64
		for _, d := range ms {
			total += d
		}
		t.addf("\n@keyframes %s {\n", name)
		for i, key := range a.Frames {
			at := rounded(100*start/total) + "%"
			if i == len(a.Frames)-1 {
				at += ", 100%"
			}
			t.addf("  %s { %s }\n", at, cssPicture(j, byKey[key]))
			start += ms[i]
		}
		ending := "forwards"
		if loops(a) {
			ending = "infinite"
		}
		t.addf("}\n.%s { %s %s animation: %s %sms step-end %s; }\n", name, box, cssPicture(j, byKey[a.Frames[0]]), name, rounded(total), ending)
	}
	j.emit(wholeAtlas, t)
}

// cssPicture returns the declarations that show f. Lengths are those of scale 1, so that one
// scale's style sheet can stand in for another's.
func cssPicture(j *job, f *spec.Frame) string {
	px := func(v int) string {
		if v == 0 {
			return "0"
		}
		return rounded(float64(v)/j.scale()) + "px"
	}
	page := j.Manifest.Pages[f.Page]
	right, bottom := margins(f)
	return fmt.Sprintf(`width: %s; height: %s; padding: %s %s %s %s; background: url("%s") %s %s / %s %s no-repeat content-box;`,
		px(f.Source.Width), px(f.Source.Height), px(f.Offset.Y), px(right), px(bottom), px(f.Offset.X),
		urlOf(page.Image), px(-f.Frame.X), px(-f.Frame.Y), px(page.Width), px(page.Height)) + cssImageSet(j, page)
}

// cssImageSet lets the browser choose among a page's encodings. One that does not know image-set
// ignores the declaration, and keeps the fallback.
func cssImageSet(j *job, page spec.Page) string {
	images := slices.DeleteFunc(j.ranked(page.Images), func(image encodedImage) bool { return image.encoding.MediaType == "" })
	if len(images) == 0 || len(images) == 1 && images[0].file == page.Image {
		return ""
	}
	return " background-image: image-set(" + list(images, func(image encodedImage) string {
		return fmt.Sprintf(`url("%s") type("%s")`, urlOf(image.file), image.encoding.MediaType)
	}) + ");"
}

// cssName returns the identifier of a class. The class is the name itself, so no two names share
// one; only what a class attribute cannot hold is percent-encoded.
func cssName(name string) string {
	var t text
	for i, c := range []byte(percentEncode(name, "%")) {
		letter := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '_' || c >= 0x80
		digit := c >= '0' && c <= '9'
		switch {
		case letter, i > 0 && (digit || c == '-'):
			t = append(t, c)
		case digit, c == '<': // the second would let a name close a <style> element
			t.addf(`\%x `, c)
		default:
			t = append(t, '\\', c)
		}
	}
	return string(t)
}
