package wire

import (
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/base/paged"
)

func TestAPagedListReadsBackWholeOrNotAtAll(t *testing.T) {
	codeOf := func(l *paged.List[int]) func(*Codec) {
		return func(c *Codec) { Paged(c, l, func(n *int, c *Codec) { Int(c, n) }) }
	}
	for _, length := range []int{0, 1, paged.PageSize, 2*paged.PageSize + 1} {
		items := make([]int, length)
		for i := range items {
			items[i] = (i - 70) * i
		}
		data := Encode(codeOf(new(paged.Of(items))))
		var read paged.List[int]
		if err := Decode(data, codeOf(&read)); err != nil || !slices.Equal(read.Slice(), items) {
			t.Errorf("%d items read back as %v, %v", length, read.Slice(), err)
		}
		for end := range data {
			if Decode(data[:end], codeOf(&read)) == nil {
				t.Fatalf("%d items were read from %d of their %d bytes", length, end, len(data))
			}
		}
	}
}
