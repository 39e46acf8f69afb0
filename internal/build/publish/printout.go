package publish

import (
	"encoding/hex"
	"slices"

	"github.com/packrat-build/packrat/internal/spec"
)

// printout is a ledger's list and its text. A save formats a list of thousands three times, each
// time with a line or two changed, so the rest is copied from the printout before.
type printout struct {
	project string
	entries []entry
	text    []byte
	start   int // of the entries' lines in text
}

// format returns the text of the plan's ledger with some sorted entries.
func (p *Plan) format(entries []entry) []byte {
	f := p.folder
	f.mu.Lock()
	last := f.printed[p.Basename]
	f.mu.Unlock()
	now := last.revise(ledger{project: p.project, entries: entries})
	f.mu.Lock()
	defer f.mu.Unlock()
	f.printed[p.Basename] = now
	return now.text
}

// revise returns the printout of another ledger, whose entries must be sorted.
func (last printout) revise(l ledger) printout {
	if last.text != nil && last.project == l.project && slices.Equal(last.entries, l.entries) {
		return last
	}
	text := append(make([]byte, 0, 256+max(len(last.text), 96*len(l.entries))), ledgerHeader...)
	if l.project != "" {
		text = append(text, projectMark+l.project+"\n"...)
	}
	if slices.ContainsFunc(l.entries, func(e entry) bool { return isInFolder(e.name) }) {
		text = append(text, foldersMark+"\n"...)
	}
	start := len(text)

	was, now := last.entries, l.entries
	headEnd, tailStart := last.start, len(last.text)
	for len(was) > 0 && len(now) > 0 && was[0] == now[0] {
		headEnd += now[0].lineLength()
		was, now = was[1:], now[1:]
	}
	for len(was) > 0 && len(now) > 0 && was[len(was)-1] == now[len(now)-1] {
		tailStart -= now[len(now)-1].lineLength()
		was, now = was[:len(was)-1], now[:len(now)-1]
	}
	text = append(text, last.text[last.start:headEnd]...)
	for _, e := range now {
		text = e.appendLine(text)
	}
	return printout{l.project, l.entries, append(text, last.text[tailStart:]...), start}
}

func (e entry) appendLine(text []byte) []byte {
	text = hex.AppendEncode(append(text, e.mark()...), e.hash[:])
	return append(append(append(text, "  "...), e.name...), '\n')
}

func (e entry) lineLength() int {
	return len(e.mark()) + 2*len(spec.Hash{}) + len("  \n") + len(e.name)
}

// mark returns what comes before the hash in an entry's line.
func (e entry) mark() string {
	if e.lingers {
		return lingerMark
	}
	return ""
}
