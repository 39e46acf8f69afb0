package publish

import (
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"sync"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/fault"
)

// stageMark comes between a ledger's name and a number in the name of a staged file.
const stageMark = "-stage-"

// stage is files written under hidden names in the output folder. Several may be added at once.
type stage struct {
	plan  *Plan
	mu    sync.Mutex
	paths []string
	// placed says that every one has been renamed.
	placed bool
}

// move is a staged file and the name it will take.
type move struct{ from, name string }

func (s *stage) addLedger(entries []entry) (move, error) {
	text := slices.Clip(s.plan.format(entries))
	for _, e := range s.plan.originals {
		text = e.appendLine(append(text, originalMark...))
	}
	return s.add(LedgerName(s.plan.Basename), func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}

func (s *stage) nextPath() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := s.plan.path(LedgerName(s.plan.Basename) + stageMark + strconv.Itoa(len(s.paths)))
	s.paths = append(s.paths, path)
	return path
}

func (s *stage) add(name string, write func(io.Writer) error) (move, error) {
	from := s.nextPath()
	// O_EXCL follows no link that someone left under this name.
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	f, err := os.OpenFile(from, flags, 0o666)
	if errors.Is(err, os.ErrExist) && os.Remove(from) == nil {
		f, err = os.OpenFile(from, flags, 0o666)
	}
	if err != nil {
		return move{}, &Error{name, err}
	}
	fault.Point("created the stage of " + name)
	err = write(stagedFile{f, name})
	if closeErr := f.Close(); err == nil && closeErr != nil {
		err = &Error{name, closeErr}
	}
	fault.Point("staged " + name)
	return move{from, name}, err
}

// discard removes the staged files that did not take their places.
func (s *stage) discard() {
	if s.placed {
		return
	}
	for _, staged := range s.paths {
		_ = os.Remove(staged)
	}
}

// stagedFile tells the errors of writing apart from those of a Source.
type stagedFile struct {
	file *os.File
	name string
}

func (f stagedFile) Write(data []byte) (int, error) {
	n, err := disk.Write(f.file, data)
	if err != nil {
		return n, &Error{f.name, err}
	}
	return n, nil
}
