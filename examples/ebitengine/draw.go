package main

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/packrat-build/packrat/client"
)

var props = map[rune]string{
	't': "tree", 'b': "bush", 's': "sign", 'f': "flowers", 'l': "lantern", 'm': "mushroom", 'n': "fence", 'r': "rock", 'x': "crate",
}

func (g *game) Draw(screen *ebiten.Image) {
	s := g.scene
	left := max(min(s.hero.x-screenWidth/2, float64(s.level.columns*tile-screenWidth)), 0)
	top := float64(len(s.level.rows)*tile - screenHeight)
	show := func(atlas *client.Atlas, t thing, facing float64) {
		if frame, ok := atlas.FrameAt(t.animation, s.now-t.since); ok {
			g.textures.Draw(screen, atlas, frame.Key, place(t.x-left, t.y-top, facing, 1))
		}
	}

	g.textures.Draw(screen, g.world, "backdrop", place(0, 0, 1, 1))
	for row, line := range s.level.rows {
		for column, letter := range line {
			x, y := float64(column*tile), float64(row*tile)
			if name := props[letter]; name != "" {
				show(g.world, thing{animation: "props/" + name, x: x + tile/2, y: y + tile}, 1)
			} else if name := tileAt(s.level, column, row); name != "" {
				show(g.world, thing{animation: "tiles/" + name, x: x, y: y}, 1)
			}
		}
	}
	for _, t := range s.treasures {
		show(g.world, t, 1)
	}
	show(g.hero, s.hero, s.facing)
	for _, t := range s.sparkles {
		show(g.world, t, 1)
	}
	g.drawScore(screen)

	for i, problem := range g.live.Problems() {
		bar := image.Rect(0, 0, zoom*screenWidth, 20).Add(image.Pt(0, zoom*screenHeight-20*(i+1)))
		screen.SubImage(bar).(*ebiten.Image).Fill(color.RGBA{150, 30, 50, 255})
		ebitenutil.DebugPrintAt(screen, problem.Error(), 8, bar.Min.Y+2)
	}
}

// place rounds to whole pixels of the window, which keeps seams from showing between tiles.
func place(x, y, scaleX, scaleY float64) (m ebiten.GeoM) {
	m.Scale(zoom*scaleX, zoom*scaleY)
	m.Translate(math.Round(zoom*x), math.Round(zoom*y))
	return m
}

func tileAt(l level, column, row int) string {
	name := "dirt"
	switch {
	case l.cell(column, row) == '=':
		return "plank"
	case l.cell(column, row) != '#':
		return ""
	case l.cell(column, row-1) != '#':
		name = "grass"
	}
	switch {
	case l.cell(column-1, row) != '#':
		return name + "_left"
	case l.cell(column+1, row) != '#':
		return name + "_right"
	}
	return name
}

func (g *game) drawScore(screen *ebiten.Image) {
	g.drawPanel(screen, image.Rect(4, 4, 116, 42))
	for i := range g.scene.hearts {
		g.textures.Draw(screen, g.ui, "heart", place(float64(12+12*i), 13, 1, 1))
	}
	g.textures.Print(screen, g.ui, "score", fmt.Sprintf("%s %04d", strings.TrimSpace(g.label), g.scene.score), place(12, 23, 1, 1))
}

// drawPanel stretches a nine-slice frame, which packrat leaves untrimmed and upright.
func (g *game) drawPanel(screen *ebiten.Image, box image.Rectangle) {
	f, _ := g.ui.Frame("panel")
	cuts := func(r image.Rectangle) (xs, ys [4]int) {
		e := f.NineSlice
		return [4]int{r.Min.X, r.Min.X + e.Left, r.Max.X - e.Right, r.Max.X}, [4]int{r.Min.Y, r.Min.Y + e.Top, r.Max.Y - e.Bottom, r.Max.Y}
	}
	us, vs := cuts(f.Rect)
	xs, ys := cuts(box)
	for n := range 9 {
		i, j := n%3, n/3
		if part := image.Rect(us[i], vs[j], us[i+1], vs[j+1]); !part.Empty() {
			m := place(float64(xs[i]), float64(ys[j]), float64(xs[i+1]-xs[i])/float64(part.Dx()), float64(ys[j+1]-ys[j])/float64(part.Dy()))
			screen.DrawImage(g.textures.Part(g.ui, f.Page, part), &ebiten.DrawImageOptions{GeoM: m})
		}
	}
}
