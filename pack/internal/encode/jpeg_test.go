package encode

import "testing"

func TestJPEGQuality(t *testing.T) {
	m := paint(64, 64, painters["smoke"])
	low, _, _ := JPEG(m, 20)
	high, _, _ := JPEG(m, 95)
	if len(low) == 0 || len(low) >= len(high) {
		t.Errorf("quality 20 takes %d bytes and 95 takes %d", len(low), len(high))
	}
}
