package daemon

import (
	"maps"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

const (
	// keptRevisions is how many revisions of a target a slow client can still fetch.
	keptRevisions = 32
	// historyBytes is how much memory the blobs of superseded revisions may take, in all. Past it, a
	// target keeps only its last two revisions.
	historyBytes = 24 << 20
)

// blobMemory holds the bytes of the blobs that come without them.
type blobMemory interface {
	// Held returns how much memory a blob takes.
	Held(spec.Hash) int
	Forget(spec.Hash)
}

// recentBlobs is the blobs of recent revisions. Nothing else is served, whatever else a cache holds.
type recentBlobs struct {
	blobs     map[spec.Hash]recentBlob
	revisions map[string][]revisionBlobs // by target, oldest first
	history   int                        // the sum of the revisions' own bytes
	memory    blobMemory
}

type recentBlob struct {
	data  []byte // nil for one that the store has
	users int
}

type revisionBlobs struct {
	hashes []spec.Hash
	own    int // the bytes of those that the next revision does not name
}

func newRecentBlobs(memory blobMemory) recentBlobs {
	return recentBlobs{blobs: map[spec.Hash]recentBlob{}, revisions: map[string][]revisionBlobs{}, memory: memory}
}

// add notes a target's newest revision.
func (r *recentBlobs) add(id string, blobs map[spec.Hash][]byte) {
	for hash, data := range blobs {
		r.use(hash, data)
	}
	if count := len(r.revisions[id]); count > 0 {
		r.supersede(&r.revisions[id][count-1], blobs)
	}
	r.revisions[id] = append(r.revisions[id], revisionBlobs{hashes: slices.Collect(maps.Keys(blobs))})
	r.trim(id, keptRevisions)
	if r.history <= historyBytes {
		return
	}
	// The revision before the current one always stays: a client may be fetching it right now.
	for other := range r.revisions {
		for len(r.revisions[other]) > 2 && r.history > historyBytes {
			r.trim(other, len(r.revisions[other])-1)
		}
	}
}

// attach adds a blob to a target's newest revision.
func (r *recentBlobs) attach(id string, hash spec.Hash, data []byte) {
	if revisions := r.revisions[id]; len(revisions) > 0 {
		newest := &revisions[len(revisions)-1]
		newest.hashes = append(newest.hashes, hash)
		r.use(hash, data)
	}
}

func (r *recentBlobs) use(hash spec.Hash, data []byte) {
	b := r.blobs[hash]
	b.users++
	if b.data == nil {
		b.data = data
	}
	r.blobs[hash] = b
}

// supersede counts the bytes of a revision that its successor does without.
func (r *recentBlobs) supersede(old *revisionBlobs, successor map[spec.Hash][]byte) {
	for _, hash := range old.hashes {
		if _, stays := successor[hash]; !stays {
			old.own += max(len(r.blobs[hash].data), r.memory.Held(hash))
		}
	}
	r.history += old.own
}

func (r *recentBlobs) remove(id string) {
	r.trim(id, 0)
	delete(r.revisions, id)
}

// trim drops a target's oldest revisions until so many are left.
func (r *recentBlobs) trim(id string, keep int) {
	excess := max(0, len(r.revisions[id])-keep)
	for _, old := range r.revisions[id][:excess] {
		r.history -= old.own
		for _, hash := range old.hashes {
			r.release(hash)
		}
	}
	r.revisions[id] = slices.Delete(r.revisions[id], 0, excess)
}

func (r *recentBlobs) release(hash spec.Hash) {
	b := r.blobs[hash]
	b.users--
	if b.users > 0 {
		r.blobs[hash] = b
		return
	}
	delete(r.blobs, hash)
	r.memory.Forget(hash)
}
