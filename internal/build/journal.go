package build

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/fault"
)

const (
	journalName     = "journal.json"
	maxJournalBytes = 64 << 20
)

// place is where a target may have written a ledger and its outputs.
type place struct {
	Out      string `json:"out"` // relative to the project
	Basename string `json:"basename"`
	Root     string `json:"root,omitempty"` // of its sources, likewise
}

func (p *Project) placeOf(t *Target) place { return place{p.Relative(t.Out), t.Basename, t.ShownRoot} }

func (r *Record) place() place { return place{r.Out, r.Basename, r.Root} }

func (at place) holdsLedgerOf(other place) bool {
	return at.Out == other.Out && at.Basename == other.Basename
}

// facts is the journal as it is stored.
type facts struct {
	// Boot names the start of the machine since which every stamp in the graph was taken.
	Boot   string             `json:"boot"`
	Places map[string][]place `json:"places"` // by ID
	// ProgramFiles holds, by ID, the files that a program's arguments name and that it writes itself.
	ProgramFiles map[string][]string `json:"programFiles,omitempty"`
}

// journal is the little that cannot wait for the graph, which is written after the outputs. A place
// is in it before anything is written there, so a kill orphans nothing. It is safe for concurrent use.
type journal struct {
	file string // empty if nothing is kept

	mu sync.Mutex
	facts
	indexIDs map[string]bool // those of Places that are indexes
	unsaved  bool
}

// openJournal returns an empty journal for a file that is missing or damaged.
func openJournal(stateDir string) *journal {
	j := &journal{indexIDs: map[string]bool{}}
	if stateDir != "" {
		j.file = filepath.Join(stateDir, journalName)
		data, _, _ := disk.Read(j.file, maxJournalBytes)
		if json.Unmarshal(data, &j.facts) != nil {
			j.facts = facts{}
		}
	}
	if j.Places == nil {
		j.Places = map[string][]place{}
	}
	for id := range j.Places {
		if IsIndex(id) {
			j.indexIDs[id] = true
		}
	}
	if j.ProgramFiles == nil {
		j.ProgramFiles = map[string][]string{}
	}
	return j
}

// write stores the journal, or leaves that to a later try. The caller holds mu.
func (j *journal) write() {
	if j.file == "" {
		return
	}
	data, _ := json.Marshal(j.facts)
	staged := j.file + ".new"
	_ = os.Remove(staged)
	j.unsaved = os.WriteFile(staged, data, 0o666) != nil || disk.Rename(staged, j.file) != nil
	if j.unsaved {
		_ = os.Remove(staged)
	}
	fault.Point("journal written")
}

// flush is for when the graph has been saved, with stamps that were all taken since a boot.
func (j *journal) flush(boot string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if _, err := os.Stat(j.file); err != nil || j.unsaved || j.Boot != boot {
		j.Boot = boot
		j.write()
	}
}

// add notes a place of a target in memory. The caller holds mu, or has the journal to itself.
func (j *journal) add(id string, at place) {
	if !slices.Contains(j.Places[id], at) {
		j.Places[id] = append(slices.DeleteFunc(slices.Clone(j.Places[id]), at.holdsLedgerOf), at)
		j.unsaved = true
	}
	if IsIndex(id) {
		j.indexIDs[id] = true
	}
}

// announce stores the place of a target that is about to write. It takes those of the whole project
// at once, so that a first build writes the journal once.
func (j *journal) announce(p *Project, t *Target) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if slices.Contains(j.Places[t.ID], p.placeOf(t)) {
		return
	}
	for _, other := range p.Targets {
		j.add(other.ID, p.placeOf(other))
	}
	j.add(t.ID, p.placeOf(t))
	j.write()
}

// forget drops a place that has been cleared.
func (j *journal) forget(id string, at place) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.Places[id], j.unsaved = slices.DeleteFunc(slices.Clone(j.Places[id]), at.holdsLedgerOf), true
	if len(j.Places[id]) == 0 {
		delete(j.Places, id)
		delete(j.ProgramFiles, id)
		delete(j.indexIDs, id)
	}
}

// all returns the places of every target, by ID. The lists never change.
func (j *journal) all() map[string][]place {
	j.mu.Lock()
	defer j.mu.Unlock()
	return maps.Clone(j.Places)
}

func (j *journal) placesOf(id string) []place {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.Places[id]
}

func (j *journal) programFiles(id string) []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.ProgramFiles[id]
}

func (j *journal) setProgramFiles(id string, files []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.ProgramFiles[id], j.unsaved = files, true
}

// indexes returns the IDs of those that have a place.
func (j *journal) indexes() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Collect(maps.Keys(j.indexIDs))
}
