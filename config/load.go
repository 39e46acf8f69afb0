package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/textfile"
	"github.com/packrat-build/packrat/internal/spec"
)

// FileName is the name of a project's config file.
const FileName = "packrat.toml"

// Find returns the absolute path of the config file in dir or the nearest folder above it.
func Find(dir string) (string, error) {
	start, err := filepath.Abs(dir)
	if err == nil {
		_, err = os.Stat(start)
	}
	if err != nil {
		return "", fmt.Errorf("cannot look for %s in %s: %w", FileName, dir, disk.Cause(err))
	}
	for at := range disk.Upward(start) {
		// A broken link counts: Load explains it, where going on would build another project.
		file := filepath.Join(at, FileName)
		if _, err := os.Lstat(file); err == nil {
			return file, nil
		}
	}
	if _, err := os.Stat(filepath.Join(start, FileName+".txt")); err == nil {
		return "", fmt.Errorf("no %s in %s, but there is a %[1]s.txt; rename it, or run `packrat init`", FileName, start)
	}
	return "", fmt.Errorf("no %s in %s or any folder above it; run `packrat init` to write one", FileName, start)
}

// Load reads and checks a config file, given the declarations of the built-in formats. It reads
// no other file. Its error is a spec.Problems that holds every mistake, in line order.
func Load(file string, formats []spec.Format) (*Project, error) {
	abs, err := filepath.Abs(file)
	var data []byte
	if err == nil {
		data, err = read(abs)
	}
	if err != nil {
		return nil, spec.ProblemsOf(filepath.Base(file), err)
	}
	return decode(abs, data, formats)
}

func read(file string) ([]byte, error) {
	data, _, err := disk.Read(file, spec.MaxConfigBytes)
	switch _, tooLarge := errors.AsType[*disk.TooLargeError](err); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("does not exist; run `packrat init` to write one")
	case errors.Is(err, disk.ErrNotFile):
		return nil, errors.New("is not a regular file; move it away and run `packrat init`")
	case tooLarge:
		return nil, fmt.Errorf("is larger than the limit of %d MiB; use each and [defaults] to shorten it", spec.MaxConfigBytes>>20)
	case err != nil:
		return nil, fmt.Errorf("cannot be read: %w; %s", disk.Cause(err), disk.Advice(err))
	}
	return data, nil
}

func newProject(file, dir string, formats []spec.Format) (*Project, *decoder) {
	p := &Project{File: file, Dir: dir, Serve: defaultServe, Cache: defaultCache, formats: formats}
	return p, &decoder{file: p.shownFile(), dir: dir, formats: formats}
}

// sections holds the top-level tables. Atlases, groups and indexes wait here until the whole file
// has been seen, because [defaults] may come after them.
type sections struct {
	project                  *Project
	defaults                 *block
	atlases, groups, indexes []*value
}

var topKeys = keyTable[sections]{
	newKey("defaults", "settings for every atlas that does not set them itself", defined("atlas"),
		func(d *decoder, v *value, s *sections) { s.defaults = d.block(s.defaults, v, "in [defaults]") }),
	tablesKey("atlas", "folders of sprites to pack into pages",
		func(_ *decoder, table *value, s *sections) { s.atlases = append(s.atlases, table) }),
	tablesKey("files", "groups of other files, such as sounds and levels, to copy or convert",
		func(_ *decoder, table *value, s *sections) { s.groups = append(s.groups, table) }),
	tablesKey("index", "files that list every atlas and every group's files, for a game's loader",
		func(_ *decoder, table *value, s *sections) { s.indexes = append(s.indexes, table) }),
	newKey("serve", "settings of the daemon that `packrat serve` starts", defined("serve"),
		func(d *decoder, v *value, s *sections) { serveKeys.read(d, v, "in [serve]", &s.project.Serve) }),
	newKey("cache", "where the results of builds are kept for reuse", defined("cache"),
		func(d *decoder, v *value, s *sections) { cacheKeys.read(d, v, "in [cache]", &s.project.Cache) }),
}

