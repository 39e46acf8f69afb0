// The game that reload_test.go watches. love/main.lua draws the same screen.
package main

import (
	"fmt"
	"image"
	"image/color"
	"log"
	"os"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	_ "golang.org/x/image/webp"

	"github.com/packrat-build/packrat/client"
	"github.com/packrat-build/packrat/examples/ebitengine/sprites"
)

type game struct {
	atlas    *client.Atlas
	live     *client.Live
	textures sprites.Textures
	drawn    uint8
}

func (g *game) Update() error {
	before, changes := g.textures[g.atlas], g.live.Update()
	g.textures.Apply(changes)
	for _, change := range changes {
		if slices.ContainsFunc(change.Regions, func(r client.Region) bool { return r.Rect != g.atlas.Pages()[r.Page].Bounds() }) {
			fmt.Println("patched")
		}
	}
	for _, texture := range before {
		if !slices.Contains(g.textures[g.atlas], texture) {
			// A texture that was freed reads as blank.
			pixels := make([]byte, 4*texture.Bounds().Dx()*texture.Bounds().Dy())
			if texture.ReadPixels(pixels); slices.Max(pixels) > 0 {
				return fmt.Errorf("a replaced texture of %v was not freed", texture.Bounds())
			}
		}
	}
	return nil
}

var isTimed = os.Getenv("BENCH") != ""

func (g *game) keys() (keys []string) {
	if isTimed {
		return []string{"a", "b", "c"}
	}
	for _, f := range g.atlas.Frames() {
		keys = append(keys, f.Key)
	}
	return keys
}

func (g *game) Draw(screen *ebiten.Image) {
	for _, key := range g.keys() {
		slot := int(key[0] - 'a')
		var place ebiten.GeoM
		place.Translate(float64(slot%4*64+32), float64(slot/4*64+32))
		g.textures.Draw(screen, g.atlas, key, place)
	}
	var connected uint8
	if g.live.Connected() {
		connected = 1
	}
	g.drawn++
	if isTimed {
		time.Sleep(time.Millisecond)
	}
	for x, value := range []uint8{g.drawn, connected, uint8(len(g.live.Problems())), uint8(len(g.atlas.Pages()))} {
		screen.SubImage(image.Rect(x, 128, x+1, 129)).(*ebiten.Image).Fill(color.Gray{value})
	}
}

func (*game) Layout(int, int) (int, int) { return 256, 144 }

func main() {
	atlas, err := client.Load(os.DirFS("."), "dist/hero/atlas.json")
	if err != nil {
		log.Fatal(err)
	}
	ebiten.SetWindowSize(256, 144)
	ebiten.SetWindowPosition(0, 0)
	if isTimed {
		ebiten.SetVsyncEnabled(false)
		ebiten.SetTPS(ebiten.SyncWithFPS)
	}
	live := client.Follow("", map[string]*client.Atlas{"hero": atlas})
	live.OnFile("levels", func(f client.File) {
		if f.Removed {
			f.Data = []byte("removed")
		}
		fmt.Printf("file %s: %s\n", f.Path, f.Data)
	})
	if err := ebiten.RunGame(&game{atlas: atlas, live: live, textures: sprites.Textures{}}); err != nil {
		log.Fatal(err)
	}
}
