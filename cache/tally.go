package cache

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// The tally is an estimate of the cache's size that every process appends to: a line "BYTES" for
// what it wrote, or "BYTES UNIXTIME" for what it found by listing the folder. It only decides
// when to list, so failing to keep it is never an error. Overlapping counts err on the high side.
const (
	tallyName     = "packrat-cache.tally"
	maxTallyBytes = 64 << 10
	// recountAfter bounds how long the writes of a process that died before Tidy go unnoticed.
	recountAfter = 24 * time.Hour
)

func (c *Cache) tallyPath() string { return filepath.Join(c.dir, tallyName) }

// updateTally adds this process's writes and returns the total, if it can be trusted.
func (c *Cache) updateTally() (int64, bool) {
	if n := c.written.Swap(0); n > 0 {
		c.appendTally(fmt.Sprintf("%d\n", n))
	}
	data, err := readFile(c.tallyPath(), maxTallyBytes)
	if err != nil {
		return 0, false
	}
	total, counted, ok := parseTally(string(data))
	return total, ok && c.now().Sub(counted).Abs() < recountAfter
}

// clearTally comes before a listing, so that what others write meanwhile is not forgotten.
func (c *Cache) clearTally() {
	c.written.Store(0)
	_ = os.Remove(c.tallyPath())
}

func (c *Cache) recordCount(total int64) {
	c.appendTally(fmt.Sprintf("%d %d\n", total, c.now().Unix()))
}

func (c *Cache) appendTally(line string) {
	path := c.tallyPath()
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return
	}
	if f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err == nil {
		_, _ = f.WriteString(line)
		_ = f.Close()
	}
}

// parseTally returns the sum of the lines and the time of the last listing, which there must be.
func parseTally(text string) (total int64, counted time.Time, ok bool) {
	for line := range strings.Lines(text) {
		line, whole := strings.CutSuffix(line, "\n")
		size, when, listed := strings.Cut(line, " ")
		n, err := strconv.ParseInt(size, 10, 64)
		if !whole || err != nil || n < 0 || n > math.MaxInt64-total {
			return 0, time.Time{}, false
		}
		total += n
		if listed {
			seconds, err := strconv.ParseInt(when, 10, 64)
			if err != nil {
				return 0, time.Time{}, false
			}
			counted, ok = time.Unix(seconds, 0), true
		}
	}
	return total, counted, ok
}
