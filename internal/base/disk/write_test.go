package disk

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestWriteLosesNothingBetweenPieces(t *testing.T) {
	for _, size := range []int{3*writeBytes + 1, writeBytes, writeBytes - 1, 0} {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		var file bytes.Buffer
		if n, err := Write(&file, data); n != size || err != nil || !bytes.Equal(file.Bytes(), data) {
			t.Errorf("of %d bytes %d were counted, and %d written: %v", size, n, file.Len(), err)
		}
	}
}
