package program

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
)

// results lists the files that a program has left. The error continues a sentence about the program.
func (c *Call) results() (files []string, err error) {
	dir, main := filepath.Dir(c.Out), filepath.Base(c.Out)
	err = filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		rel := disk.Relative(dir, file)
		switch {
		case rel != main && !c.Keeps(rel) || disk.Missing(err):
			return nil
		case err != nil:
			return fmt.Errorf("left %s, which cannot be read: %w", rel, disk.Cause(err))
		case entry.IsDir():
			return nil
		}
		if _, err := disk.Stat(file); err != nil {
			return fmt.Errorf("left %s, which is neither a file nor a link to one; have it write the files themselves", rel)
		}
		files = append(files, rel)
		return nil
	})
	// A program may number its results, as in a-1.png for a.png. A log is no such result.
	isLikeOut := func(rel string) bool { return path.Ext(rel) == path.Ext(main) }
	switch takesAny := Mentions(c.Words, OutDir, OutStem); {
	case err != nil:
		return nil, err
	case takesAny && len(files) == 0:
		return nil, errors.New("ended without writing a file in {outdir}; check its arguments")
	case takesAny || slices.ContainsFunc(files, isLikeOut):
		return files, nil
	case len(files) > 0:
		return nil, fmt.Errorf("ended without writing a file at {out}, and left %s; check its arguments and `extension`", files[0])
	}
	return nil, errors.New("ended without writing a file at {out}; check its arguments and `extension`")
}
