package daemon

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/watch"
)

// routing is what the loop needs to find the targets that a changed path concerns. Its work grows
// with the depth of the path, and not with the number of targets.
type routing struct {
	parents   []string            // the folders whose children decide what `each` finds
	extras    map[string][]string // by target: its inputs that no rule takes, as absolute paths
	newExtras []string            // the targets whose extras have yet to be watched

	dependents []*build.Target // the groups that have `depends`

	parentsAt, rootsAt, outsAt, extrasAt pathTable
}

// pathTable finds targets by a path of theirs.
type pathTable struct {
	at    map[string][]*build.Target // whose path it is
	below map[string][]*build.Target // whose path it is, or lies below it
}

func newPathTable() pathTable {
	return pathTable{map[string][]*build.Target{}, map[string][]*build.Target{}}
}

func (p pathTable) add(path string, t *build.Target) {
	p.at[path] = append(p.at[path], t)
	for dir := range disk.Upward(path) {
		p.below[dir] = append(p.below[dir], t)
	}
}

// watch tells the watcher which folders matter, and notes whose they are.
func (d *daemon) watch() {
	folders := []watch.Target{{Path: d.card.Dir}, {Path: control.StateDir(d.card.Dir)}}
	d.parentsAt, d.rootsAt, d.outsAt, d.extrasAt = newPathTable(), newPathTable(), newPathTable(), newPathTable()
	d.dependents = nil
	for _, dir := range d.parents {
		folders = append(folders, watch.Target{Path: dir})
		d.parentsAt.add(dir, nil)
	}
	var targets []*build.Target
	if project := d.project.Load(); project != nil {
		targets = project.Targets
	}
	for _, t := range targets {
		for _, out := range t.Outs {
			if d.outsAt.at[out] == nil {
				folders = append(folders, watch.Target{Path: out, Recursive: true, Skip: d.holdsNoOutput})
			}
			d.outsAt.add(out, t)
		}
		if len(t.Outs) > 1 {
			folders = append(folders, watch.Target{Path: t.Out}) // for the ledger
		}
		if t.HasRoot() {
			folders = append(folders, matching(t.Root, t))
			d.rootsAt.add(t.Root, t)
		}
		if t.Depends != nil {
			folders = append(folders, matching(d.card.Dir, t.Depends))
			d.dependents = append(d.dependents, t)
		}
		for _, extra := range d.extras[t.ID] {
			folders = append(folders, watch.Target{Path: filepath.Dir(extra)})
			d.extrasAt.add(extra, t)
		}
	}
	d.watcher.Watch(folders)
}

// matching returns root and those folders below it that a matcher enters.
func matching(root string, m scan.Matcher) watch.Target {
	return watch.Target{Path: root, Recursive: true, Skip: func(dir string) bool {
		rel, _ := disk.Below(root, dir)
		return !m.Enters(rel)
	}}
}

// holdsNoOutput keeps the watcher out of a game's own folders below an output folder.
func (d *daemon) holdsNoOutput(dir string) bool { return len(d.builder.Writers(dir)) == 0 }

func (d *daemon) setExtras(id string, extras []string) {
	d.extras[id] = extras
	d.newExtras = append(d.newExtras, id)
}

// watchNewExtras watches the extras that jobs have found. One that is new may have changed before it
// was watched, so its target is looked at again.
func (d *daemon) watchNewExtras() {
	if len(d.newExtras) == 0 {
		return
	}
	d.watch()
	for _, id := range d.newExtras {
		d.follower(id).touch()
	}
	d.newExtras = nil
}

// reshapes reports whether a batch could alter which targets there are, or where their folders lead.
func (d *daemon) reshapes(batch watch.Batch) bool {
	project := d.project.Load()
	return batch.Rescan || slices.ContainsFunc(batch.Paths, func(changed string) bool {
		if len(project.Errors) > 0 || d.parentsAt.at[filepath.Dir(changed)] != nil && !d.isSaveOfMatch(changed) || d.parentsAt.below[changed] != nil {
			return true
		}
		hasMoved := func(t *build.Target) bool {
			leadsTo := func(out, realOut string) bool { return disk.Real(out) == realOut }
			return t.HasRoot() && !leadsTo(t.Root, t.RealRoot) || !slices.EqualFunc(t.Outs, t.RealOuts, leadsTo)
		}
		return slices.ContainsFunc(slices.Concat(d.rootsAt.below[changed], d.outsAt.below[changed]), hasMoved) || d.mayBeStray(changed)
	})
}

