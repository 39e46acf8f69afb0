package daemon

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
)

const (
	markBytes = 6
	keptMarks = 1 << 14
	// mostMarksAtOnce keeps one large group from pushing every page out of the history.
	mostMarksAtOnce = keptMarks / 16
)

// mark is as much of a hash as hashed_names puts into a file's name.
type mark [markBytes]byte

func markOf(h spec.Hash) mark { return mark(h[:markBytes]) }

// parseMark takes a hash in hexadecimal, or a start of one that is long enough.
func parseMark(text string) (mark, bool) {
	data, err := hex.DecodeString(text)
	if err != nil || len(data) < markBytes {
		return mark{}, false
	}
	return mark(data), true
}

// history is the outputs that a project has written lately, by which it knows a game that loaded
// them before they were replaced. It is safe for concurrent use.
type history struct {
	file string

	mu      sync.Mutex
	marks   []mark // oldest first
	known   map[mark]bool
	unsaved bool
}

// readHistory returns what a project's daemons have noted, and what its ledgers list now.
func readHistory(project *build.Project) *history {
	h := &history{file: filepath.Join(control.StateDir(project.Dir), "written")}
	data, _, _ := disk.Read(h.file, keptMarks*markBytes)
	for ; len(data) >= markBytes; data = data[markBytes:] {
		h.add(mark(data))
	}
	for _, t := range project.Targets {
		h.note(ledgerHashes(t.Out, t.Basename))
	}
	return h
}

func ledgerHashes(dir, basename string) (hashes []spec.Hash) {
	for _, versions := range publish.Read(dir, basename).Hashes {
		hashes = append(hashes, versions...)
	}
	return hashes
}

func (h *history) add(m mark) {
	if h.known[m] {
		return
	}
	if h.known == nil {
		h.known = map[mark]bool{}
	}
	h.marks = append(h.marks, m)
	h.known[m] = true
	if len(h.marks) > keptMarks {
		delete(h.known, h.marks[0])
		h.marks = h.marks[1:]
	}
}

func (h *history) note(hashes []spec.Hash) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, hash := range hashes[:min(len(hashes), mostMarksAtOnce)] {
		h.unsaved = h.unsaved || !h.known[markOf(hash)]
		h.add(markOf(hash))
	}
}

// noteOutputs notes those of a target's outputs that its last snapshot, which may be nil, lacks.
func (h *history) noteOutputs(before *snapshot, now []spec.Output) {
	var earlier []spec.Output
	if before != nil {
		earlier = before.outputs
	}
	first, _, outputs := withoutEqualEnds(earlier, now)
	var hashes []spec.Hash
	for _, o := range outputs[first:] {
		hashes = append(hashes, o.Hash)
	}
	h.note(hashes)
}

func (h *history) has(m mark) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.known[m]
}

// save needs no checksum, since damaged marks match nothing. It never makes the state folder.
func (h *history) save() {
	h.mu.Lock()
	marks, unsaved := slices.Clone(h.marks), h.unsaved
	h.unsaved = false
	h.mu.Unlock()
	if !unsaved {
		return
	}
	var data []byte
	for _, m := range marks {
		data = append(data, m[:]...)
	}
	_ = os.Remove(h.file) // it may be a link
	_ = os.WriteFile(h.file, data, 0o666)
}
