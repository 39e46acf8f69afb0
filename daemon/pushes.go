package daemon

import (
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// maxPushed is the most bytes of patches that go along with one message.
const maxPushed = 128 << 10

// pushesFor returns the binary messages that spare a client from fetching the patches of a message:
// each a URL, a line feed and the PNG. There are none if they would be large.
func (r *recentBlobs) pushesFor(message any) (pushes [][]byte) {
	update, isUpdate := message.(spec.Update)
	if !isUpdate {
		return nil
	}
	patches := slices.Clone(update.Patches)
	for _, variant := range update.Variants {
		patches = append(patches, variant.Patches...)
	}
	size := 0
	for _, patch := range patches {
		hash := hashInName(path.Base(patch.URL))
		size += len(r.blobs[hash].data)
		if size > maxPushed {
			return nil
		}
		pushes = append(pushes, slices.Concat([]byte(patch.URL+"\n"), r.blobs[hash].data))
	}
	return pushes
}

// hashInName returns the hash that a blob's file name holds, or one that no blob has.
func hashInName(name string) spec.Hash {
	hash, _ := spec.ParseHash(strings.TrimSuffix(name, path.Ext(name)))
	return hash
}
