package wire

import (
	"encoding/binary"
	"reflect"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/base/parallel"
)

// Paged codes a list that may be very long. Each of its pages begins with its length in bytes, so
// they are read on all cores. An item must take at least a sixteenth of its size in memory.
func Paged[T any](c *Codec, l *paged.List[T], item func(*T, *Codec)) {
	n := c.length(l.Len())
	if c.reading {
		*l = paged.Of(readPages(c, n, item))
		return
	}
	for page := range l.PageCount() {
		start := len(c.buf)
		c.buf = binary.LittleEndian.AppendUint64(c.buf, 0)
		for items, i := l.Page(page), 0; i < len(items); i++ {
			item(&items[i], c)
		}
		size := len(c.buf) - start
		binary.LittleEndian.PutUint64(c.buf[start:], uint64(size-8))
		if page == 0 { // so that the rest is not copied again and again
			c.reserve(min(size, 256*paged.PageSize) * (l.PageCount() - 1) * 2)
		}
	}
}

func readPages[T any](c *Codec, n int, item func(*T, *Codec)) []T {
	if n*int(reflect.TypeFor[T]().Size()) > growth*len(c.buf) {
		c.fail()
		return nil
	}
	pages := make([][]byte, (n+paged.PageSize-1)/paged.PageSize)
	for i := range pages {
		var length [8]byte
		c.Fixed(length[:])
		size := binary.LittleEndian.Uint64(length[:])
		if c.failed || size > uint64(len(c.buf)) {
			c.fail()
			return nil
		}
		pages[i], c.buf = c.buf[:size], c.buf[size:]
	}
	items := make([]T, n)
	var failed atomic.Bool
	parallel.For(len(pages), func(page int) {
		err := Decode(pages[page], func(c *Codec) {
			for i := page * paged.PageSize; i < min(n, (page+1)*paged.PageSize) && !c.failed; i++ {
				item(&items[i], c)
			}
		})
		failed.CompareAndSwap(false, err != nil)
	})
	if failed.Load() {
		c.fail()
		return nil
	}
	return items
}
