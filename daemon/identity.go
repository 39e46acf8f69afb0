package daemon

import (
	"net/http"
	"path/filepath"
	"slices"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command/control"
	"github.com/packrat-build/packrat/internal/spec"
)

// identify tells the hub whose it is. It runs before the first build replaces what games have loaded.
func (d *daemon) identify(project *build.Project) {
	// The ID is the same at each start and differs for a copy of the project, yet names no path.
	d.hub.project = spec.Sum([]byte("packrat project\x00" + disk.Real(project.Dir))).String()[:16]
	d.hub.written = readHistory(project)
	d.hub.listings = newListings(filepath.Join(control.StateDir(project.Dir), "followed"))
	for _, t := range project.Targets {
		if record := d.builder.State(t.ID).Record; record != nil {
			d.hub.written.noteOutputs(nil, record.Outputs)
		}
	}
}

// fitOf decides whether a game is this project's. The surest evidence is heard first.
func (d *daemon) fitOf(game evidence) spec.Fit {
	switch {
	case game.project != "" && game.project != d.hub.project:
		return spec.FitForeign
	case game.project != "" || d.gate.ownToken:
		return spec.FitCurrent
	}
	project := d.project.Load()
	at, home := homeOf(project, game)
	switch {
	case home == project.File && at == 0:
		return spec.FitCurrent
	case home != project.File && home != "" && couldOwn(home, game):
		return spec.FitForeign
	}
	fit := d.fitOfFiles(project, game.held)
	if len(game.held) == 0 && len(game.folders) > 0 {
		fit = d.fitOfFolder(project, game.folders[0], game.wants)
	}
	if fit == spec.FitUnknown && (!game.guessed || home == project.File) {
		return spec.FitCurrent
	}
	return fit
}

// homeOf returns the first of a game's folders that belongs to any project, and that project's config file.
func homeOf(own *build.Project, game evidence) (at int, file string) {
	for i, folder := range game.folders {
		if file := configAt(own, folder); file != "" {
			return i, file
		}
	}
	return 0, ""
}

// fitOfFiles judges a game by what it has loaded. Two projects may share an atlas or a page, so one
// page that this project never wrote outweighs any that it did.
func (d *daemon) fitOfFiles(project *build.Project, held []heldFile) spec.Fit {
	var current, earlier, strange int
	for _, f := range held {
		switch {
		case d.hub.hasOutput(f.mark):
			current++
		case d.hub.written.has(f.mark) || d.hasCached(project, f.hash):
			earlier++
		case f.target == "": // it may be no output at all
		case slices.ContainsFunc(project.Targets, func(t *build.Target) bool { return t.Kind.HasPages && t.Name == f.target }):
			return spec.FitForeign
		default:
			strange++
		}
	}
	switch {
	case current+earlier+strange == 0:
		return spec.FitUnknown
	case current+earlier == 0:
		return spec.FitForeign
	case earlier+strange == 0:
		return spec.FitCurrent
	}
	return spec.FitEarlier
}

// hasCached finds what `packrat build` wrote while no daemon ran. A cache that was moved may be shared, and proves nothing.
func (d *daemon) hasCached(project *build.Project, hash spec.Hash) bool {
	if d.CacheDir != "" || project.Cache.Dir != "" {
		return false
	}
	_, giveBack, err := d.store.Load().Borrow(hash)
	giveBack()
	return err == nil
}

// fitOfFolder judges a game that cannot say what it has loaded by the outputs that lie below its folder.
func (d *daemon) fitOfFolder(project *build.Project, folder string, wants []string) spec.Fit {
	wanted := slices.DeleteFunc(slices.Clone(project.Targets), func(t *build.Target) bool { return !slices.Contains(wants, t.Name) })
	var held []heldFile
	var ours, others bool
	for _, s := range shelvesBelow(folder, wanted) {
		switch home := configAt(project, s.dir); {
		case home == project.File:
			ours = true
		case home != "" && home != configAt(project, folder):
			others = true
		default:
			for _, hash := range ledgerHashes(s.dir, s.target.Basename) {
				held = append(held, heldFile{s.target.Name, markOf(hash), hash})
			}
		}
	}
	fit := d.fitOfFiles(project, held[:min(len(held), mostHeld)])
	switch {
	case !others && ours && fit != spec.FitForeign:
		return spec.FitCurrent
	case ours || others && fit != spec.FitUnknown:
		return spec.FitUnknown // the game may have loaded either
	case others:
		return spec.FitForeign
	}
	return fit
}

// hasOutput reports whether any target's outputs, as games know them now, include a file.
func (h *hub) hasOutput(m mark) bool {
	var lists [][]spec.Output
	h.mu.Lock()
	for _, t := range h.targets {
		if t.snapshot != nil {
			lists = append(lists, t.snapshot.outputs)
		}
	}
	h.mu.Unlock()
	return slices.ContainsFunc(lists, func(outputs []spec.Output) bool {
		return slices.ContainsFunc(outputs, func(o spec.Output) bool { return markOf(o.Hash) == m })
	})
}

// forOwnGames refuses a stream to a game that is not known to be this project's.
func (d *daemon) forOwnGames(stream http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		game := evidenceOf(r)
		fit := d.fitOf(game)
		// A copy of a project has the earlier outputs of the original, whose own daemon may be on a later port.
		yields := fit == spec.FitEarlier && game.guessed && d.gate.neighbourClaims(r)
		if fit == spec.FitForeign || fit == spec.FitUnknown || yields {
			http.Error(w, "this daemon does not serve the game's project; run `packrat serve` there", http.StatusMisdirectedRequest)
			return
		}
		stream(w, r)
	}
}

// serveHello gives a verdict too if it is asked for. A browser can read no refusal of a WebSocket,
// and logs every other.
func (d *daemon) serveHello(w http.ResponseWriter, r *http.Request) {
	if !r.URL.Query().Has("verdict") {
		writeJSON(w, d.hub.hello())
		return
	}
	writeJSON(w, spec.Verdict{Project: d.hub.project, Fit: d.fitOf(evidenceOf(r)), Neighbours: d.gate.neighbours(), Samples: d.samples()})
}

// samples returns the first page of each atlas whose outputs lie in the project.
func (d *daemon) samples() map[string]string {
	project, pages := d.project.Load(), map[string]string{}
	for _, t := range project.Targets {
		record := d.builder.State(t.ID).Record
		if !t.Kind.HasPages || record == nil || len(record.Outputs) == 0 {
			continue
		}
		if page, inside := disk.Below(project.Dir, filepath.Join(t.Out, record.Outputs[0].Name)); inside {
			pages[t.Name] = page
		}
	}
	return pages
}
