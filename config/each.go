package config

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// each is a glob on folders.
type each struct {
	text   string
	routes []route
}

// route is one reading of an each: a plain folder, then steps to take from it.
type route struct {
	base  string // absolute
	steps []step // never empty, and never ending in **
	fixed int    // how many steps come before the first * or ?; the folder they lead to must exist
}

func (d *decoder) each(v *value) *each {
	e := &each{text: v.text}
	if !d.path(v, new(string)) {
		return e
	}
	for _, pattern := range d.patterns(v) {
		pattern = path.Clean(pattern)
		if path.Base(pattern) == "**" {
			pattern += "/*"
		}
		cut := func(special string) int {
			end := strings.IndexAny(pattern, special)
			if end < 0 {
				end = len(pattern)
			}
			return strings.LastIndexByte(pattern[:end], '/') + 1
		}
		plain := cut(`*?[\`)
		r := route{
			base:  absolute(d.dir, expandHome(pattern[:plain])),
			steps: stepsOf(norm.NFC.String(pattern[plain:])),
			fixed: strings.Count(pattern[plain:max(plain, cut("*?"))], "/"),
		}
		if last := path.Base(pattern); last == "." || last == ".." || len(r.steps) == 0 {
			d.fail(v, `%s must end in the folders to match, as in "art/*"; use root for one folder`, v)
			return e
		}
		e.routes = append(e.routes, r)
	}
	return e
}

// match is a folder that an each fits, and the folder its search began in.
type match struct{ folder, base string }

// expansion is what an each finds on disk.
type expansion struct {
	matches []match
	listed  []string // the folders that were listed, or would be if they existed
	failed  map[string]error
	rooted  bool // the folder before the first wildcard exists
	seen    map[visit]bool
}

type visit struct {
	dir         string
	route, step int
}

func (e *each) expand() *expansion {
	x := &expansion{failed: map[string]error{}, seen: map[visit]bool{}}
	for i, r := range e.routes {
		x.walk(r, visit{dir: r.base, route: i})
	}
	slices.SortStableFunc(x.matches, func(a, b match) int { return strings.Compare(a.folder, b.folder) })
	x.matches = slices.CompactFunc(x.matches, func(a, b match) bool { return a.folder == b.folder })
	return x
}

func (x *expansion) walk(r route, at visit) {
	if at.step == len(r.steps) {
		x.matches = append(x.matches, match{at.dir, r.base})
		return
	}
	if x.seen[at] {
		return
	}
	x.seen[at] = true
	x.listed = append(x.listed, at.dir)
	entries, err := os.ReadDir(at.dir)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			x.failed[at.dir] = err
		}
		return
	}
	x.rooted = x.rooted || at.step >= r.fixed
	s := r.steps[at.step]
	if s == nil {
		x.walk(r, visit{at.dir, at.route, at.step + 1})
	}
	for _, entry := range entries {
		name := entry.Name()
		switch child := filepath.Join(at.dir, name); {
		case hiddenFolder(name) || entry.Type().IsRegular():
		case s == nil:
			// ** does not follow links, so it cannot go round in circles.
			if entry.IsDir() {
				x.walk(r, visit{child, at.route, at.step})
			}
		case s.fits(norm.NFC.String(name)) && (entry.IsDir() || x.leadsToFolder(child)):
			x.walk(r, visit{child, at.route, at.step + 1})
		}
	}
}

func (x *expansion) leadsToFolder(link string) bool {
	info, err := os.Stat(link)
	if errors.Is(err, fs.ErrPermission) {
		x.failed[link] = err
	}
	return err == nil && info.IsDir()
}
