package desktop_test

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"os"
	"path/filepath"
	"testing"

	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const textRow = 40 // the height of each of a text game's rows

// textStage is a game that draws its text in two rows, then at twice the size, and last a line that it laid out when it began.
type textStage struct {
	*stage
	format    string
	suffix    string // of the scale that the game loads
	file      *opentype.Font
	text      string
	firstLine *image.RGBA
}

func newTextStage(t *testing.T, format string) *textStage {
	p := &testproject.Project{T: t, Dir: t.TempDir(), Binary: os.Getenv("PACKRAT")}
	s := &textStage{stage: &stage{T: t, Project: p, addr: "127.0.0.1:0", screen: newScreen(t, 256, 5*textRow)}, format: format}
	s.Write("art/dot.png", testart.PNG(filled(8, 8, color.NRGBA{200, 0, 0, 255})))
	s.saveFont("DejaVuSans")
	s.configureFont("", 20)
	s.translate("")
	s.text = "AVATAR To, jig"
	s.Write("said.txt", []byte(s.text))
	return s
}

func (s *textStage) configureFont(atlas string, size int) {
	s.Configure(fmt.Sprintf("[[atlas]]\nname = 'ui'\nroot = 'art'\nmax_size = 256\nformats = ['packrat', '%s']\n%s\n"+
		"[[atlas.font]]\nname = 'body'\nsource = 'body.ttf'\nchars_from = 'text.txt'\nsize = %d\n", s.format, atlas, size))
}

func (s *textStage) saveFont(name string) {
	data, err := os.ReadFile("/usr/share/fonts/truetype/dejavu/" + name + ".ttf")
	if err != nil {
		need.Missing(s.T, "%s, from Debian's fonts-dejavu-core", name)
	}
	s.file, err = opentype.Parse(data)
	s.Must(err)
	s.Write("body.ttf", data)
}

func (s *textStage) translate(text string) { s.Write("text.txt", []byte(text)) }

func (s *textStage) say(text string) {
	s.text = text
	s.Write("said.txt", []byte(text))
	s.order("say")
}

// built returns the font as it is on disk.
func (s *textStage) built() spec.Font {
	data, err := os.ReadFile(s.Path("dist/ui/atlas" + s.suffix + ".json"))
	s.Must(err)
	var m spec.Manifest
	s.Must(json.Unmarshal(data, &m))
	return m.Fonts[len(m.Fonts)-1]
}

// line returns the text as another rasteriser draws it, with each advance and each kerning rounded, as in BMFont.
func (s *textStage) line(size int) *image.RGBA {
	s.game.Until(s.T, "the font's size", func() bool { return s.built().Size == size })
	newFace := func(size float64) font.Face {
		face, err := opentype.NewFace(s.file, &opentype.FaceOptions{Size: size, DPI: 72})
		s.Must(err)
		return face
	}
	// A face gives kerning in the font's own units, and so does this one its advances.
	units := newFace(float64(s.file.UnitsPerEm()) / 64)
	pixels := func(n fixed.Int26_6) int { return int(math.Round(float64(int(n)*size) / float64(s.file.UnitsPerEm()))) }
	d := font.Drawer{Dst: image.NewRGBA(image.Rect(0, 0, 256, textRow)), Src: image.White, Face: newFace(float64(size))}
	pen, previous, base := 0, ' ', s.built().Base
	for _, letter := range s.text {
		pen += pixels(units.Kern(previous, letter))
		d.Dot = fixed.P(pen, base)
		d.DrawString(string(letter))
		advance, _ := units.GlyphAdvance(letter)
		pen, previous = pen+pixels(advance), letter
	}
	return d.Dst.(*image.RGBA)
}

