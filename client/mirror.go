package client

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
)

const (
	keptSteps = 64
	// Past this many requests, one for the whole page is the cheaper way.
	mostPatches = 64
)

// mirror is what the daemon last said. It is safe for concurrent use.
type mirror struct {
	mu      sync.Mutex
	atlases map[string]spec.Revision // nil while there is no daemon
	project string                   // the ID in the last hello, which outlasts its daemon
	files   groups
	// filesAtStart is what the first attempt to connect found, and so what the game has loaded. It is
	// nil until that attempt ends, and empty if it failed.
	filesAtStart groups
	problems     []Problem
	trail        trail
	changed      chan struct{} // closed and replaced at each message
}

// step says that patches turn one page into another. Pages are named by their content, so a step
// holds whichever atlas, variant or run of the daemon it came from.
type step struct {
	from, to string
	patches  []spec.Patch
}

// trail is recent steps, oldest first. It is only appended to, so a copy stays valid.
type trail []step

// between returns the patches that lead from one page to another, or none if there is a gap.
func (t trail) between(from, to string) (patches []spec.Patch) {
	for _, s := range slices.Backward(t) {
		if s.to != to {
			continue
		}
		patches, to = slices.Concat(s.patches, patches), s.from
		if len(patches) > mostPatches {
			break
		}
		if to == from {
			return patches
		}
	}
	return nil
}

// sheetsAt returns, by layer, a revision's sheets of a scale, or else those of its first scale.
func sheetsAt(r spec.Revision, scale float64) map[string]spec.Sheet {
	// The first scale is the one whose colour pages are not among the variants.
	laterScales := map[float64]bool{}
	for _, v := range r.Variants {
		if v.Map == colour {
			laterScales[v.Scale] = true
		}
	}
	sheets := map[string]spec.Sheet{colour: r.Sheet}
	for _, v := range r.Variants {
		if v.Scale == scale || !laterScales[scale] && !laterScales[v.Scale] {
			sheets[v.Map] = v.Sheet
		}
	}
	return sheets
}

// message is the fields of every type of message.
type message struct {
	Type     string
	Protocol int
	Project  string
	Atlases  []spec.Revision
	Errors   []Problem
	Files    []fileEntry
	spec.Revision
	fileEntry
	Previous      string
	File, Message string
	Line          int
}

// hearStream hears Server-Sent Events until they end.
func (m *mirror) hearStream(body io.Reader) error {
	lines := bufio.NewReader(body)
	for {
		line, err := lines.ReadBytes('\n')
		if message, ok := bytes.CutPrefix(line, []byte("data:")); ok && err == nil {
			err = m.hear(message)
		}
		if err != nil {
			return err
		}
	}
}

func (m *mirror) hear(data []byte) error {
	var msg message
	err := json.Unmarshal(data, &msg)
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case msg.Type == "hello" && msg.Protocol != spec.Protocol:
		return refusal(fmt.Sprintf("the daemon speaks protocol %d and this game %d; use one version of packrat for both", msg.Protocol, spec.Protocol))
	case !slices.Contains([]string{"hello", "error", "atlas", "removed", "file"}, msg.Type):
		return nil // a later daemon may say more
	case err != nil:
		return err
	case msg.Type == "hello":
		m.atlases, m.problems = map[string]spec.Revision{}, msg.Errors
		for _, r := range msg.Atlases {
			m.atlases[r.Atlas] = r
		}
		m.project = msg.Project
		m.files = groupsOf(msg.Files)
		if m.filesAtStart == nil {
			m.filesAtStart = groupsOf(msg.Files)
		}
	case m.atlases == nil:
		return nil
	case msg.Type == "error":
		m.problems = append(m.problems, Problem{msg.Atlas, msg.File, msg.Line, msg.Message})
	case msg.Type == "file":
		m.files.set(msg.fileEntry)
	default:
		m.problems = slices.DeleteFunc(m.problems, func(p Problem) bool { return p.Atlas == msg.Atlas })
		before := m.atlases[msg.Atlas]
		delete(m.atlases, msg.Atlas)
		if msg.Type == "atlas" {
			m.advance(before, msg)
		}
	}
	close(m.changed)
	m.changed = make(chan struct{})
	return nil
}

func (m *mirror) advance(before spec.Revision, msg message) {
	m.atlases[msg.Atlas] = msg.Revision
	if before.Revision != msg.Previous {
		return
	}
	m.record(before.Sheet, msg.Sheet)
	for _, v := range msg.Variants {
		for _, old := range before.Variants {
			if old.Map == v.Map && old.Scale == v.Scale {
				m.record(old.Sheet, v.Sheet)
			}
		}
	}
	m.trail = m.trail[max(len(m.trail)-keptSteps, 0):]
}

func (m *mirror) record(before, after spec.Sheet) {
	for i := range min(len(before.Pages), len(after.Pages)) {
		patches := slices.DeleteFunc(slices.Clone(after.Patches), func(p spec.Patch) bool { return p.Page != i })
		if len(patches) > 0 {
			m.trail = append(m.trail, step{before.Pages[i], after.Pages[i], patches})
		}
	}
}

// disconnect forgets the daemon. A reason, if there is one, stands as the only problem.
func (m *mirror) disconnect(reason error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.atlases, m.files, m.problems = nil, nil, nil
	if m.filesAtStart == nil {
		m.filesAtStart = groups{}
	}
	if reason != nil {
		m.problems = []Problem{{Message: reason.Error()}}
	}
}

// newest returns an atlas's revision, which is empty if it has none, and a channel that is
// closed once that may be outdated.
func (m *mirror) newest(atlas string) (spec.Revision, trail, <-chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.atlases[atlas], m.trail, m.changed
}

// filesOf returns a group's files, or nil while there is no daemon; those that the game started
// with; and a channel that is closed once they may be outdated.
func (m *mirror) filesOf(group string) (current, atStart map[string]string, changed <-chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.files == nil {
		return nil, nil, m.changed
	}
	return m.files.copyOf(group), m.filesAtStart.copyOf(group), m.changed
}

func (m *mirror) projectID() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.project
}

func (m *mirror) status() (connected bool, problems []Problem) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.atlases != nil, slices.Clone(m.problems)
}

// lacks reports whether a daemon is there and knows nothing of an atlas, not even an error.
func (m *mirror) lacks(atlas string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, built := m.atlases[atlas]
	return m.atlases != nil && !built && !slices.ContainsFunc(m.problems, func(p Problem) bool { return p.Atlas == atlas })
}
