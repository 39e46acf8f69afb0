package projects

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"path/filepath"
	"sort"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// The figures are those of AssetPack 1.7.0 with its defaults, for the five atlases at scale 1.
func TestLossyPagesAreFarSmallerThanAssetPacksAtItsFidelity(t *testing.T) {
	for _, peer := range []struct {
		encoding, compression string
		bytes, psnr           float64
	}{{"png8", "fast", 92_104, 40.49}, {"webp-lossy", "fast", 92_650, 38.56}} {
		t.Run(peer.encoding, func(t *testing.T) {
			p, visible := potionsAtlases(t)
			build := func(quality int) (size, psnr float64) {
				const config = "[[atlas]]\neach = 'art/*'\nrotate = true\nimage = %q\ncompression = %q\nquality = %d\n"
				p.Configure(fmt.Sprintf(config, peer.encoding, peer.compression, quality))
				var noise, pixels float64
				for name, report := range p.Build() {
					made := report.Encodings[0]
					size, pixels = size+float64(made.Bytes), pixels+visible[name]
					if made.PSNR != nil {
						noise += visible[name] * math.Pow(10, -*made.PSNR/10)
					}
				}
				return size, -10 * math.Log10(noise/pixels)
			}
			quality := 1 + sort.Search(99, func(i int) bool {
				_, psnr := build(1 + i)
				return psnr >= peer.psnr
			})
			size, psnr := build(quality)
			t.Logf("quality %d gives %.0f bytes at %.2f dB", quality, size, psnr)
			if psnr < peer.psnr || size > 0.7*peer.bytes {
				t.Errorf("want at most 70%% of %.0f bytes, at %.2f dB or more", peer.bytes, peer.psnr)
			}
		})
	}
}

// potionsAtlases returns a project with the game's sprites, and the number of visible pixels in each atlas.
func potionsAtlases(t *testing.T) (*testproject.Project, map[string]float64) {
	t.Helper()
	folders, _ := filepath.Glob(filepath.Join(need.Shared(t, "projects", "puzzling-potions"), "raw-assets/*/*{tps}"))
	if len(folders) != 5 {
		t.Fatalf("%d folders of sprites, want 5", len(folders))
	}
	art, visible := testart.Tree{}, map[string]float64{}
	for _, folder := range folders {
		name := strings.TrimSuffix(filepath.Base(folder), "{tps}")
		for file, data := range testart.ReadTree(t, folder) {
			art["art/"+name+"/"+file] = data
			visible[name] += visiblePixels(t, data)
		}
	}
	return testproject.New(t, t.TempDir(), "", art), visible
}

func visiblePixels(t *testing.T, data []byte) (count float64) {
	t.Helper()
	m, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	for y := range m.Bounds().Dy() {
		for x := range m.Bounds().Dx() {
			if _, _, _, alpha := m.At(x, y).RGBA(); alpha > 0 {
				count++
			}
		}
	}
	return count
}
