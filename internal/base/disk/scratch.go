package disk

import (
	"errors"
	"os"
)

// Scratch is a temporary file that leaves nothing behind.
type Scratch struct {
	*os.File
	unlinked bool
}

// NewScratch creates one in dir or, failing that, in the system's folder for them.
func NewScratch(dir string) (*Scratch, error) {
	f, err := os.CreateTemp(dir, "packrat-scratch")
	if err != nil {
		f, err = os.CreateTemp("", "packrat-scratch")
	}
	if err != nil {
		return nil, err
	}
	// Where an open file can lose its name, it goes even if the process is killed.
	return &Scratch{File: f, unlinked: os.Remove(f.Name()) == nil}, nil
}

// Close discards the file.
func (s *Scratch) Close() error {
	err := s.File.Close()
	if s.unlinked {
		return err
	}
	return errors.Join(err, os.Remove(s.Name()))
}
