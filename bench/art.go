//go:build unix

package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// checkout copies the project to a new folder.
func (b *bench) checkout(name string) string {
	dir := must(os.MkdirTemp(b.scratch, name))
	check(os.CopyFS(filepath.Join(dir, "art"), os.DirFS(filepath.Join(b.source, "art"))))
	b.configure(dir, bareEdges)
	syscall.Sync()
	return dir
}

func (b *bench) atlases() (names []string) {
	for _, e := range must(os.ReadDir(filepath.Join(b.source, "art"))) {
		if e.IsDir() {
			names = append(names, e.Name())
		}
	}
	return names
}

func pngFiles(dir string) (paths []string) {
	check(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".png") {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// measurePages returns the area and the bytes of the PNG files below dir.
func measurePages(dir string) (area, size float64) {
	for _, path := range pngFiles(dir) {
		data := must(os.ReadFile(path))
		header := must(png.DecodeConfig(bytes.NewReader(data)))
		area, size = area+float64(header.Width*header.Height), size+float64(len(data))
	}
	return area, size
}

// An edit makes a picture that no cache has seen, given a number that was not used before.
type edit func(m image.Image, n int) image.Image

// recolour changes every colour a little. A palette stays a palette.
func recolour(m image.Image, n int) image.Image {
	shift := func(c color.Color) color.NRGBA {
		p := color.NRGBAModel.Convert(c).(color.NRGBA)
		if p.A != 0 {
			p.R, p.G, p.B = p.R^uint8(n&15), p.G^uint8(n>>4&15), p.B^uint8(n>>8)
		}
		return p
	}
	if p, ok := m.(*image.Paletted); ok {
		shifted := *p
		shifted.Palette = nil
		for _, c := range p.Palette {
			shifted.Palette = append(shifted.Palette, shift(c))
		}
		return &shifted
	}
	shifted := image.NewNRGBA(m.Bounds())
	for y := range shifted.Rect.Dy() {
		for x := range shifted.Rect.Dx() {
			shifted.SetNRGBA(x, y, shift(m.At(x, y)))
		}
	}
	return shifted
}

// enlarge adds two rows and columns with a dot in their corner, so the sprite needs a new place.
func enlarge(m image.Image, n int) image.Image {
	larger := image.NewNRGBA(image.Rectangle{Max: m.Bounds().Max.Add(image.Pt(2, 2))})
	draw.Draw(larger, m.Bounds(), m, image.Point{}, draw.Src)
	larger.Set(larger.Rect.Dx()-1, larger.Rect.Dy()-1, color.NRGBA{uint8(n), uint8(n >> 8), 0, 255})
	return larger
}

func encode(m image.Image) []byte {
	var data bytes.Buffer
	check(png.Encode(&data, m))
	return data.Bytes()
}

func decode(path string) (image.Image, error) {
	return png.Decode(bytes.NewReader(must(os.ReadFile(path))))
}

// artist edits sprites of one folder, picked at random but the same ones for every packer.
type artist struct {
	files  []string
	random *rand.Rand
}

// edits counts every edit of the run.
var edits int

func newArtist(dir string) *artist {
	return &artist{pngFiles(dir), rand.New(rand.NewPCG(1, 2))}
}

// draw prepares an edit, and returns the function that saves it.
func (a *artist) draw(change edit) (save func()) {
	path, data := a.vary(change)
	return func() { check(os.WriteFile(path, data, 0o666)) }
}

// add saves a new sprite beside the one that it is a recolouring of.
func (a *artist) add() {
	path, data := a.vary(recolour)
	check(os.WriteFile(fmt.Sprintf("%s-new%d.png", strings.TrimSuffix(path, ".png"), edits), data, 0o666))
}

// vary picks a sprite, and returns its path and the bytes of its changed picture.
func (a *artist) vary(change edit) (path string, data []byte) {
	for range 100 {
		path = a.files[a.random.IntN(len(a.files))]
		if m, err := decode(path); err == nil && visible(m) {
			edits++
			return path, encode(change(m, 1+edits%4095))
		}
	}
	log.Panic("no sprite can be edited")
	return "", nil
}

func visible(m image.Image) bool {
	size := m.Bounds().Size()
	for i := range size.X * size.Y {
		if _, _, _, alpha := m.At(i%size.X, i/size.X).RGBA(); alpha != 0 {
			return true
		}
	}
	return false
}

// writeFile writes a text below dir, and makes its folder.
func writeFile(dir, rel, text string) {
	path := filepath.Join(dir, rel)
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, []byte(text), 0o666))
}