// isSaveOfMatch reports whether a path is a file that an `each` has found, and is still there.
func (d *daemon) isSaveOfMatch(changed string) bool {
	hasIt := func(t *build.Target) bool { return slices.Contains(t.Only, filepath.Base(changed)) }
	if !slices.ContainsFunc(d.rootsAt.at[filepath.Dir(changed)], hasIt) {
		return false
	}
	_, err := disk.Stat(changed)
	return err == nil
}

// mayBeStray reports whether a path is a source that somebody has put in an output folder.
func (d *daemon) mayBeStray(changed string) bool {
	for root := range disk.Upward(changed) {
		rel, _ := disk.Below(root, changed)
		for _, t := range d.rootsAt.at[root] {
			if t.InOut(rel) && (t.Takes(rel) || t.Enters(rel) && path.Ext(rel) == "") && len(d.builder.Writers(changed)) == 0 {
				return true
			}
		}
	}
	return false
}

// route has each target look at the changed paths that concern it.
func (d *daemon) route(batch watch.Batch) {
	touched := map[*build.Target][]string{}
	if batch.Rescan {
		for _, t := range d.project.Load().Targets {
			touched[t] = []string{""}
		}
	}
	for _, changed := range batch.Paths {
		d.routeInput(changed, touched)
		d.routeOutput(changed)
	}
	for t, paths := range touched {
		d.follower(t.ID).touch(paths...)
	}
}

func (d *daemon) routeInput(changed string, touched map[*build.Target][]string) {
	project := d.project.Load()
	for _, t := range d.rootsAt.below[changed] {
		touched[t] = append(touched[t], "")
	}
	basename, isLedger := publish.LedgerOf(filepath.Base(changed))
	if !isLedger {
		d.routeSource(changed, touched)
		return
	}
	// A ledger decides which of the files beside it are sources, or of those in its atlas's two folders.
	folders := []string{filepath.Dir(changed)}
	for _, id := range d.builder.Writers(changed) {
		if t := project.Target(id); t != nil && t.Basename == basename && t.Out == folders[0] {
			folders = t.Outs
		}
	}
	for _, folder := range folders {
		d.routeSource(folder, touched)
	}
}

func (d *daemon) routeSource(changed string, touched map[*build.Target][]string) {
	project, extraUsers := d.project.Load(), d.extrasAt.below[changed]
	for _, t := range d.dependents {
		rel, inProject := disk.Below(d.card.Dir, changed)
		if inProject && (t.Depends.Takes(rel) || t.Depends.Enters(rel) && disk.IsFolder(changed)) && !d.builder.IsProgramFile(project, t, changed) {
			extraUsers = append(slices.Clip(extraUsers), t)
		}
	}
	for _, t := range extraUsers {
		touched[t] = slices.Clip(touched[t]) // extras are looked at in every scan
	}
	for root := range disk.Upward(changed) {
		rel, _ := disk.Below(root, changed)
		for _, t := range d.rootsAt.at[root] {
			listing := d.builder.State(t.ID).Listing
			isPage := t.Takes(rel) && listing.Files.Get(rel) == nil && slices.ContainsFunc(d.builder.Writers(changed), hasPages)
			if !isPage && !t.InOut(rel) && project.Scanner(t).Concerns(listing, rel) {
				touched[t] = append(touched[t], rel)
			}
		}
	}
}

func hasPages(id string) bool { return build.KindOf(id).HasPages }

func (d *daemon) routeOutput(changed string) {
	ids := d.builder.Writers(changed)
	for _, t := range d.outsAt.below[changed] {
		ids = append(ids, t.ID)
	}
	now := d.clock.Now()
	for _, id := range ids {
		if d.present[id] {
			d.follower(id).doubt(changed)
			d.follower(id).verify.Set(now.Add(verifyDelay))
		}
	}
	if len(ids) > 0 && len(d.damaged) > 0 {
		d.restore.Note(now)
	}
}
