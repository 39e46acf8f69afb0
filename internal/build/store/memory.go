package store

import (
	"container/list"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/owners"
	"github.com/packrat-build/packrat/internal/spec"
)

// Memory is what a process has at hand: the blobs it used last, and where each output lies. It is
// safe for concurrent use, and several stores may share it.
type Memory struct {
	mu           sync.Mutex
	budget, size int64
	recent       list.List // of blob, most recently used first
	held         map[spec.Hash]*list.Element
	outputs      owners.Index[spec.Hash, *file] // by the target that wrote them
	loans        map[spec.Hash]*loan
	facts        map[spec.Key][]byte
}

type blob struct {
	hash spec.Hash
	data []byte
}

type file struct {
	dir, name string
	size      int64
	checked   atomic.Pointer[spec.Stamp] // when it was last seen to have its hash
}

func (f *file) path() string { return filepath.Join(f.dir, f.name) }

// untouched reports whether the file is still the one that was last seen to have its hash.
func (f *file) untouched() bool {
	now, err := disk.Stat(f.path())
	return err == nil && f.checked.Load().Vouches(now)
}

// NewMemory returns a memory that keeps no blob until it is given a budget.
func NewMemory() *Memory {
	return &Memory{held: map[spec.Hash]*list.Element{}, loans: map[spec.Hash]*loan{}, facts: map[spec.Key][]byte{}}
}

// SetBudget says how many bytes of blobs may be kept.
func (m *Memory) SetBudget(bytes int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.budget = bytes
	m.shrink()
}

// Published says which files a target has in its output folder. The list must not change afterwards.
func (m *Memory) Published(target, dir string, outputs []spec.Output) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.outputs.Set(target, func(yield func(spec.Hash, *file) bool) {
		for i, o := range outputs {
			f := &file{dir: dir, name: o.Name, size: o.Size}
			f.checked.Store(&outputs[i].Stamp)
			if !yield(o.Hash, f) {
				return
			}
		}
	})
}

// Remember keeps data for as long as the budget allows.
func (m *Memory) Remember(h spec.Hash, data []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e := m.held[h]; e != nil {
		m.recent.MoveToFront(e)
	} else if int64(len(data)) <= m.budget {
		m.held[h] = m.recent.PushFront(blob{h, data})
		m.size += int64(len(data))
		m.shrink()
	}
}

// Held returns the size of a blob that is in memory, and otherwise 0.
func (m *Memory) Held(h spec.Hash) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e := m.held[h]; e != nil {
		return len(e.Value.(blob).data)
	}
	return 0
}

// Forget frees the memory of a blob that is no longer wanted.
func (m *Memory) Forget(h spec.Hash) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e := m.held[h]; e != nil {
		m.drop(e)
	}
}

func (m *Memory) shrink() {
	for m.size > m.budget {
		m.drop(m.recent.Back())
	}
}

func (m *Memory) drop(e *list.Element) {
	b := m.recent.Remove(e).(blob)
	delete(m.held, b.hash)
	m.size -= int64(len(b.data))
}

// recall returns a blob that is in memory.
func (m *Memory) recall(h spec.Hash) ([]byte, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.held[h]
	if e == nil {
		return nil, false
	}
	m.recent.MoveToFront(e)
	return e.Value.(blob).data, true
}

// locate returns a few of the outputs that should hold a blob. Thousands of atlases may all have
// written the same one.
func (m *Memory) locate(h spec.Hash) (files []*file) {
	const enough = 8
	m.mu.Lock()
	defer m.mu.Unlock()
	for held := range m.outputs.Find(h, "") {
		files = append(files, held.Value)
		if len(files) == enough {
			break
		}
	}
	return files
}
