package cache

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
)

const (
	stagingFolder = "staging"
	stagedSuffix  = ".tmp"
	// writeAttempts outlasts the sweeps of processes that start at the same moment.
	writeAttempts = 8
)

// ensure writes an entry, unless it is present.
func (c *Cache) ensure(path string, data []byte, present func() bool) error {
	if present() {
		c.touch(path)
		return nil
	}
	err := c.insist(path, func(w io.Writer) (int64, error) {
		n, err := disk.Write(w, data)
		return int64(n), err
	})
	// Windows refuses to replace a file that another process has just written and is reading.
	if err != nil && !present() {
		return fmt.Errorf("cannot write to the cache in %s: %w", c.dir, err)
	}
	return nil
}

// filler writes the bytes of an entry, and returns how many they are.
type filler func(io.Writer) (int64, error)

// insist writes an entry, and tries again while a folder or the staged file is missing.
func (c *Cache) insist(path string, fill filler) error {
	err := c.write(path, fill)
	for attempt := 1; attempt < writeAttempts && errors.Is(err, fs.ErrNotExist); attempt++ {
		err = cmp.Or(disk.MakeFolder(filepath.Join(c.dir, stagingFolder), c.home), disk.MakeFolder(filepath.Dir(path), c.home))
		if err == nil {
			err = c.write(path, fill)
		}
	}
	return err
}

func (c *Cache) write(path string, fill filler) error {
	staged := filepath.Join(c.dir, stagingFolder, fmt.Sprintf("%s.%016x%s", filepath.Base(path), rand.Uint64(), stagedSuffix))
	f, err := os.Create(staged)
	if err != nil {
		return err
	}
	size, err := fill(f)
	err = cmp.Or(err, f.Close())
	if err == nil {
		c.touch(staged) // the kernel's own stamps are too coarse to order against touched entries
		err = os.Rename(staged, path)
		if errors.Is(err, fs.ErrNotExist) {
			_ = os.Mkdir(filepath.Dir(path), 0o777) // which another writer may just have done
			err = os.Rename(staged, path)
		}
	}
	if err != nil {
		_ = os.Remove(staged)
		return err
	}
	c.written.Add(size)
	return nil
}

// sweep removes every staged file. It need not know whose writer is dead: one that lives finds
// its file gone, and writes it again.
func (c *Cache) sweep() {
	dir := filepath.Join(c.dir, stagingFolder)
	files, _ := os.ReadDir(dir)
	for _, f := range files {
		rest, staged := strings.CutSuffix(f.Name(), stagedSuffix)
		if dot := strings.LastIndexByte(rest, '.'); staged && dot > 0 && isEntry(rest[:dot]) && isHex(rest[dot+1:], 16) && f.Type().IsRegular() {
			_ = os.Remove(filepath.Join(dir, f.Name()))
		}
	}
}
