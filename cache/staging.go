package cache

import (
	"cmp"
	"errors"
	"fmt"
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
	err := c.write(path, data)
	for attempt := 1; attempt < writeAttempts && errors.Is(err, fs.ErrNotExist); attempt++ {
		err = cmp.Or(disk.MakeFolder(filepath.Join(c.dir, stagingFolder), c.home), disk.MakeFolder(filepath.Dir(path), c.home))
		if err == nil {
			err = c.write(path, data)
		}
	}
	// Windows refuses to replace a file that another process has just written and is reading.
	if err != nil && !present() {
		return fmt.Errorf("cannot write to the cache in %s: %w", c.dir, err)
	}
	return nil
}

func (c *Cache) write(path string, data []byte) error {
	staged := filepath.Join(c.dir, stagingFolder, fmt.Sprintf("%s.%016x%s", filepath.Base(path), rand.Uint64(), stagedSuffix))
	err := os.WriteFile(staged, data, 0o666)
	if err == nil {
		c.touch(staged) // the kernel's own stamps are too coarse to order against touched entries
		err = os.Rename(staged, path)
		if errors.Is(err, fs.ErrNotExist) && os.Mkdir(filepath.Dir(path), 0o777) == nil {
			err = os.Rename(staged, path)
		}
	}
	if err != nil {
		_ = os.Remove(staged)
		return err
	}
	c.written.Add(int64(len(data)))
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
