// A small platformer that takes each sprite, its level, its text and its sound as they are saved. Start it with ./run.
package main

import (
	"io/fs"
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
	coin            *sound
	label           string // what the score is called
}

func main() {
	g := &game{hero: load("hero"), world: load("world"), ui: load("ui"), textures: sprites.Textures{}, coin: newSound()}
	g.scene = newScene(parseLevel(string(read("level.txt"))), g.coin.play)
	g.coin.read(read("coin.wav"))
	g.label = string(read("score.txt"))

	// These two lines, and the first one in Update, are all there is to hot reload.
	g.live = client.Follow("", map[string]*client.Atlas{"hero": g.hero, "world": g.world, "ui": g.ui})
	g.live.OnFile("data", g.takeFile)

	ebiten.SetWindowTitle("Packrat: arrows run, space jumps. Edit examples/art and save")
	ebiten.SetWindowSize(zoom*screenWidth, zoom*screenHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	err := ebiten.RunGame(g)
	g.live.Close()
	if err != nil {
		log.Fatal(err)
	}
}

// A release would have an embed.FS here.
var dist = os.DirFS("../../dist")

const advice = "examples/ebitengine/run builds the art and starts the game in its folder"

func load(name string) *client.Atlas {
	atlas, err := client.Load(dist, name+"/atlas.json")
	if err != nil {
		log.Fatalf("%v; %s", err, advice)
	}
	return atlas
}

func read(name string) []byte {
	data, err := fs.ReadFile(dist, "data/"+name)
	if err != nil {
		log.Fatalf("%v; %s", err, advice)
	}
	return data
}

func (g *game) takeFile(file client.File) {
	switch {
	case file.Removed:
	case file.Path == "level.txt":
		g.scene.changeLevel(parseLevel(string(file.Data)))
	case file.Path == "score.txt":
		g.label = string(file.Data)
	case file.Path == "coin.wav":
		g.coin.read(file.Data)
	}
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
