package encodings_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// batch reads many files with one run of each outside program that allows it. Every program is
// told to be strict, and a complaint from one fails the test.
type batch struct {
	t     *testing.T
	dir   string
	files []*batchFile
}

// batchFile has its levels once the batch is decoded. Only a texture has more than one.
type batchFile struct {
	label  string // says how to make the file again
	path   string
	levels []*image.NRGBA
}

func newBatch(t *testing.T) *batch { return &batch{t: t, dir: t.TempDir()} }

func (b *batch) add(label, name string, data []byte) *batchFile {
	name = fmt.Sprintf("%d-%s", len(b.files), name)
	testart.Tree{name: data}.Write(b.t, b.dir)
	f := &batchFile{label: label + ", " + name, path: filepath.Join(b.dir, name)}
	b.files = append(b.files, f)
	return f
}

func (b *batch) matching(patterns ...string) (files []*batchFile, paths []string) {
	for _, f := range b.files {
		if slices.ContainsFunc(patterns, func(p string) bool { return must(filepath.Match(p, filepath.Base(f.path))) }) {
			files, paths = append(files, f), append(paths, f.path)
		}
	}
	return files, paths
}

func (b *batch) decode() {
	_, pngs := b.matching("*.png")
	run(b.t, "pngcheck", append([]string{"-q"}, pngs...)...)
	b.decodeWithImageMagick("*.png", "*.jpg")
	b.decodeWebP()
	textures, _ := b.matching("*.ktx", "*.ktx2")
	byFormat := map[int][]*batchFile{}
	for _, f := range textures {
		format := readTexture(b.t, f.path).format
		byFormat[format] = append(byFormat[format], f)
	}
	for _, files := range byFormat {
		b.decodeTextures(files)
	}
}

// decodeWithImageMagick reaches libpng and libjpeg, and makes errors of their warnings.
func (b *batch) decodeWithImageMagick(patterns ...string) {
	files, paths := b.matching(patterns...)
	run(b.t, "mogrify-im6", append([]string{"-regard-warnings", "-depth", "8", "-format", "rgba"}, paths...)...)
	for _, f := range files {
		header, _, err := image.DecodeConfig(bytes.NewReader(must(os.ReadFile(f.path))))
		if err != nil {
			b.t.Fatalf("%s: %v", f.label, err)
		}
		m := image.NewNRGBA(image.Rect(0, 0, header.Width, header.Height))
		samples := must(os.ReadFile(f.path[:len(f.path)-len(filepath.Ext(f.path))] + ".rgba"))
		if len(samples) != len(m.Pix) {
			b.t.Fatalf("%s: %d bytes of pixels for %v", f.label, len(samples), m.Rect.Size())
		}
		m.Pix = samples
		f.levels = []*image.NRGBA{m}
	}
}

func (b *batch) decodeWebP() {
	files, paths := b.matching("*.webp")
	run(b.t, "webpinfo", append([]string{"-quiet", "-diag"}, paths...)...)
	for _, f := range files {
		run(b.t, "dwebp", "-quiet", f.path, "-o", f.path+".decoded")
		f.levels = []*image.NRGBA{must(testart.Decode(must(os.ReadFile(f.path + ".decoded"))))}
	}
}

// decodeTextures decodes the blocks of all files of one format as a single texture.
func (b *batch) decodeTextures(files []*batchFile) {
	const blockBytes, columns = 16, 256
	textures := make([]texture, len(files))
	var blocks []byte
	for i, f := range files {
		textures[i] = readTexture(b.t, f.path)
		blocks = append(blocks, slices.Concat(textures[i].levels...)...)
	}
	for len(blocks)%(blockBytes*columns) != 0 {
		blocks = append(blocks, blocks[:blockBytes]...)
	}
	joined := textures[0]
	joined.width, joined.height = 4*columns, 4*len(blocks)/(blockBytes*columns)
	joined.levels = [][]byte{blocks}
	all, first := joined.decode(b.t, 0), 0
	for i, x := range textures {
		for level, codes := range x.levels {
			w, h := max(x.width>>level, 1), max(x.height>>level, 1)
			across, down := (w+3)/4, (h+3)/4
			if len(codes) != blockBytes*across*down {
				b.t.Fatalf("%s: level %d has %d bytes for %dx%d", files[i].label, level, len(codes), w, h)
			}
			files[i].levels = append(files[i].levels, paint(w, h, func(x, y int) color.NRGBA {
				n := first + y/4*across + x/4
				return all.NRGBAAt(n%columns*4+x%4, n/columns*4+y%4)
			}))
			first += across * down
		}
	}
}
