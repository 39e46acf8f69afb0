package build

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/foreign/reference"
	"github.com/packrat-build/packrat/internal/spec"
)

// maxCached is the largest output of a program that is held in memory and cached.
const maxCached = 64 << 20

// collect takes the files that a program left in the folder of out. That file comes first, and is named
// by its extension. The others have names of their own.
func (g *groupJob) collect(in, out, extension string, files []string) ([]spec.Output, error) {
	if len(files) > spec.MaxAtlasFrames {
		return nil, fmt.Errorf("%s left %d files, and the limit is %d", g.group.Run[0], len(files), spec.MaxAtlasFrames)
	}
	dir, main := filepath.Split(out)
	var first, others []spec.Output
	for _, rel := range files {
		if rel != main && !publish.PlainName(rel) {
			return nil, fmt.Errorf("%s left %q, which cannot be a file's name on every system; have it choose another", g.group.Run[0], rel)
		}
		o, err := g.takeIn(filepath.Clean(dir), rel, filepath.Dir(in))
		if err != nil {
			return nil, fmt.Errorf("%s left %s, which cannot be read: %w", g.group.Run[0], rel, disk.Cause(err))
		}
		if rel == main {
			o.Name = extension
			first = append(first, o)
		} else {
			o.Name = ownName + rel
			others = append(others, o)
		}
	}
	return append(first, others...), nil
}

// takeIn puts a file's bytes in the stash, so that the file may go.
func (g *groupJob) takeIn(outdir, rel, sourceDir string) (spec.Output, error) {
	file := disk.Absolute(outdir, rel)
	data, _, err := disk.Read(file, maxCached)
	if err == nil {
		data = relocate(data, outdir, rel, sourceDir)
		o := g.keep("", data)
		o.Gist = reference.GistOf(filepath.ToSlash(file), data)
		return o, nil
	}
	if !errors.As(err, new(*disk.TooLargeError)) {
		return spec.Output{}, err
	}
	// It is copied, since it may be a link, or the end of one.
	kept, err := os.CreateTemp("", "packrat-output")
	if err != nil {
		return spec.Output{}, err
	}
	hash, size, _, err := new(disk.Cursor).Copy(kept, file)
	if err = cmp.Or(err, kept.Close()); err != nil {
		_ = os.Remove(kept.Name())
		return spec.Output{}, err
	}
	g.stash.putLarge(hash, kept.Name())
	return spec.Output{Hash: hash, Size: size}, nil
}
