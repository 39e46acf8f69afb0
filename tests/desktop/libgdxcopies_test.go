package desktop_test

import (
	"bytes"
	"fmt"
	"image"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// The size of a gallery in libgdx/Gallery.java.
const galleryWidth, galleryHeight, galleryCell = 640, 320, 64

// The cell of its first animation.
const animationCell = 13

const gallerySkin = `{
com.badlogic.gdx.graphics.g2d.BitmapFont: {font: {file: font.fnt}},
com.badlogic.gdx.scenes.scene2d.ui.Skin$TintedDrawable: {red: {name: panel, color: {r: 1, g: 0, b: 0, a: 1}}},
com.badlogic.gdx.scenes.scene2d.ui.Label$LabelStyle: {default: {font: font}}
}`

const galleryFont = `info face="font" size=8 padding=0,0,0,0 spacing=0,0
common lineHeight=8 base=8 scaleW=16 scaleH=8 pages=1 packed=0
page id=0 file="font.png"
chars count=2
char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 page=0 chnl=0
char id=66 x=8 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 page=0 chnl=0
`

// gallery is a stage whose game draws what it has followed above what a restart would show.
type gallery struct {
	*stage
	version gdxVersion
	seed    uint64
}

func (g *gallery) configure(settings string) {
	g.Configure(fmt.Sprintf("[defaults]\nformats = ['%[1]s']\nfilenames.%[1]s = 'skin.atlas'\n", g.version.format) +
		"[[atlas]]\nname = 'late'\nroot = 'late'\n[[atlas]]\nname = 'ui'\nroot = 'ui'\nmax_size = [48, 64]\n" + settings +
		"\n[[atlas.sprite]]\nmatch = 'long*'\nrotate = true\n")
}

// paint saves a picture that is like no other, with optional margins: left, top, right and bottom.
func (g *gallery) paint(name string, width, height int, margins ...int) {
	g.seed++
	m := testart.Sprite(width, height, g.seed)
	if margins != nil {
		m = testart.Pad(m, margins[0], margins[1], margins[2], margins[3])
	}
	g.Write(name+".png", testart.PNG(m))
}

func (g *gallery) duplicate(from, to string) { g.Write(to, g.Read(from)) }

// halves returns the followed gallery and the restarted one.
func (g *gallery) halves() (live, fresh []byte) {
	pix := g.screen.read().Pix
	return pix[:len(pix)/2], pix[len(pix)/2:]
}

func (g *gallery) isBlank(cell int) bool {
	const columns = galleryWidth / galleryCell
	screen := g.screen.read()
	for i := range galleryCell * galleryCell {
		if c := screen.NRGBAAt(cell%columns*galleryCell+i%galleryCell, cell/columns*galleryCell+i/galleryCell); c.R|c.G|c.B != 0 {
			return false
		}
	}
	return true
}

// agrees makes an edit, and waits until it has changed both galleries alike.
func (g *gallery) agrees(what string, edit func()) {
	g.Helper()
	before, _ := g.halves()
	edit()
	g.Packrat("build").WantExit(0)
	g.order("restart")
	var cell int
	defer func() {
		if g.Failed() {
			g.Logf("the galleries differ in cell %d", cell)
		}
	}()
	g.game.Until(g.T, what, func() bool {
		live, fresh := g.halves()
		for i := range live {
			if max(live[i], fresh[i])-min(live[i], fresh[i]) > 2 {
				cell = i/4/galleryWidth/galleryCell*(galleryWidth/galleryCell) + i/4%galleryWidth/galleryCell
				return false
			}
		}
		return !bytes.Equal(live, before)
	})
}

func (classes gdxGames) keepsCopiesRight(t *testing.T, v gdxVersion, mode string) {
	g := &gallery{stage: newStage(t), version: v}
	g.screen = newScreen(t, galleryWidth, 2*galleryHeight)
	g.configure("")
	g.paint("late/late", 8, 8)
	g.paint("ui/hero", 10, 12, 1, 2, 5, 2)
	g.paint("ui/plain", 12, 12)
	g.paint("ui/dot", 1, 1)
	g.paint("ui/long", 52, 4)
	g.paint("ui/longtrimmed", 50, 4, 1, 2, 3, 4)
	g.paint("ui/sheet", 16, 16)
	g.paint("ui/font", 16, 8)
	g.paint("ui/spark", 8, 8)
	cell := withGuides(testart.Sprite(12, 12, 4), image.Rect(3, 4, 4, 5), image.Rect(2, 2, 9, 9))
	g.Write("ui/cell.9.png", cell)
	g.paint("ui/twina", 6, 6)
	g.duplicate("ui/twina.png", "ui/twinb.png")
	g.duplicate("ui/twina.png", "ui/twinc.png")
	g.paint("ui/run_0", 5, 6, 1, 0, 4, 3)
	g.paint("ui/run_1", 6, 5, 2, 1, 2, 3)
	g.duplicate("ui/run_1.png", "ui/run_2.png")
	panel := func(width, height int, seed uint64, stretch image.Rectangle) {
		g.Write("ui/panel.9.png", withGuides(testart.Sprite(width, height, seed), stretch, stretch.Add(image.Pt(1, -1))))
	}
	panel(10, 10, 1, image.Rect(3, 4, 4, 5))
	g.duplicate("ui/panel.9.png", "ui/paneltwin.9.png")
	g.serve()
	g.Write("dist/ui/skin.json", []byte(gallerySkin))
	g.Write("dist/ui/font.fnt", []byte(galleryFont))
	g.agrees("the loaded art", func() {
		g.play(g.url, classes.command(t, v, "Galleries", mode)...)
		g.untilPrinted("started", 1)
	})

	g.agrees("repaints", func() {
		g.paint("ui/hero", 10, 12, 1, 2, 5, 2)
		g.paint("ui/plain", 12, 12)
		g.paint("ui/dot", 1, 1)
		g.paint("ui/long", 52, 4)
		g.paint("ui/sheet", 16, 16)
		g.paint("ui/font", 16, 8)
	})
	g.agrees("outlines that shrink", func() {
		g.paint("ui/hero", 6, 8, 2, 5, 8, 3)
		g.paint("ui/longtrimmed", 49, 2, 2, 3, 3, 5)
	})
	g.agrees("twins that part", func() {
		g.paint("ui/twina", 6, 6)
		g.paint("ui/run_2", 6, 5, 2, 1, 2, 3)
		panel(10, 10, 2, image.Rect(3, 4, 4, 5))
	})
	g.agrees("the last twins parting", func() { g.paint("ui/twinc", 6, 6) })
	g.agrees("outlines that grow", func() {
		g.paint("ui/hero", 13, 14, 0, 2, 3, 0)
		g.paint("ui/longtrimmed", 52, 8, 0, 0, 2, 2)
		g.paint("ui/run_0", 9, 7, 1, 0, 0, 2)
	})
	g.agrees("a repack", func() {
		g.configure("padding = 5\nborder = 0")
		g.paint("ui/dot", 1, 1)
	})
	g.agrees("new edges", func() {
		panel(10, 10, 2, image.Rect(5, 2, 6, 3))
		g.paint("ui/dot", 1, 1)
	})
	// The second time, each frame already has a texture of its own.
	for _, extra := range []int{8, 4} {
		g.agrees("other sizes", func() {
			g.paint("ui/hero", 12+extra, 11+extra, 3, 1, 1, 4)
			g.paint("ui/plain", 8+extra*2, 8+extra*2)
			g.paint("ui/long", 50+extra, extra+2)
			g.paint("ui/longtrimmed", 46+extra, extra, 2, 0, 1, 3)
			g.paint("ui/sheet", 16+extra, 16)
			g.paint("ui/spark", 8+extra, 8)
			g.paint("ui/font", 16, 8+extra)
			panel(10+extra, 12, 3, image.Rect(4, 6, 5, 7))
		})
	}
	for _, side := range []int{12, 24} {
		g.agrees("a nine-patch that becomes a plain picture", func() {
			g.Remove("ui/cell.9.png")
			g.paint("ui/cell", side, side)
			g.paint("ui/dot", 1, 1)
		})
		g.agrees("its edges returning", func() {
			g.Remove("ui/cell.png")
			g.Write("ui/cell.9.png", cell)
			g.paint("ui/dot", 1, 1)
		})
	}
	g.agrees("added frames", func() {
		g.paint("ui/run_3", 4, 4, 1, 2, 5, 3)
		g.paint("ui/added", 10, 10)
	})
	g.agrees("removed frames", func() {
		g.Remove("ui/run_1.png")
		g.Remove("ui/run_3.png")
	})
	g.agrees("a frame that returns", func() { g.paint("ui/run_1", 7, 7, 0, 1, 3, 1) })
	frames := 3
	for _, next := range []int{5, 2, 3} {
		for i := range frames {
			g.Remove(fmt.Sprintf("ui/run_%d.png", i))
		}
		g.game.Until(t, "an animation without frames", func() bool { return g.isBlank(animationCell) })
		frames = next
		g.agrees("an animation that is exported again", func() {
			for i := range frames {
				g.paint(fmt.Sprintf("ui/run_%d", i), 7, 7, 0, 1, 3, 1)
			}
		})
	}
	g.agrees("a lost context", func() {
		g.order("lose")
		g.paint("ui/dot", 1, 1)
	})
	g.agrees("an atlas that is loaded later", func() { g.order("load") })
	g.agrees("saves in both atlases", func() {
		g.paint("late/late", 8, 8)
		g.paint("ui/sheet", 24, 16)
	})
	g.screen.keep()
	g.order("dispose")
	g.untilPrinted("textures left: 1\n", 1) // the late atlas
}
