package encode

import (
	"bytes"
	"image/jpeg"
	"testing"
)

func TestJPEGLiesOverBlack(t *testing.T) {
	for alpha, want := range map[uint32][3]int{0: {0, 0, 0}, 128: {100, 50, 25}, 255: {200, 100, 50}} {
		for _, premultiplied := range []bool{false, true} {
			m := paint(17, 9, func(_, _ int) uint32 { return alpha<<24 | 0x3264c8 })
			if premultiplied {
				m.Premultiply()
			}
			file, _, err := JPEG(m, 95, premultiplied)
			if err != nil {
				t.Fatal(err)
			}
			decoded, err := jpeg.Decode(bytes.NewReader(file))
			if err != nil {
				t.Fatal(err)
			}
			got := fromImage(decoded).Pix[4*(17*9-1):]
			for c, v := range want {
				if d := int(got[c]) - v; d < -2 || d > 2 {
					t.Errorf("alpha %d, premultiplied %v, gives %v, want about %v", alpha, premultiplied, got, want)
				}
			}
		}
	}
}

func TestJPEGQuality(t *testing.T) {
	m := paint(64, 64, painters["smoke"])
	low, _, _ := JPEG(m, 20, false)
	high, _, _ := JPEG(m, 95, false)
	if len(low) == 0 || len(low) >= len(high) {
		t.Errorf("quality 20 takes %d bytes and 95 takes %d", len(low), len(high))
	}
}
