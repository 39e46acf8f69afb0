package publish

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/fault"
)

// asideSuffix is added to the name of a file that is moved aside, as often as it takes.
const asideSuffix = ".orig"

// Kept is a file that was in an output's way, and the absolute path at which its bytes are now.
type Kept struct {
	Name, At string
	Edited   bool // it was an output that somebody changed
}

// keep saves every file in the way whose bytes packrat did not write.
func (p *Plan) keep(refuge string) ([]Kept, error) {
	var kept []Kept
	for i, name := range slices.Concat(p.Edited, p.Foreign) {
		k := Kept{Name: name, Edited: i < len(p.Edited)}
		if k.Edited && refuge != "" {
			k.At = p.copyTo(refuge, name)
		}
		if k.At == "" {
			aside, err := p.moveAside(name)
			if disk.Missing(err) {
				continue
			}
			if err != nil {
				return kept, &Error{name, err}
			}
			k.At = aside
		}
		kept = append(kept, k)
		fault.Point("kept " + name)
	}
	return kept, nil
}

// copyTo copies a file to a folder in refuge that is named after its content, and returns the
// copy's path. That is empty if no copy could be made.
func (p *Plan) copyTo(refuge, name string) string {
	if p.makeFolder(refuge) != nil {
		return ""
	}
	f, err := os.CreateTemp(refuge, ".copy")
	if err != nil {
		return ""
	}
	defer os.Remove(f.Name())
	hash, _, _, err := new(disk.Cursor).Copy(f, p.path(name))
	at := filepath.Join(refuge, hash.String()[:12], path.Base(name))
	if errors.Join(err, f.Close()) != nil || p.makeFolder(filepath.Dir(at)) != nil || disk.Rename(f.Name(), at) != nil {
		return ""
	}
	return at
}

func (p *Plan) moveAside(name string) (string, error) {
	for aside := p.path(name) + asideSuffix; ; aside += asideSuffix {
		if _, err := os.Lstat(aside); err != nil {
			return aside, disk.Rename(p.path(name), aside)
		}
	}
}
