package decode

import (
	"strings"
	"testing"
)

func TestReadGivesNoMoreFramesThanSurveyCounts(t *testing.T) {
	first := append(fctl(0, 0, 1, 1, 10, keepPatch, 0), idat(pngRow(red))...)
	second := append(fctl(1, 0, 1, 1, 10, keepPatch, 0), fdat(2, pngRow(green))...)

	t.Run("an APNG that changes its count", func(t *testing.T) {
		_, err := read(&used, "a.png", pngFile(ihdr(1, 1), actl(1, 0), first, actl(2, 0), second))
		if want := "two counts of frames"; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	})
	t.Run("an APNG that repeats its count", func(t *testing.T) {
		mustRead(t, "a.png", pngFile(ihdr(1, 1), actl(2, 0), first, actl(2, 0), second)).want(t, []uint32{red}, []uint32{green})
	})
	t.Run("an APNG as a flattened picture", func(t *testing.T) {
		document := archive(t, kritaType, mergedImage, pngFile(ihdr(1, 1), actl(2, 0), first, second))
		mustRead(t, "a.kra", document).want(t, []uint32{red})
	})
}
