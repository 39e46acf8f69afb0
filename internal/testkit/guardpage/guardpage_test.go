package guardpage

import (
	"testing"
	"unsafe"
)

func TestTheByteBesideABufferFaults(t *testing.T) {
	Run(t, func(t *testing.T, side Side) {
		for _, size := range []int{1, 33, 4096, 70000} {
			buffer := Copy(side, make([]byte, size))
			buffer[0], buffer[size-1] = 1, 1
			offset := -1
			if side.atEnd {
				offset = size
			}
			outside := (*byte)(unsafe.Add(unsafe.Pointer(&buffer[0]), offset))
			if Catch(func() { buffer[0] = *outside }) == "" {
				t.Errorf("reading byte %d of %d went unnoticed", offset, size)
			}
			if Catch(func() { *outside = 1 }) == "" {
				t.Errorf("writing byte %d of %d went unnoticed", offset, size)
			}
		}
	})
}
