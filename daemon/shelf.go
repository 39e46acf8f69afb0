package daemon

import "github.com/packrat-build/packrat/internal/spec"

const (
	// keptRevisions is how many revisions of an atlas a slow client can still fetch.
	keptRevisions = 32
	// shelfBytes is the size past which an atlas keeps only its last two revisions. It counts
	// the blobs that come with their bytes.
	shelfBytes = 32 << 20
)

// shelf is the blobs of recent revisions. Nothing else is served, whatever else a cache holds.
type shelf struct {
	blobs     map[spec.Hash]shelved
	revisions []revision // oldest first
	bytes     int
	release   func(spec.Hash)
}

type shelved struct {
	data  []byte // nil for one that the pipeline keeps
	users int
}

type revision struct {
	atlas  string
	hashes []spec.Hash
}

func newShelf(release func(spec.Hash)) shelf {
	return shelf{blobs: map[spec.Hash]shelved{}, release: release}
}

func (s *shelf) add(atlas string, blobs map[spec.Hash][]byte) {
	r := revision{atlas: atlas}
	for hash, data := range blobs {
		b := s.blobs[hash]
		if b.users++; b.data == nil {
			b.data, s.bytes = data, s.bytes+len(data)
		}
		s.blobs[hash], r.hashes = b, append(r.hashes, hash)
	}
	s.revisions = append(s.revisions, r)

	counts := map[string]int{}
	for _, r := range s.revisions {
		counts[r.atlas]++
	}
	s.drop(func(r revision) bool {
		// The revision before the current one stays too: a client may be fetching it right now.
		if n := counts[r.atlas]; n <= 2 || n <= keptRevisions && s.bytes <= shelfBytes {
			return false
		}
		counts[r.atlas]--
		return true
	})
}

func (s *shelf) remove(atlas string) { s.drop(func(r revision) bool { return r.atlas == atlas }) }

// drop offers each revision, oldest first, to unwanted.
func (s *shelf) drop(unwanted func(revision) bool) {
	kept := s.revisions[:0]
	for _, r := range s.revisions {
		if !unwanted(r) {
			kept = append(kept, r)
			continue
		}
		for _, hash := range r.hashes {
			b := s.blobs[hash]
			if b.users--; b.users > 0 {
				s.blobs[hash] = b
				continue
			}
			delete(s.blobs, hash)
			s.bytes -= len(b.data)
			s.release(hash)
		}
	}
	clear(s.revisions[len(kept):])
	s.revisions = kept
}
