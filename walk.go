package packrat

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/spec"
)

// These end a walk through the loops that an fs.FS gives no means to recognise.
const (
	maxLinkedFolders = 1000
	maxLinkDepth     = 100
)

// walker lists the files of an fs.FS that an atlas takes. It follows links, as a build does.
type walker struct {
	fsys  fs.FS
	rules *config.Atlas

	chain  []folder // the folders being listed, outermost first
	linked int      // how many folders were entered through a link

	paths    []string
	warnings Problems
}

type folder struct {
	path string
	info fs.FileInfo
}

func (w *walker) walk(ctx context.Context, dir string) error {
	info, err := fs.Stat(w.fsys, dir)
	if err != nil {
		return unreadable(dir, err)
	}
	if slices.ContainsFunc(w.chain, func(above folder) bool { return os.SameFile(above.info, info) }) {
		return nil
	}
	w.chain = append(w.chain, folder{dir, info})
	defer func() { w.chain = w.chain[:len(w.chain)-1] }()
	entries, err := fs.ReadDir(w.fsys, dir)
	if err != nil {
		return unreadable(dir, err)
	}
	for _, entry := range entries {
		switch rel := path.Join(dir, entry.Name()); {
		case entry.Type()&fs.ModeSymlink != 0:
			err = w.follow(ctx, rel)
		case entry.IsDir() && w.rules.Enters(rel):
			err = w.walk(ctx, rel)
		case entry.Type().IsRegular() && w.rules.Takes(rel):
			w.paths = append(w.paths, rel)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (w *walker) follow(ctx context.Context, link string) error {
	info, err := fs.Stat(w.fsys, link)
	switch {
	case err == nil && info.IsDir():
		if !w.rules.Enters(link) || w.leadsUp(link) {
			return nil
		}
		w.linked++
		if w.linked > maxLinkedFolders || len(w.chain) > maxLinkDepth {
			return Problems{spec.Problemf(link, "the linked folders are more than %d, or lie more than %d deep; remove or exclude some of the links",
				maxLinkedFolders, maxLinkDepth)}
		}
		return w.walk(ctx, link)
	case !w.rules.Takes(link):
	case os.IsPermission(err):
		return unreadable(link, err)
	case err != nil:
		w.warnings = append(w.warnings, Problem{File: link, Message: scan.BrokenLink(err)})
	case info.Mode().IsRegular():
		w.paths = append(w.paths, link)
	}
	return nil
}

// leadsUp reports whether a link leads to a folder that is being listed or to one above it, which
// may be above the root. Where the files are not the system's own, only its spelling can tell.
func (w *walker) leadsUp(link string) bool {
	if target, onDisk := w.realPath(link); onDisk {
		return slices.ContainsFunc(w.chain, func(above folder) bool {
			dir, onDisk := w.realPath(above.path)
			return onDisk && disk.Within(target, dir)
		})
	}
	target, err := fs.ReadLink(w.fsys, link)
	last := path.Base(path.Clean(strings.ReplaceAll(target, `\`, "/")))
	return err == nil && (last == "." || last == "..")
}

// realPath returns the absolute path of a folder, without links, if it is on disk.
func (w *walker) realPath(dir string) (_ string, onDisk bool) {
	opened, err := w.fsys.Open(dir)
	if err != nil {
		return "", false
	}
	defer opened.Close()
	file, onDisk := opened.(*os.File)
	if !onDisk {
		return "", false
	}
	absolute, err := filepath.Abs(file.Name())
	return disk.Real(absolute), err == nil
}

func unreadable(rel string, err error) error {
	return Problems{{File: rel, Message: scan.Unreadable(err)}}
}
