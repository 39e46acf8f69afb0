// Package cache keeps bytes by their content hash, on disk and on a server that a team shares.
//
// It holds two kinds of entry. A blob is bytes, named by their hash. A link says which blob a
// piece of work produced. Either may vanish or be damaged at any moment, so both are checked
// whenever they are read, and a link may outlive its blob.
package cache

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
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
	maxBytes int64
	now      func() time.Time
	written  atomic.Int64 // bytes not yet in the tally
}

// Open returns the cache in dir, which is made when first written to. Tidy keeps it within
// maxBytes; zero or less means no limit.
func Open(dir string, maxBytes int64) *Cache {
	return &Cache{dir: dir, maxBytes: maxBytes, now: time.Now}
}

// Get returns the bytes whose hash is h.
func (c *Cache) Get(h spec.Hash) ([]byte, error) {
	path := c.path(blobName(h))
	data, err := readFile(path, maxBlobBytes)
	if err == nil && spec.Sum(data) != h {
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
	present := func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Mode().IsRegular() && info.Size() == int64(len(data))
	}
	if present() {
		c.touch(path)
		return nil
	}
	// Windows refuses to replace a file that another process has just written and is reading.
	if err := c.write(path, data); err != nil && !present() {
		return err
	}
	return nil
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
	present := func() bool {
		old, err := readFile(path, linkBytes)
		return err == nil && bytes.Equal(old, data)
	}
	if present() {
		c.touch(path)
		return nil
	}
	if err := c.write(path, data); err != nil && !present() {
		return err
	}
	return nil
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

func (c *Cache) write(path string, data []byte) error {
	temp := fmt.Sprintf("%s.%016x%s", path, rand.Uint64(), tempSuffix)
	err := os.WriteFile(temp, data, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			err = os.WriteFile(temp, data, 0o666)
		}
	}
	if err == nil {
		c.touch(temp) // the kernel's own stamps are too coarse to order against touched entries
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
		return fmt.Errorf("cannot write to the cache in %s: %w", c.dir, err)
	}
	c.written.Add(int64(len(data)))
	return nil
}

// readFile reads a regular file of at most limit bytes. Anything else is ErrDamaged.
func readFile(path string, limit int64) ([]byte, error) {
	// Asking first keeps a named pipe from blocking the open.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return nil, ErrDamaged
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrDamaged
	}
	return data, err
}
