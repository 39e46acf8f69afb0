package cache

import (
	"cmp"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Info describes what a cache holds.
type Info struct {
	Dir      string `json:"dir"`
	Entries  int    `json:"entries"` // blobs and links
	Bytes    int64  `json:"bytes"`
	MaxBytes int64  `json:"maxBytes"`
}

// Info counts the entries. A folder that does not exist is an empty cache.
func (c *Cache) Info() (Info, error) {
	info := Info{Dir: c.dir, MaxBytes: c.maxBytes}
	files, err := c.list()
	for _, f := range files {
		info.Entries++
		info.Bytes += f.size
	}
	return info, err
}

// Prune removes the least recently used entries until at most maxBytes remain. It removes no
// file that the cache could not have written itself.
func (c *Cache) Prune(maxBytes int64) (removed int, freed int64, err error) {
	return c.prune(maxBytes, maxBytes)
}

// Tidy keeps the cache within the limit given to Open. Call it after writing: it lists the
// folder only when the tally says that the limit may have been passed, or is itself out of date.
func (c *Cache) Tidy() error {
	limit := c.maxBytes
	if limit <= 0 {
		limit = math.MaxInt64
	}
	if total, ok := c.updateTally(); ok && total <= limit {
		return nil
	}
	// The slack spares a full cache from being listed again after the very next build.
	_, _, err := c.prune(limit, limit-limit/10)
	return err
}

// prune shrinks a cache that holds more than limit bytes to target bytes.
func (c *Cache) prune(limit, target int64) (removed int, freed int64, err error) {
	c.clearTally()
	files, err := c.list()
	var total int64
	for _, f := range files {
		total += f.size
	}
	if total <= limit {
		target = limit
	}
	slices.SortFunc(files, func(a, b file) int {
		return cmp.Or(a.used.Compare(b.used), cmp.Compare(a.path, b.path))
	})
	for _, f := range files {
		if total <= target && target > 0 {
			break
		}
		switch failure := os.Remove(f.path); {
		case failure == nil:
			removed++
			freed += f.size
		case !errors.Is(failure, fs.ErrNotExist):
			err = cmp.Or(err, failure)
			continue
		}
		total -= f.size
	}
	if total > 0 {
		c.recordCount(total)
	}
	return removed, freed, err
}

type file struct {
	path string
	size int64
	used time.Time
}

// list returns the cache's own files, and the first error that hid any. It follows no symlink
// inside the cache.
func (c *Cache) list() (files []file, err error) {
	note := func(failure error) {
		if !errors.Is(failure, fs.ErrNotExist) {
			err = cmp.Or(err, failure)
		}
	}
	shards, failure := os.ReadDir(c.dir)
	note(failure)
	for _, shard := range shards {
		if !shard.IsDir() || !isHex(shard.Name(), 2) {
			continue
		}
		dir := filepath.Join(c.dir, shard.Name())
		entries, failure := os.ReadDir(dir)
		note(failure)
		for _, entry := range entries {
			if !isEntry(entry.Name()) || entry.Name()[:2] != shard.Name() || !entry.Type().IsRegular() {
				continue
			}
			info, failure := entry.Info()
			if failure != nil {
				note(failure)
				continue
			}
			files = append(files, file{filepath.Join(dir, entry.Name()), info.Size(), info.ModTime()})
		}
	}
	return files, err
}
