package cache

import (
	"os"

	"github.com/packrat-build/packrat/internal/spec"
)

// Has reports whether a blob of the right size is there, without checking its bytes, and counts
// that as a use.
func (c *Cache) Has(h spec.Hash, size int64) bool {
	path := c.path(blobName(h))
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != size {
		return false
	}
	c.touch(path)
	return true
}
