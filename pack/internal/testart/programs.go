package testart

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Run gives input to a program and returns its output. The arguments IN and OUT stand for the two
// files. The test needs the program.
func Run(t testing.TB, input []byte, program string, args ...string) []byte {
	t.Helper()
	need.Program(t, program)
	dir := t.TempDir()
	err := os.WriteFile(filepath.Join(dir, "IN"), input, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(program, args...)
	command.Dir = dir
	messages, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, messages)
	}
	output, err := os.ReadFile(filepath.Join(dir, "OUT"))
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// ToPNG returns the four-byte picture m as a PNG file.
func ToPNG(t testing.TB, m *raster.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	err := encoder.Encode(&file, &image.NRGBA{Pix: m.Pix, Stride: 4 * m.W, Rect: m.Bounds()})
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// FromPNG returns the pixels of a PNG file.
func FromPNG(t testing.TB, file []byte) *raster.Image {
	t.Helper()
	m, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return Draw(m.Bounds().Dx(), m.Bounds().Dy(), func(x, y int) [4]int {
		c := color.NRGBAModel.Convert(m.At(x, y)).(color.NRGBA)
		return [4]int{int(c.R), int(c.G), int(c.B), int(c.A)}
	})
}
