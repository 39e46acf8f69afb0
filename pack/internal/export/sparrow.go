package export

import (
	"encoding/xml"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

var sparrow = format{
	spec.Format{Name: "sparrow", Files: map[string]string{"sparrow": ".xml"}, Trim: true, Rotation: spec.Clockwise},
	writeSparrow,
}

func writeSparrow(j *job) {
	for p, s := range sheetFiles(j.Manifest) {
		t := text(xml.Header)
		t.addf("<TextureAtlas imagePath=\"%s\" width=\"%d\" height=\"%d\">\n", xmlName(j, "image", s.Image), s.Width, s.Height)
		for _, f := range s.frames {
			t.addf(`  <SubTexture name="%s" x="%d" y="%d" width="%d" height="%d"`,
				xmlName(j, "frame", f.Key), f.Frame.X, f.Frame.Y, f.Frame.Width, f.Frame.Height)
			if f.Trimmed {
				t.addf(` frameX="%d" frameY="%d" frameWidth="%d" frameHeight="%d"`, -f.Offset.X, -f.Offset.Y, f.Source.Width, f.Source.Height)
			}
			if f.Rotated {
				t.add(` rotated="true"`)
			}
			if f.Pivot != nil {
				t.addf(` pivotX="%s" pivotY="%s"`, rounded(f.Pivot.X*float64(f.Source.Width)), rounded(f.Pivot.Y*float64(f.Source.Height)))
			}
			t.add("/>\n")
		}
		t.add("</TextureAtlas>\n")
		j.emit(p, t)
	}
}

// xmlName escapes the name of a frame, an animation or an image, or refuses it.
func xmlName(j *job, kind, name string) string {
	if !fitsXML(name) {
		j.refuse(kind, name, "XML has no way to write a control character; rename it")
	}
	return escapeXML(name)
}

func fitsXML(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff
	})
}

// White space is written as references because a parser turns it into spaces in an attribute.
var escapeXML = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;", "\t", "&#9;", "\n", "&#10;", "\r", "&#13;",
).Replace
