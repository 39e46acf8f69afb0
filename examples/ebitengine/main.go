// A small platformer that shows each sprite as it is saved. Start it with ./run.
package main

import (
	"log"
	"os"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/packrat-build/packrat/client"
	"github.com/packrat-build/packrat/examples/ebitengine/sprites"
)

const screenWidth, screenHeight, zoom = 320, 180, 3

type game struct {
	hero, world, ui *client.Atlas
	live            *client.Live
	textures        sprites.Textures
	scene           *scene
}

func main() {
	g := &game{hero: load("hero"), world: load("world"), ui: load("ui"), textures: sprites.Textures{}, scene: newScene()}

	// This line, and the first one in Update, are all there is to hot reload.
	g.live = client.Follow("", map[string]*client.Atlas{"hero": g.hero, "world": g.world, "ui": g.ui})

	ebiten.SetWindowTitle("Packrat: arrows run, space jumps. Edit examples/art and save")
	ebiten.SetWindowSize(zoom*screenWidth, zoom*screenHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	err := ebiten.RunGame(g)
	if g.live.Close(); err != nil {
		log.Fatal(err)
	}
}

func load(name string) *client.Atlas {
	// A release would pass an embed.FS.
	atlas, err := client.Load(os.DirFS("../../dist"), name+"/atlas.json")
	if err != nil {
		log.Fatalf("%v; examples/ebitengine/run builds the art and starts the game in its folder", err)
	}
	return atlas
}

func (g *game) Update() error {
	g.textures.Apply(g.live.Update())

	if pressed(ebiten.KeyEscape) {
		return ebiten.Termination
	}
	var direction float64
	if pressed(ebiten.KeyLeft, ebiten.KeyA) {
		direction--
	}
	if pressed(ebiten.KeyRight, ebiten.KeyD) {
		direction++
	}
	g.scene.step(direction, pressed(ebiten.KeySpace, ebiten.KeyUp, ebiten.KeyW))
	return nil
}

func (*game) Layout(int, int) (int, int) { return zoom * screenWidth, zoom * screenHeight }

func pressed(keys ...ebiten.Key) bool {
	for _, key := range keys {
		if ebiten.IsKeyPressed(key) {
			return true
		}
	}
	return false
}
