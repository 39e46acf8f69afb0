package survey

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/evidence"
	"github.com/packrat-build/packrat/internal/foreign/survey/proof"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/internal/spec"
)

// lead is what is known of the origin of one sheet.
type lead struct {
	sheet    *shipped.Sheet
	match    *evidence.Match // nil if there is a doubt
	doubt    error
	sources  map[string]bool
	settings *oldSettings // that it was most likely made by, or nil
}

// proposeSwitch proposes an atlas for each sheet that has sources, and then the settings that no sheet speaks for.
func (s *surveyor) proposeSwitch(settings []*oldSettings) {
	listed := map[*oldSettings][]*shipped.Sheet{}
	var leads []*lead
	for _, sheet := range s.sheets {
		isCopier := func(o *oldSettings) bool {
			return o.IsFiles && (draft.Within(o.Root, sheet.Path()) || draft.Within(o.Out, sheet.Path()))
		}
		switch lister := listerOf(sheet, settings); {
		case lister != nil && sheet.Obstacle == "":
			listed[lister] = append(listed[lister], sheet)
		case slices.ContainsFunc(settings, isCopier):
			s.causes[sheet] = errors.New(cmp.Or(sheet.Obstacle, "the old settings do not pack it"))
		default:
			leads = append(leads, &lead{sheet: sheet})
		}
	}
	library := s.library()
	parallel.For(len(leads), func(i int) { leads[i].follow(library, settings) })
	packed := map[string]bool{} // the sources of all sheets
	for _, l := range leads {
		maps.Copy(packed, l.sources)
	}
	// Of two sheets with one name, the deeper is more often the one that was put aside.
	slices.SortStableFunc(leads, func(a, b *lead) int { return strings.Count(a.sheet.Path(), "/") - strings.Count(b.sheet.Path(), "/") })
	for _, l := range leads {
		s.proposeFor(l, packed)
	}
	for _, o := range settings {
		if !slices.ContainsFunc(leads, func(l *lead) bool { return l.settings == o }) {
			s.proposeSettings(o, listed[o], leads)
		}
	}
}

func (s *surveyor) library() *evidence.Library {
	var paths []string
	sizes := map[string]image.Point{}
	for _, p := range s.pictures {
		if !s.pages[p.path] && p.ext() != ".atlas" && !spec.IsDrawing(p.path) {
			paths, sizes[p.path] = append(paths, p.path), p.size
		}
	}
	return evidence.NewLibrary(s.Project, paths, sizes)
}

// follow finds the sources of the sheet, and the settings that go with them.
func (l *lead) follow(library *evidence.Library, settings []*oldSettings) {
	writers := writersOf(l.sheet, settings)
	likely := writers
	if len(writers) == 0 {
		likely = slices.DeleteFunc(slices.Clone(settings), func(o *oldSettings) bool { return o.Sheet != "" || o.IsFiles })
	} else {
		l.settings = writers[0]
	}
	if l.sheet.Obstacle != "" {
		l.doubt = errors.New(l.sheet.Obstacle)
		return
	}
	match, err := library.Match(l.sheet, func(file string) bool {
		return slices.ContainsFunc(likely, func(o *oldSettings) bool { return o.takes[file] })
	})
	if l.doubt = err; err != nil {
		return
	}
	sources, most := match.Sources(), 0
	for _, o := range likely {
		if share := o.share(sources); 2*share > len(sources) && (share > most || share == most && len(o.takes) < len(l.settings.takes)) {
			l.settings, most = o, share
		}
	}
	if l.doubt = match.Doubt(most > 0); l.doubt == nil {
		l.match, l.sources = match, sources
	}
}

// proposeFor tries the sheet's sources with the art that has come since, then alone, and last the settings.
func (s *surveyor) proposeFor(l *lead, packed map[string]bool) {
	p := &proposal{sheets: []*shipped.Sheet{l.sheet}}
	if l.settings != nil {
		p.settings = l.settings.Atlas
	}
	if l.match != nil {
		p.known = l.match.Known(p.settings)
		if more := l.newArt(packed); len(more) > 0 {
			p.tables = append(p.tables, l.match.Table(more, p.settings))
		}
		p.tables = append(p.tables, l.match.Table(nil, p.settings))
	}
	if l.match != nil && len(l.match.Lost()) > 0 {
		p.first, p.tables = p.table(), nil
		p.cause = &proof.LostKeys{Keys: l.match.Lost(), Of: len(shipped.FramesOf(l.sheet.Sheet))}
	}
	if l.settings != nil && l.settings.Sheet != "" && l.settings.Obstacle == "" {
		table := l.settings.Clone()
		if l.match != nil {
			l.match.KeepColours(table)
		}
		p.tables = append(p.tables, table)
	}
	switch {
	case len(p.tables) > 0:
		s.propose(p)
	case p.cause != nil:
		s.failed = append(s.failed, p)
	default:
		s.causes[l.sheet] = l.doubt
	}
}

// newArt returns the files that the old packer would add to the sheet if it ran today.
func (l *lead) newArt(packed map[string]bool) []string {
	isFree := func(file string) bool { return !packed[file] }
	switch {
	case l.sheet.CutBy != "": // A map may use the free places as blank tiles.
		return nil
	case l.settings == nil || l.settings.share(packed) > l.settings.share(l.sources):
		return l.match.Neighbours(isFree)
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.settings.takes)), func(file string) bool { return packed[file] })
}

// proposeSettings proposes a table as the other tool had it, unless the game's sheets show that it is out of use.
func (s *surveyor) proposeSettings(o *oldSettings, sheets []*shipped.Sheet, leads []*lead) {
	for _, l := range leads {
		isRival := slices.Contains(l.sheet.Files, o.Sheet)
		if !o.isListed && (isRival || o.share(l.sources) > 0 && 2*o.share(l.sources) >= min(len(o.takes), len(l.sources))) {
			s.unplaced = append(s.unplaced, spec.Problem{File: o.From, Message: fmt.Sprintf("the atlas %q: its art is in %s, which says more", o.Name, l.sheet.Path())})
			return
		}
	}
	if o.Obstacle != "" {
		s.unplaced = append(s.unplaced, spec.Problem{File: o.From, Message: "the whole file: " + o.Obstacle})
		return
	}
	if s.engine.emptied != "" && o.Out != "" && draft.Within(s.engine.emptied, o.Out) && !o.isListed {
		o.Lose("the output folder %q, because Vite empties it", o.Out)
		o.Out = ""
	} else if o.Out == "" {
		o.Lose("the name and folder of the atlas, which these settings do not give; set `name` and `out`")
	}
	o.Out = cmp.Or(o.Out, s.defaultOut())
	s.propose(&proposal{tables: []*draft.Atlas{o.Atlas}, sheets: sheets, isListed: o.isListed})
}
