package cache

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
)

// Receipt describes a blob that has just been seen to have its hash. With it, the blob is checked again in
// a tenth of the time. The zero value says nothing.
type Receipt struct {
	Size int64
	crc  uint32
}

// ReceiptOf returns the receipt for some bytes whose hash is known.
func ReceiptOf(data []byte) Receipt { return Receipt{int64(len(data)), crc32.ChecksumIEEE(data)} }

// fits reports whether data is the blob h, of which r may be the receipt.
func (r Receipt) fits(data []byte, h spec.Hash) bool {
	if r == (Receipt{}) {
		return spec.Sum(data) == h
	}
	return ReceiptOf(data) == r
}

// Copy writes the blob h to w in little memory. It finds damage only at the end, so w is good for nothing
// after an error. writeErr is w's own.
func (c *Cache) Copy(w io.Writer, h spec.Hash, known Receipt) (err, writeErr error) {
	path := c.path(blobName(h))
	f, _, err := openFile(path, maxBlobBytes)
	if err != nil {
		return c.noteRead(path, err), nil
	}
	_, err, writeErr = pour(w, f, h, known)
	_ = f.Close() // before it is removed, for Windows
	if writeErr != nil {
		return nil, writeErr
	}
	return c.noteRead(path, err), nil
}

var errSpent = errors.New("the download was lost before it was stored")

// Download is Get straight into a cache, in little memory. An error is the cache's, and no fault of the server.
func (r *Remote) Download(ctx context.Context, h spec.Hash, limit int64, to *Cache) (got Receipt, ok bool, cacheErr error) {
	ok = r.fetch(ctx, blobName(h), min(limit, maxBlobBytes), func(body io.Reader, _ int64) (err error) {
		isSpent := false
		cacheErr = to.insist(to.path(blobName(h)), func(w io.Writer) (_ int64, writeErr error) {
			if isSpent {
				return 0, errSpent
			}
			isSpent = true
			got, err, writeErr = pour(w, body, h, Receipt{})
			return got.Size, cmp.Or(err, writeErr)
		})
		if err != nil {
			cacheErr = nil
		}
		return err
	})
	return got, ok && cacheErr == nil, cacheErr
}

// bufferBytes is as much as disk.Write hands to the system at once.
const bufferBytes = 64 << 10

var buffers = sync.Pool{New: func() any { return new([bufferBytes]byte) }}

// pour copies all of r to w. err is r's, or ErrDamaged if that was not the blob h.
func pour(w io.Writer, r io.Reader, h spec.Hash, known Receipt) (got Receipt, err, writeErr error) {
	buffer := buffers.Get().(*[bufferBytes]byte)
	defer buffers.Put(buffer)
	var sum hash.Hash
	if known == (Receipt{}) {
		sum = sha256.New()
	}
	for err == nil {
		var n int
		n, err = r.Read(buffer[:])
		got = Receipt{got.Size + int64(n), crc32.Update(got.crc, crc32.IEEETable, buffer[:n])}
		if sum != nil {
			sum.Write(buffer[:n])
		}
		if n == 0 {
			continue
		}
		if _, writeErr = w.Write(buffer[:n]); writeErr != nil {
			return got, nil, writeErr
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return got, err, nil
	case sum == nil && got != known, sum != nil && spec.Hash(sum.Sum(nil)) != h:
		return got, ErrDamaged, nil
	}
	return got, nil, nil
}