func decode(file string, data []byte, formats []spec.Format) (*Project, error) {
	p, d := newProject(file, filepath.Dir(file), formats)
	data, err := textfile.UTF8(data)
	if err != nil {
		return nil, spec.ProblemsOf(d.file, err)
	}
	top := d.parse(data)
	if top == nil {
		return nil, d.err()
	}
	found := sections{project: p, defaults: newBlock()}
	topKeys.read(d, top, "at the top of the file", &found)
	defaults := found.defaults
	if len(found.atlases)+len(found.groups) == 0 && len(d.problems) == 0 {
		d.failAt(0, "has no atlas; add an [[atlas]] with root = \"art\", or remove the file and run `packrat init`")
	}
	for key, r := range defaults.fileNames {
		r.inherited = true
		defaults.fileNames[key] = r
	}
	inherited := len(defaults.globs()) + len(defaults.rules) + len(defaults.AnimationRules) + len(defaults.templates) + len(defaults.fonts)
	for _, table := range found.atlases {
		if !d.spend(len(atlasKeys) + inherited) {
			break
		}
		b := d.block(defaults, table, "in [[atlas]]")
		d.settle(b)
		if table.kind == kindTable && d.located(b, table) {
			p.blocks = append(p.blocks, b)
		}
	}
	for _, table := range found.groups {
		if !d.spend(len(atlasKeys)) {
			break
		}
		b := d.group(table)
		if table.kind == kindTable && d.located(b, table) {
			p.blocks = append(p.blocks, b)
		}
	}
	for _, table := range found.indexes {
		if d.spend(len(p.blocks) + len(p.indexes)) {
			d.index(table, p)
		}
	}
	return d.finish(p)
}

// located reports whether b says where its art is and what it is called.
func (d *decoder) located(b *block, table *value) bool {
	switch {
	case strings.Contains(b.Name, fileMark):
		if b.each != nil && b.matchesFiles() {
			return true
		}
		d.failAt(b.lineOf("name"), `{file} needs an atlas whose each matches files, such as "art/*.aseprite"; did you mean {folder}?`)
	case b.each != nil && b.Name != "" && !strings.Contains(b.Name, folderMark):
		d.failAt(b.lineOf("name"), `each names its atlases after their folders or files; drop name, or write one such as "%s-{folder}" or "%[1]s-{file}"`, b.Name)
	case b.each != nil:
		return true
	case b.hasOnlyFonts() && b.has("name"):
		return b.Name != ""
	case b.hasOnlyFonts():
		d.failAt(b.line, "this atlas needs root, the folder of its art, or a name if it has only fonts")
	case !b.has("root") && !misspelt(table, "root", "each"):
		d.failAt(b.line, `this %s needs root, the folder of its art, or each, such as "art/*", for one %[1]s a folder`, b.kind())
	case strings.Contains(b.root, atlasMark) && (!b.has("name") || strings.Contains(b.Name, folderMark)):
		d.failAt(b.line, "this atlas needs a name, for the {atlas} in its root")
	default:
		return b.root != "" && (b.Name != "" || !b.has("name"))
	}
	return false
}

// finish makes the checks that span atlases, as far as they need no disk.
func (d *decoder) finish(p *Project) (*Project, error) {
	p.addrChosen = d.addrChosen
	var plain []*Atlas
	users := map[*glob]int{}
	for _, b := range p.blocks {
		for _, g := range b.globs() {
			users[g]++
			g.shared = g.shared || b.each != nil || users[g] > 1
		}
		if b.each == nil {
			plain = append(plain, p.plain(b))
			continue
		}
		// What is wrong for a stand-in folder is wrong for every folder.
		routes := b.each.routes
		if len(routes) == 1 && len(routes[0].steps) == 1 && !b.matchesFiles() {
			standIn := p.atlas(b, filepath.Join(routes[0].base, "(each)"))
			_, problems := p.withoutConflicts([]*Atlas{standIn}, fold)
			d.adopt(problems)
		}
	}
	_, problems := p.withoutConflicts(plain, fold)
	d.adopt(problems)
	if err := d.err(); err != nil {
		return nil, err
	}
	return p, nil
}

func (d *decoder) adopt(problems spec.Problems) {
	for _, p := range problems {
		d.failAt(p.Line, "%s", p.Message)
	}
}
