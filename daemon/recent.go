package daemon

import (
	"maps"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

const (
	// keptRevisions is how many revisions of a target a slow client can still fetch.
	keptRevisions = 32
	// recentBytes is the size past which a target keeps only its last two revisions. It counts
	// the blobs that come with their bytes.
	recentBytes = 32 << 20
)

// recentBlobs is the blobs of recent revisions. Nothing else is served, whatever else a cache holds.
type recentBlobs struct {
	blobs     map[spec.Hash]recentBlob
	revisions map[string][][]spec.Hash // by target, oldest first
	bytes     int
	release   func(spec.Hash)
}

type recentBlob struct {
	data  []byte // nil for one that the store has
	users int
}

func newRecentBlobs(release func(spec.Hash)) recentBlobs {
	return recentBlobs{blobs: map[spec.Hash]recentBlob{}, revisions: map[string][][]spec.Hash{}, release: release}
}

// add notes a target's newest revision.
func (r *recentBlobs) add(id string, blobs map[spec.Hash][]byte) {
	for hash, data := range blobs {
		b := r.blobs[hash]
		b.users++
		if b.data == nil {
			b.data = data
			r.bytes += len(data)
		}
		r.blobs[hash] = b
	}
	r.revisions[id] = append(r.revisions[id], slices.Collect(maps.Keys(blobs)))
	r.trim(id, keptRevisions)
	if r.bytes <= recentBytes {
		return
	}
	// The revision before the current one always stays: a client may be fetching it right now.
	for other := range r.revisions {
		for len(r.revisions[other]) > 2 && r.bytes > recentBytes {
			r.trim(other, len(r.revisions[other])-1)
		}
	}
}

func (r *recentBlobs) remove(id string) {
	r.trim(id, 0)
	delete(r.revisions, id)
}

// trim drops a target's oldest revisions until so many are left.
func (r *recentBlobs) trim(id string, keep int) {
	excess := max(0, len(r.revisions[id])-keep)
	for _, hash := range slices.Concat(r.revisions[id][:excess]...) {
		b := r.blobs[hash]
		b.users--
		if b.users > 0 {
			r.blobs[hash] = b
			continue
		}
		delete(r.blobs, hash)
		r.bytes -= len(b.data)
		r.release(hash)
	}
	r.revisions[id] = slices.Delete(r.revisions[id], 0, excess)
}
