package build

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

func TestASourceThatChangedSinceItWasHashedIsRefused(t *testing.T) {
	// A small file is hashed again, and a larger one is judged by its stamp.
	for _, rest := range []string{"", strings.Repeat(" ", smallSource)} {
		s, f := &stash{root: t.TempDir()}, &pack.File{Path: "a.png", Hash: spec.Sum([]byte("old" + rest))}
		file := filepath.Join(s.root, f.Path)
		for _, text := range []string{"old", "new", "old"} {
			if err := os.WriteFile(file, []byte(text+rest), 0o666); err != nil {
				t.Fatal(err)
			}
			if s.listed.Len() == 0 {
				s.listed = graph.NewFiles([]graph.File{{Path: f.Path, Hash: f.Hash, Stamp: disk.SetMark(file, f.Hash).Stamp(file)}})
			}
			data, err := s.Source(f)
			if errors.Is(err, errRaced) != (text == "new") || err == nil && string(data) != "old"+rest {
				t.Errorf("%q and %d more bytes read as %.3q, %v", text, len(rest), data, err)
			}
		}
	}
}
