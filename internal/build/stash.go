package build

import (
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

var errRaced = errors.New("it kept changing while it was being read; build again once it is saved")

// smallSource is the size below which finding a file costs more than reading and hashing it.
const smallSource = 4 << 10

// fewSources is the bytes of sources that a job keeps after their first use. More than that make way for their sprites.
const fewSources = 2 << 20

// saveBudget is what a save may hold of finished files beyond the budget. A large manifest, which stays in
// memory for games anyway, would otherwise go to the cache and be read back while they wait.
const saveBudget = 48 << 20

// stash is the pack.Store of one job: the bytes it has read and made, held in memory as far as
// the budget goes.
type stash struct {
	store  *store.Store
	budget *pack.Budget
	root   string
	// listed holds the sources as the scan found them. It is only read.
	listed graph.Files
	// earlier holds pages of the last build that no store need have. It is only read.
	earlier map[spec.Hash][]byte
	// raced says that a file changed between being hashed and being decoded.
	raced atomic.Bool

	mu                   sync.Mutex
	read, made           map[spec.Hash][]byte
	spilled              map[spec.Hash]cache.Receipt // what was made or fetched, and went straight to the cache
	large                map[spec.Hash]string        // the files of outputs that are too large for memory and the cache
	readBytes, madeBytes int64                       // taken from the budget
	spare                int64                       // what is left for outputs beyond the budget
}

func newStash(s *Session, root string) *stash {
	made := &stash{
		store: s.Store, budget: s.Builder.pixels, root: root,
		read: map[spec.Hash][]byte{}, made: map[spec.Hash][]byte{}, spilled: map[spec.Hash]cache.Receipt{}, large: map[spec.Hash]string{},
	}
	if s.IsSave {
		made.spare = saveBudget
	}
	return made
}

// admits charges the budget for a file, if that leaves so many thirds of it. The last of the room is for
// sprites and small files, which save the most time for their bytes.
func (s *stash) admits(file []byte, thirds int64) bool {
	if len(file) < smallSource {
		thirds = 0
	}
	return s.budget.Take(int64(len(file)), budgetBytes()*thirds/3)
}

func (s *stash) keepSource(h spec.Hash, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.read[h] == nil && s.admits(data, 2) {
		s.read[h] = data
		s.readBytes += int64(len(data))
	}
}

func (s *stash) Source(f *pack.File) ([]byte, error) {
	s.mu.Lock()
	data, ok := s.read[f.Hash]
	if ok && s.readBytes > fewSources {
		delete(s.read, f.Hash)
		s.readBytes -= int64(len(data))
		s.budget.Give(int64(len(data)))
	}
	s.mu.Unlock()
	if ok {
		return data, nil
	}
	file := disk.Absolute(s.root, f.Path)
	data, _, err := disk.Read(file, spec.MaxFileBytes)
	if err != nil && !disk.Missing(err) {
		return nil, errors.New(scan.Unreadable(err))
	}
	vouched := len(data) >= smallSource && s.untouched(f, file)
	if err != nil || !vouched && spec.Sum(data) != f.Hash {
		s.raced.Store(true)
		return nil, errRaced
	}
	return data, nil
}

// untouched reports whether a source still has the stamp that it had when it was hashed. Asked
// after reading, that also shows a write that came in between.
func (s *stash) untouched(f *pack.File, file string) bool {
	listed := s.listed.Get(f.Path)
	if listed == nil || listed.Hash != f.Hash {
		return false
	}
	now, err := disk.Stat(file)
	return err == nil && listed.Stamp.Vouches(now)
}

func (s *stash) Get(h spec.Hash) ([]byte, error) {
	s.mu.Lock()
	data, ok := s.made[h]
	receipt, spilled := s.spilled[h]
	s.mu.Unlock()
	if ok {
		return data, nil
	}
	if spilled {
		return s.store.Reread(h, receipt)
	}
	if data, ok := s.earlier[h]; ok {
		return data, nil
	}
	return s.store.Get(h)
}

// copy is Get for bytes that are only to be written to w.
func (s *stash) copy(w io.Writer, h spec.Hash) error {
	s.mu.Lock()
	data, ok := s.made[h]
	receipt := s.spilled[h]
	s.mu.Unlock()
	if !ok {
		data, ok = s.earlier[h]
	}
	if !ok {
		return s.store.Copy(w, h, receipt)
	}
	_, err := w.Write(data)
	return err
}

func (s *stash) Saved(h spec.Hash, receipt cache.Receipt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spilled[h] = receipt
}

func (s *stash) Put(h spec.Hash, data []byte) {
	allowed := s.admits(data, 1)
	if !allowed && !s.spares(len(data)) && s.store.Save(h, data) {
		s.Saved(h, cache.ReceiptOf(data))
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.made[h] = data
	if allowed {
		s.madeBytes += int64(len(data))
	}
}

// spares reports whether so many bytes may be held beyond the budget, and counts them.
func (s *stash) spares(bytes int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	fits := int64(bytes) <= s.spare
	if fits {
		s.spare -= int64(bytes)
	}
	return fits
}

// putLarge takes over a temporary file.
func (s *stash) putLarge(h spec.Hash, file string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if twin, ok := s.large[h]; ok {
		_ = os.Remove(twin)
	}
	s.large[h] = file
}

// lacks reports whether some bytes are lost. It holds on to those that it finds, since another process
// may evict them from a shared cache.
func (s *stash) lacks(h spec.Hash) bool {
	data, err := s.Get(h)
	if err == nil {
		s.Put(h, data)
	}
	return err != nil
}

// pagesOf returns the bytes of the pages of some views.
func (s *stash) pagesOf(views []pack.View) (map[spec.Hash][]byte, error) {
	pages := map[spec.Hash][]byte{}
	for _, view := range views {
		for _, page := range view.Pages {
			if pages[page.Hash] != nil {
				continue
			}
			data, err := s.Get(page.Hash)
			if err != nil {
				return nil, err
			}
			pages[page.Hash] = data
		}
	}
	return pages, nil
}

// remember hands what was made over to the store's memory.
func (s *stash) remember() {
	for h, data := range s.made {
		s.store.Remember(h, data)
	}
}

func (s *stash) release() {
	s.budget.Give(s.readBytes + s.madeBytes)
	s.read, s.made = nil, nil
	for _, file := range s.large {
		_ = os.Remove(file)
	}
}
