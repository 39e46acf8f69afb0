package aseprite

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
)

func sharedFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(need.Shared(t, "conformance", "aseprite", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestReferencePictures(t *testing.T) {
	rows := strings.Split(strings.TrimSpace(string(sharedFile(t, "expected.tsv"))), "\n")[1:]
	if len(rows) < 39 {
		t.Fatalf("only %d reference pictures", len(rows))
	}
	for _, row := range rows {
		fields := strings.Fields(row)
		t.Run(fields[2], func(t *testing.T) {
			frame, err := strconv.Atoi(fields[1])
			if err != nil {
				t.Fatal(err)
			}
			want, err := png.Decode(bytes.NewReader(sharedFile(t, fields[2])))
			if err != nil {
				t.Fatal(err)
			}
			got := mustRender(t, sharedFile(t, fields[0]))[frame]
			w, h := want.Bounds().Dx(), want.Bounds().Dy()
			if len(got) != w*h {
				t.Fatalf("%d pixels, want %dx%d", len(got), w, h)
			}
			wrong := 0
			for i, p := range got {
				c := color.NRGBAModel.Convert(want.At(i%w, i/w)).(color.NRGBA)
				if p != (pixel{c.R, c.G, c.B, c.A}) && p[3]|c.A != 0 {
					if wrong++; wrong == 1 {
						t.Errorf("pixel (%d, %d) is %v, want %v", i%w, i/w, p, c)
					}
				}
			}
			if wrong > 1 {
				t.Errorf("%d pixels differ", wrong)
			}
		})
	}
}

func TestFilesWithoutReferencePictures(t *testing.T) {
	for name, want := range map[string]int{"palette": 1, "rawcel": 1, "slice": 1, "slice_advanced": 4, "user_data": 8} {
		if got := len(mustRender(t, sharedFile(t, name+".aseprite"))); got != want {
			t.Errorf("%s has %d frames, want %d", name, got, want)
		}
	}
}
