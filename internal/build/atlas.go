package build

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/build/scan"
	"github.com/packrat-build/packrat/internal/build/store"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

func (p *Project) atlasTarget(a *config.Atlas) *Target {
	t := &Target{
		ID: a.Name, Name: a.Name, Label: fmt.Sprintf("the atlas %q", a.Name), Line: a.Line, Bundle: a.Bundle(),
		Matcher: a, Basename: a.Basename, Settings: a.Fingerprint(), Atlas: a, kind: atlasKind{},
	}
	p.locate(t, a.Root, a.Out)
	for _, template := range a.Templates {
		t.Templates = append(t.Templates, disk.Relative(a.Root, disk.Absolute(p.Dir, template.Source)))
	}
	return t
}

type atlasKind struct{}

// scan keeps the files that it reads, since they are about to be decoded.
func (atlasKind) scan(j *job, old *scan.Listing, paths []string) *scan.Listing {
	scanner := j.scanner()
	scanner.Read = j.stash.keepSource
	return scanner.Update(old, paths)
}

func (atlasKind) bring(ctx context.Context, j *job, d decision) error {
	j.Report.Warnings = append(j.Report.Warnings, j.Target.Atlas.Unmatched(j.State.summary.paths)...)
	j.Report.Notes = j.passedOver(j.Report.Notes)
	if packed := j.State.Packed; packed != nil {
		j.stash.earlier = packed.Pages
	}
	err := j.bringAtlas(ctx, d)
	if errors.Is(err, errCanonicalAtHand) {
		j.goal = Canonical
		d.action = restore
		return j.bringAtlas(ctx, d)
	}
	return err
}

// passedOver turns a note for each file of art that was not taken into one for the atlas.
func (j *job) passedOver(notes spec.Problems) spec.Problems {
	for _, f := range j.State.Listing.Documents {
		if f.Foreign && !j.Target.Atlas.Reads(spec.ReadSheets) {
			notes = append(notes, spec.Problemf(path.Join(j.Target.ShownRoot, f.Path),
				`it is another tool's sheet; add "sheets" to also_read to pack its frames one by one`))
		}
	}
	if len(notes) > 1 {
		notes[0].Message += fmt.Sprintf(" (files passed over in this atlas: %d)", len(notes))
	}
	return notes[:min(1, len(notes))]
}

// known is a result of the inputs that need not be made again.
type known struct {
	*graph.Result
	recorded bool // it is the last build's, and not a cache's
	live     bool
}

func (j *job) bringAtlas(ctx context.Context, d decision) error {
	packed := j.State.Packed
	inMemory := packed != nil && packed.Key == j.key
	if inMemory && packed.Deferred && j.goal == Quick {
		j.reportDeferred(packed.Atlas, spec.StatusFresh)
		return nil
	}
	var found *known
	switch d.action {
	case fresh:
		found = &known{Result: &j.State.Record.Result, recorded: true, live: j.State.Record.Live}
	case restore:
		found = j.lookup(ctx)
	}
	needsAtlas := j.purpose == examining || j.purpose == applying && j.session.Builder.Resident
	isShown := found != nil && found.recorded && inMemory && !packed.Deferred
	if found == nil || needsAtlas && !isShown {
		return j.pack(ctx, found, false)
	}
	err := j.publish(product{Result: found.Result, live: found.live, source: j.stash.supply(found.Result)})
	if errors.Is(err, store.ErrLost) {
		return j.pack(ctx, found, true)
	}
	if err == nil && j.purpose == applying && !j.goal.allowsLive() {
		j.State.Record = j.State.cached(j.session.Store)
	}
	return err
}

// pack builds the atlas from the nearest earlier result, and publishes it. repaint says that the
// pages of that result are lost.
func (j *job) pack(ctx context.Context, found *known, repaint bool) error {
	in, err := j.packInput()
	if err != nil {
		return err
	}
	in.Previous, in.Repaint = j.previous(ctx, found), repaint
	if packed := j.State.Packed; packed != nil && in.Previous == packed.Atlas {
		for _, f := range packed.edits(j) {
			in.Edited = append(in.Edited, packFile(j.Target.Atlas, f))
		}
	}
	if in.Edited == nil {
		in.Files = packFiles(j.Target.Atlas, j.State.Listing)
	}
	for {
		atlas, err := pack.Build(ctx, in)
		if err != nil {
			return err
		}
		if atlas.Live && j.purpose == applying && j.session.Store.Result(j.key, j.acceptsOwn) != nil {
			return errCanonicalAtHand
		}
		err = j.deliver(ctx, in, atlas, found)
		if !errors.Is(err, store.ErrLost) || in.Repaint {
			return err
		}
		// A page that was counted on is in no cache, and no longer in the output folder.
		in.Previous, in.Repaint = atlas, true
	}
}

