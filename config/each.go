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
		if pattern = path.Clean(pattern); path.Base(pattern) == "**" {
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

// outputs is where a project writes, as places.
type outputs struct {
	writers map[string][]*Atlas // by out folder
	whole   map[string]bool     // folders that are packrat's altogether, such as the dist of dist/{atlas}
	above   map[string]bool     // folders on the way to any of those
}

// withoutOutputs drops the atlases that an each found among the project's own outputs. bases
// holds the folder in which the search for each such atlas began.
func (p *Project) withoutOutputs(atlases []*Atlas, bases map[*Atlas]string, place placer) []*Atlas {
	o := outputs{map[string][]*Atlas{}, map[string]bool{}, map[string]bool{}}
	note := func(folder string) string {
		at := place(folder)
		for dir := range upward(filepath.Dir(at)) {
			o.above[dir] = true
		}
		return at
	}
	for _, a := range atlases {
		out := note(a.Out)
		o.writers[out] = append(o.writers[out], a)
	}
	for _, b := range p.blocks {
		if before, _, varies := strings.Cut(b.out, atlasMark); b.each != nil {
			if varies {
				before, _ = path.Split(before)
			}
			o.whole[note(absolute(p.Dir, before))] = true
		}
	}
	if p.Cache.Dir != "" {
		o.whole[note(p.Cache.Dir)] = true
	}
	return slices.DeleteFunc(atlases, func(a *Atlas) bool {
		base, found := bases[a]
		if !found {
			return false
		}
		// An out at or above the base is a mistake to report, not a folder to step around.
		for dir := range upward(place(a.Root)) {
			if within(place(base), dir) {
				break
			}
			if o.holds(dir, a) {
				return true
			}
		}
		return o.fill(a.Root, a, place)
	})
}

// holds reports whether dir is an output folder of anything but a alone.
func (o outputs) holds(dir string, a *Atlas) bool {
	return o.whole[dir] || slices.ContainsFunc(o.writers[dir], func(writer *Atlas) bool { return writer != a })
}

// fill reports whether folder is there only to hold outputs, so that the first build does not
// add an atlas by making it.
func (o outputs) fill(folder string, a *Atlas, place placer) bool {
	if !o.above[place(folder)] {
		return false
	}
	entries, err := os.ReadDir(folder)
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return hiddenFolder(e.Name()) || e.Name() == "Thumbs.db" })
	return err == nil && len(entries) > 0 && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		child := filepath.Join(folder, e.Name())
		return !o.holds(place(child), a) && (!e.IsDir() || !o.fill(child, a, place))
	})
}
