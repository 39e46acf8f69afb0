// Package cache keeps bytes by their content hash, on disk and on a server that a team shares.
//
// It holds two kinds of entry. A blob is bytes, named by their hash. A link says which blob a
// piece of work produced. Either may vanish or be damaged at any moment, so both are checked
// whenever they are read, and a link may outlive its blob.
//
// This package is not part of packrat's Go API, and makes no promise of compatibility.
package cache

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

var (
	// ErrMissing means that the cache has no such entry.
	ErrMissing = errors.New("not in the cache")
	// ErrDamaged means that an entry failed its check and was removed.
	ErrDamaged = errors.New("damaged cache entry")
)

// maxBlobBytes is above the size of the largest page, so a longer file is not worth reading.
const maxBlobBytes = 1<<31 - 1

// Cache is a folder of entries. Any number of goroutines, processes and projects may use one
// folder at once without locks: an entry appears by a rename, whole or not at all. Nothing is
// synced, because an entry cut short by a power failure fails its check like any other damage.
type Cache struct {
	dir      string
	home     string // a folder that is never made, or ""
	maxBytes int64
	now      func() time.Time
	written  atomic.Int64 // bytes not yet in the tally
}

// Open returns the cache in dir, which is made when first written to. Tidy keeps it within
// maxBytes; zero or less means no limit. Whatever killed writers left behind is removed.
// If the cache lies within home, a project's folder, and that is moved or deleted, writes fail and
// do not make it again.
func Open(home, dir string, maxBytes int64) *Cache {
	c := &Cache{dir: dir, home: home, maxBytes: maxBytes, now: time.Now}
	c.sweep()
	return c
}

// Get returns the bytes whose hash is h.
func (c *Cache) Get(h spec.Hash) ([]byte, error) { return c.GetKnown(h, Receipt{}) }

// GetKnown is Get for a caller that may have a receipt.
func (c *Cache) GetKnown(h spec.Hash, known Receipt) ([]byte, error) {
	path := c.path(blobName(h))
	data, err := readFile(path, maxBlobBytes)
	if err == nil && !known.fits(data, h) {
		err = ErrDamaged
	}
	if err := c.noteRead(path, err); err != nil {
		return nil, err
	}
	return data, nil
}

// Put stores data, whose hash the caller vouches is h.
func (c *Cache) Put(h spec.Hash, data []byte) error {
	path := c.path(blobName(h))
	return c.ensure(path, data, func() bool { return hasSize(path, int64(len(data))) })
}

// Has reports whether a blob of the right size is there, without checking its bytes, and counts
// that as a use.
func (c *Cache) Has(h spec.Hash, size int64) bool {
	path := c.path(blobName(h))
	present := hasSize(path, size)
	if present {
		c.touch(path)
	}
	return present
}

func hasSize(path string, size int64) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() == size
}

// Lookup returns the hash of the blob that the work named k produced.
func (c *Cache) Lookup(k spec.Key) (spec.Hash, error) {
	path := c.path(linkName(k))
	var h spec.Hash
	data, err := readFile(path, linkBytes)
	if err == nil {
		h, err = decodeLink(k, data)
	}
	return h, c.noteRead(path, err)
}

// Link records that the work named k produced the blob h, replacing any earlier answer.
func (c *Cache) Link(k spec.Key, h spec.Hash) error {
	path, data := c.path(linkName(k)), encodeLink(k, h)
	return c.ensure(path, data, func() bool {
		old, err := readFile(path, linkBytes)
		return err == nil && bytes.Equal(old, data)
	})
}

func (c *Cache) path(name string) string { return filepath.Join(c.dir, name[:2], name) }

// noteRead marks a good entry as used and removes a damaged one.
func (c *Cache) noteRead(path string, err error) error {
	switch {
	case err == nil:
		c.touch(path)
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return ErrMissing
	case errors.Is(err, ErrDamaged):
		_ = os.Remove(path) // if it stays, it fails its check again
		return fmt.Errorf("%s: %w", path, err)
	}
	return err
}

// touch records a use in the modification time, which survives archiving where the access time
// does not. A read-only cache still serves reads.
func (c *Cache) touch(path string) { _ = os.Chtimes(path, time.Time{}, c.now()) }

// openFile opens a regular file of at most limit bytes. Anything else is ErrDamaged.
func openFile(path string, limit int64) (f *os.File, size int64, err error) {
	// Asking first keeps a named pipe from blocking the open.
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return nil, 0, ErrDamaged
	}
	f, err = os.Open(path)
	return f, info.Size(), err
}

// readFile reads what openFile opens.
func readFile(path string, limit int64) ([]byte, error) {
	f, size, err := openFile(path, limit)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data := make([]byte, size)
	_, err = io.ReadFull(f, data)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrDamaged
	}
	return data, err
}
