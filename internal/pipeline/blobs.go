package pipeline

import (
	"container/list"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// errLost says that bytes which were once made are nowhere to be found.
var errLost = errors.New("a finished file vanished from the cache before it could be published; build again")

// blobs finds bytes by their hash: in memory, in an output folder or in the cache. Whatever
// comes from a disk is checked. It is safe for concurrent use.
type blobs struct {
	trouble func(error)
	cache   atomic.Pointer[cache.Cache]
	wrote   atomic.Bool // to the cache, since it was last tidied
	// suspect says that damage was seen, so a blob's presence no longer vouches for its bytes.
	suspect atomic.Bool

	mu           sync.Mutex
	budget, size int64
	recent       list.List // of held, most recently used first
	held         map[spec.Hash]*list.Element
	outputs      map[string]map[spec.Hash]file // by atlas
}

type held struct {
	hash spec.Hash
	data []byte
}

type file struct {
	path string
	size int64
}

func newBlobs(trouble func(error)) *blobs {
	return &blobs{trouble: trouble, held: map[spec.Hash]*list.Element{}, outputs: map[string]map[spec.Hash]file{}}
}

func (b *blobs) configure(c *cache.Cache, budget int64) {
	b.cache.Store(c)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.budget = budget
	b.shrink()
}

// published says which files an atlas has in its output folder.
func (b *blobs) published(atlas, dir string, outputs []graph.Output) {
	files := make(map[spec.Hash]file, len(outputs))
	for _, o := range outputs {
		files[o.Hash] = file{filepath.Join(dir, o.Name), o.Size}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.outputs[atlas] = files; len(files) == 0 {
		delete(b.outputs, atlas)
	}
}

// remember keeps data in memory for as long as the budget allows.
func (b *blobs) remember(h spec.Hash, data []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e := b.held[h]; e != nil {
		b.recent.MoveToFront(e)
	} else if int64(len(data)) <= b.budget {
		b.held[h] = b.recent.PushFront(held{h, data})
		b.size += int64(len(data))
		b.shrink()
	}
}

func (b *blobs) shrink() {
	for b.size > b.budget {
		b.drop(b.recent.Back())
	}
}

func (b *blobs) drop(e *list.Element) {
	blob := b.recent.Remove(e).(held)
	delete(b.held, blob.hash)
	b.size -= int64(len(blob.data))
}

func (b *blobs) forget(h spec.Hash) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e := b.held[h]; e != nil {
		b.drop(e)
	}
}

func (b *blobs) get(h spec.Hash) ([]byte, error) {
	b.mu.Lock()
	if e := b.held[h]; e != nil {
		b.recent.MoveToFront(e)
		defer b.mu.Unlock()
		return e.Value.(held).data, nil
	}
	var files []file
	for _, outputs := range b.outputs {
		if f, ok := outputs[h]; ok {
			files = append(files, f)
		}
	}
	b.mu.Unlock()
	for _, f := range files {
		if data, _, err := disk.Read(f.path, f.size); err == nil && spec.Sum(data) == h {
			return data, nil
		}
	}
	return b.cached(h)
}

func (b *blobs) cached(h spec.Hash) ([]byte, error) {
	if c := b.cache.Load(); c != nil {
		data, err := c.Get(h)
		if b.check(err) {
			return data, nil
		}
	}
	return nil, errLost
}

// save writes data to the cache, and reports whether it is there.
func (b *blobs) save(h spec.Hash, data []byte) bool {
	c := b.cache.Load()
	b.wrote.Store(true)
	return c != nil && (b.has(h, int64(len(data))) || b.check(c.Put(h, data)))
}

// has reports whether the cache seems to hold a blob, and counts that as a use.
func (b *blobs) has(h spec.Hash, size int64) bool {
	c := b.cache.Load()
	if c == nil || !c.Has(h, size) {
		return false
	}
	if b.suspect.Load() {
		_, err := c.Get(h) // which removes a damaged blob
		return b.check(err)
	}
	return true
}

func (b *blobs) lookup(k spec.Key) (h spec.Hash, found bool) {
	c := b.cache.Load()
	if c == nil {
		return h, false
	}
	h, err := c.Lookup(k)
	return h, b.check(err)
}

func (b *blobs) link(k spec.Key, h spec.Hash) {
	if c := b.cache.Load(); c != nil {
		b.check(c.Link(k, h))
	}
}

func (b *blobs) tidy() {
	if c := b.cache.Load(); c != nil && b.wrote.Swap(false) {
		b.check(c.Tidy())
	}
}

// check reports whether a call to the cache succeeded, and passes on any cause but a miss.
func (b *blobs) check(err error) bool {
	if err != nil && !errors.Is(err, cache.ErrMissing) {
		b.trouble(err)
	}
	return err == nil
}

// Blob returns the bytes of a file that a Snapshot names. Any goroutine may call it.
func (p *Pipeline) Blob(h spec.Hash) ([]byte, error) { return p.blobs.get(h) }

// Release frees the memory of a file that no recent Snapshot names. Any goroutine may call it.
func (p *Pipeline) Release(h spec.Hash) { p.blobs.forget(h) }