func (j *job) packInput() (pack.Input, error) {
	t, listing := j.Target, j.State.Listing
	in := pack.Input{
		Options: &t.Atlas.Options, Root: t.ShownRoot, Store: j.stash,
		Live: j.goal.allowsLive(), Finish: j.goal == Live, Budget: j.session.Builder.pixels,
		Scratch: func() (pack.Scratch, error) { return disk.NewScratch(j.session.Builder.StateDir) },
	}
	if j.session.Progress != nil {
		in.Progress = j.progress
	}
	for _, rel := range t.Templates {
		at, _ := scan.Find(paged.Of(listing.Extras), rel)
		text, err := j.stash.Source(&pack.File{Path: rel, Hash: listing.Extras[at].Hash})
		if err != nil {
			return in, spec.ProblemsOf(j.project.Relative(disk.Absolute(t.Root, rel)), err)
		}
		in.Templates = append(in.Templates, text)
	}
	return in, nil
}

func packFile(a *config.Atlas, f *graph.File) pack.File {
	return pack.File{Path: f.Path, Hash: f.Hash, Options: a.Sprite(f.Path), Needs: f.Needs(), Support: f.Foreign}
}

// packFiles returns an atlas's inputs as pack takes them.
func packFiles(a *config.Atlas, l *scan.Listing) []pack.File {
	files := make([]pack.File, 0, l.Files.Len()+len(l.Extras))
	for _, f := range l.Files.All() {
		files = append(files, packFile(a, f))
	}
	for _, f := range l.Extras {
		at, found := slices.BinarySearchFunc(files, f.Path, func(f pack.File, p string) int { return strings.Compare(f.Path, p) })
		if !found {
			files = slices.Insert(files, at, pack.File{Path: f.Path, Hash: f.Hash, Support: true})
		}
	}
	return files
}

// deliver publishes an atlas that was just packed from in, and keeps what later builds can use.
func (j *job) deliver(ctx context.Context, in pack.Input, atlas *pack.Atlas, found *known) error {
	report := &j.Report
	report.Decoded = max(report.Decoded, atlas.Decoded)
	report.PagesEncoded += atlas.PagesEncoded
	report.BlocksEncoded += atlas.BlocksEncoded
	worked := report.Decoded+report.PagesEncoded > 0

	packed := &Packed{Atlas: atlas, Inputs: j.inputs, Listing: j.State.Listing, Key: j.key}
	resident := j.purpose == applying && j.session.Builder.Resident
	if resident {
		if err := j.show(ctx, in, packed); err != nil {
			return err
		}
	}
	if atlas.Deferred {
		j.reportDeferred(atlas, spec.StatusBuilt)
	} else {
		made := worked || found == nil && len(report.Reasons) > 0
		result := j.resultOf(atlas, found)
		if err := j.publish(product{Result: result, live: atlas.Live, source: j.stash.supply(result), made: made}); err != nil {
			return err
		}
	}
	if resident {
		j.stash.remember()
	}
	if resident || j.purpose == examining {
		j.State.Packed = packed
	}
	// Saving a result would delay a save's message, so under a live goal it is left to Flush.
	if !j.goal.allowsLive() && (found == nil || worked) && report.Status != spec.StatusStale {
		j.State.Record = cacheResult(j.session.Store, j.State.Record, atlas, j.stash.Get)
	}
	return nil
}

func (j *job) resultOf(atlas *pack.Atlas, found *known) *graph.Result {
	r := &graph.Result{
		Key: j.key, Frames: atlas.Frames, Pages: atlas.Pages, Area: atlas.Area, Covered: atlas.Covered,
		Warnings: atlas.Warnings, Notes: atlas.Notes, UnmatchedRules: atlas.UnmatchedRules,
	}
	if len(atlas.Encodings) > 1 || j.Target.Atlas.Image != spec.ImagePNG {
		r.Encodings = atlas.Encodings // for plain PNG there is no choice to inform
	}
	for i, o := range atlas.Outputs {
		r.Outputs = append(r.Outputs, graph.Output(o))
		r.Origins = append(r.Origins, graph.Origin{OutputRole: atlas.Roles[i]})
	}
	if found != nil {
		r.State = found.State
	} else if j.State.Record != nil {
		r.State = j.State.Record.State
	}
	return r
}

// reportDeferred describes an atlas whose outputs have yet to be made.
func (j *job) reportDeferred(atlas *pack.Atlas, status string) {
	j.describe(j.resultOf(atlas, nil))
	j.Report.Status, j.Report.Live, j.Report.Pending = status, true, true
	j.Report.Warnings = append(j.Report.Warnings, atlas.Warnings...)
	j.Report.Notes = append(j.Report.Notes, atlas.Notes...)
}