// showsText takes text that begins with a letter whose picture begins at the pen, since libGDX moves a line to make it so.
func (s *textStage) showsText(what string, size int) {
	s.Helper()
	s.game.Until(s.T, what, func() bool {
		line, want := s.line(size), filled(256, 5*textRow, color.NRGBA{A: 255})
		if s.firstLine == nil {
			s.firstLine = line
		}
		for row, m := range map[int]image.Image{0: line, 1: line, 4: s.firstLine} {
			draw.Draw(want, line.Rect.Add(image.Pt(0, row*textRow)), m, image.Point{}, draw.Over)
		}
		xdraw.NearestNeighbor.Scale(want, image.Rect(0, 2*textRow, 512, 4*textRow), line, line.Rect, draw.Over, nil)
		draw.Draw(want, image.Rect(248, 0, 256, 8), image.NewUniform(color.NRGBA{200, 0, 0, 255}), image.Point{}, draw.Src)
		const tolerance = 40 // of two rasterisers at an edge. A glyph that is one pixel off differs by about 200
		return isNear(s.screen.read().Pix, want.Pix, tolerance)
	})
}

func (s *textStage) followsFonts(command ...string) {
	// The daemon is away at first, so nothing that a reload would mend goes unseen.
	s.serve()
	s.daemon.Stop()
	s.play(s.url, command...)
	s.showsText("text from the files", 20)

	s.serve()
	s.Write("art/dot.png", testart.PNG(filled(8, 8, color.NRGBA{0, 0, 200, 255})))
	s.game.Until(s.T, "a repainted sprite", func() bool { return s.screen.read().NRGBAAt(250, 2).B == 200 })
	s.Write("art/dot.png", testart.PNG(filled(8, 8, color.NRGBA{200, 0, 0, 255})))
	s.showsText("text beside a repainted sprite", 20)
	s.order("count")
	s.untilPrinted("draw calls: 1\n", 1)

	s.say("AVÄ Ждём Ωμέγα")
	s.translate(s.text)
	s.showsText("the glyphs of a translation that was on the screen", 20)

	s.translate("Żółć Ñandú")
	s.Write("art/wall.png", testart.PNG(testart.Sprite(120, 120, 1)))
	s.say("A Żółć Ñandú")
	s.showsText("text on a larger page", 20)

	s.daemon.Stop()
	s.Must(os.Remove(s.Path("packrat.lock")))
	crowded := "[[atlas.font]]\nname = 'banner'\nsource = 'body.ttf'\nsize = 40"
	s.configureFont(crowded, 20)
	s.translate("ß")
	s.serve()
	s.say("AVATAR ß")
	s.showsText("text on another page", 20)
	if glyphs := s.built().Glyphs; glyphs[len(glyphs)-1].Page == 0 {
		s.Error("the font has stayed on the first page")
	}

	s.saveFont("DejaVuSans-Bold")
	s.showsText("another font file", 20)
	s.configureFont("", 14)
	s.showsText("another size", 14)
}

func (s *textStage) loveCommand() []string {
	for _, folder := range []string{"love", "love/text", "../../client/love"} {
		testart.ReadTree(s.T, folder).Write(s.T, s.Dir)
	}
	return []string{"env", "HEIGHT=200", "SUFFIX=" + s.suffix, "love", "."}
}

func TestFontsInLove(t *testing.T) {
	t.Parallel()
	s := newTextStage(t, "love")
	s.followsFonts(s.loveCommand()...)
}

func TestAFontAtTwiceTheScaleInLove(t *testing.T) {
	t.Parallel()
	s := newTextStage(t, "love")
	s.suffix = "@2x"
	s.configureFont("scales = [1, 2]", 10)
	s.serve()
	s.play(s.url, s.loveCommand()...)
	s.showsText("text", 20)
	s.untilPrinted("height of a line: 12\n", 1)
	s.say("AVÄ Ждём")
	s.translate(s.text)
	s.showsText("the glyphs of a translation", 20)
}

func (classes gdxGames) followsFonts(t *testing.T, v gdxVersion) {
	s := newTextStage(t, v.format)
	s.followsFonts(classes.command(t, v, "-Datlas=dist/ui/"+filepath.Base(v.manifest), "Texts")...)
	s.order("reload")
	s.say("AVATAR")
	s.showsText("a font that is loaded after the saves, on the atlas's old texture", 14)
}
