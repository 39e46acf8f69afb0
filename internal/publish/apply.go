package publish

import (
	"errors"
	"os"
	"slices"
	"strconv"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/fault"
	"github.com/packrat-build/packrat/internal/spec"
)

var errFolder = errors.New("a folder has that name")

// Error says that the file system refused something.
type Error struct {
	Name string // within the output folder; empty for the folder itself
	Err  error
}

func (e *Error) Error() string { return disk.Cause(e.Err).Error() }

func (e *Error) Unwrap() error { return e.Err }

// Apply carries the plan out, asking read for the bytes of each file it has to write. All that
// needs space is written before the first output is touched, so a full disk, or an error from
// read, leaves the folder as it was.
func (p *Plan) Apply(read func(spec.Hash) ([]byte, error)) (err error) {
	for _, name := range p.leftovers {
		_ = os.Remove(p.path(name))
	}
	if !p.Changes() {
		return nil
	}
	if err := os.MkdirAll(p.dir, 0o777); err != nil {
		return &Error{"", err}
	}
	s := stage{plan: p}
	defer s.discard()
	for _, i := range p.write {
		data, err := read(p.Files[i].Hash)
		if err != nil {
			return err
		}
		if err := s.add(p.Files[i].Name, data); err != nil {
			return err
		}
	}
	ledger, first := ledgerName(p.basename), len(s.moves)
	if len(p.Files) > 0 && p.Ledger != "" {
		both, final := formatLedger(slices.Concat(p.listed, p.wanted())), formatLedger(p.wanted())
		if err := s.add(ledger, both); err != nil {
			return err
		}
		if len(both) != len(final) {
			if err := s.add(ledger, final); err != nil {
				return err
			}
		}
		// The ledger learns of the new files before they appear.
		s.moves = slices.Concat(s.moves[first:first+1], s.moves[:first], s.moves[first+1:])
		first++
	}
	for _, name := range p.Foreign {
		if err := p.moveAside(name); err != nil {
			return err
		}
	}
	if err := s.commit(first); err != nil {
		return err
	}
	for _, name := range p.Unused {
		if err := p.remove(name); err != nil {
			return err
		}
	}
	if len(p.Files) == 0 {
		return p.remove(ledger)
	}
	return s.commit(len(s.moves))
}

// AsideSuffix is added to the name of a file that is moved aside, as often as it takes.
const AsideSuffix = ".orig"

func (p *Plan) moveAside(name string) error {
	aside := p.path(name) + AsideSuffix
	for _, err := os.Lstat(aside); err == nil; _, err = os.Lstat(aside) {
		aside += AsideSuffix
	}
	if err := disk.Rename(p.path(name), aside); err != nil && !disk.Missing(err) {
		return &Error{name, err}
	}
	fault.Point("moved aside " + name)
	return nil
}

func (p *Plan) remove(name string) error {
	if err := os.Remove(p.path(name)); err != nil && !disk.Missing(err) {
		return &Error{name, err}
	}
	fault.Point("removed " + name)
	return nil
}

// stage is files written beside their places, in the order they will take them.
type stage struct {
	plan  *Plan
	moves []move
}

type move struct{ from, name string }

func (s *stage) add(name string, data []byte) error {
	from := s.plan.path(s.plan.stagePrefix() + strconv.Itoa(len(s.moves)))
	// O_EXCL follows no link that someone left under this name.
	f, err := os.OpenFile(from, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return &Error{name, err}
	}
	s.moves = append(s.moves, move{from, name})
	fault.Point("created the stage of " + name)
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		return &Error{name, err}
	}
	fault.Point("staged " + name)
	return nil
}

// commit renames the next n staged files into place.
func (s *stage) commit(n int) error {
	for range n {
		m := s.moves[0]
		if err := disk.Rename(m.from, s.plan.path(m.name)); err != nil {
			return &Error{m.name, err}
		}
		s.moves = s.moves[1:]
		fault.Point("renamed " + m.name)
	}
	return nil
}

func (s *stage) discard() {
	for _, m := range s.moves {
		_ = os.Remove(m.from)
	}
}
