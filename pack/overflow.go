package pack

import (
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

// Scratch is an empty temporary file, which Close discards. It is used from several goroutines.
type Scratch interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// overflowMemory is how many compressed bytes stay in memory before a scratch file is opened.
const overflowMemory = 8 << 20

// overflow keeps, lightly compressed, the pictures that the budget has no room for and that would
// cost too much to decode again. Without a scratch file that works, they stay in memory.
type overflow struct {
	open func() (Scratch, error) // nil once it has been tried

	mu       sync.Mutex
	pictures map[raster.Digest]compressed
	inMemory int64
	file     Scratch
	fileSize int64
}

// compressed is a picture whose pixels lie either in data or in the scratch file.
type compressed struct {
	header       raster.Image // without Pix
	data         []byte
	offset, size int64
}

var compressBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (o *overflow) has(d raster.Digest) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, found := o.pictures[d]
	return found
}

func (o *overflow) put(d raster.Digest, m *raster.Image) {
	if o.has(d) {
		return
	}
	buffer := compressBuffers.Get().(*[]byte)
	defer compressBuffers.Put(buffer)
	*buffer = s2.Encode((*buffer)[:cap(*buffer)], m.Pix)
	c := compressed{header: raster.Image{W: m.W, H: m.H}, size: int64(len(*buffer))}
	if m.Palette != nil {
		c.header.Palette = new(*m.Palette)
	}

	o.mu.Lock()
	defer o.mu.Unlock()
	c.offset = o.fileSize
	if o.inMemory+c.size <= overflowMemory || !o.write(*buffer) {
		c.data = slices.Clone(*buffer)
		o.inMemory += c.size
	}
	if o.pictures == nil {
		o.pictures = map[raster.Digest]compressed{}
	}
	o.pictures[d] = c
}

// write reports whether it could append data to the scratch file. The caller holds mu.
func (o *overflow) write(data []byte) bool {
	if o.open != nil {
		file, err := o.open()
		o.open = nil
		if err == nil {
			o.file = file
		}
	}
	if o.file == nil {
		return false
	}
	if _, err := o.file.WriteAt(data, o.fileSize); err != nil {
		return false
	}
	o.fileSize += int64(len(data))
	return true
}

// get returns nil for a picture that was never put, or that the scratch file did not keep intact.
func (o *overflow) get(d raster.Digest) *raster.Image {
	o.mu.Lock()
	c, found := o.pictures[d]
	file := o.file
	o.mu.Unlock()
	if !found {
		return nil
	}
	data := c.data
	if data == nil {
		data = make([]byte, c.size)
		if n, _ := file.ReadAt(data, c.offset); n < len(data) {
			return nil
		}
	}
	m := c.header
	m.Pix, _ = s2.Decode(nil, data)
	if m.Pix == nil || c.data == nil && m.Digest() != d {
		return nil
	}
	return &m
}

func (o *overflow) close() {
	if o.file != nil {
		_ = o.file.Close() // Nothing in it is needed any more.
	}
}
