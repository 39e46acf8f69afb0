// Command artgen draws the example art, and makes its font and its sound, in examples/art.
// Run it from the root of the repository:
//
//	go run ./examples/artgen
//
// It uses integers only, so every machine makes the same pixels and samples.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
)

// album holds pictures by their path below the art folder, without the extension.
type album map[string]*canvas

func (a album) animate(name string, frames int, draw func(frame int) *canvas) {
	for i := range frames {
		a[fmt.Sprintf("%s_%d", name, i)] = draw(i)
	}
}

func drawAll() album {
	a := album{"world/backdrop": backdrop()}
	addHero(a)
	addTiles(a)
	addProps(a)
	addTreasure(a)
	addInterface(a)
	return a
}

func (a album) save(dir string) error {
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	for name, picture := range a {
		var data bytes.Buffer
		if err := encoder.Encode(&data, picture.image()); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := write(dir, name+".png", data.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func write(dir, name string, data []byte) error {
	file := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}

func main() {
	dir := flag.String("o", filepath.Join("examples", "art"), "the `folder` to draw into")
	flag.Parse()
	a := drawAll()
	if err := errors.Join(a.save(*dir), write(*dir, fontFile, trueType(drawLetters())), write(*dir, soundFile, coinSound())); err != nil {
		fmt.Fprintln(os.Stderr, "artgen:", err)
		os.Exit(1)
	}
	fmt.Printf("Drew %d pictures and made a font and a sound in %s\n", len(a), *dir)
}
