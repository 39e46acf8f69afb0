package evidence

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/likeness"
	"github.com/packrat-build/packrat/internal/foreign/survey/proof"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/pack/pixels"
)

// Match is the frames of a sheet, each with the source that it was made from.
type Match struct {
	library *Library
	sheet   *shipped.Sheet
	pairs   []*pair
	routes  []route // by which the files got their names, the most used first

	frameNames string   // the template of the keys inside a file, if a file has several frames
	layers     []string // that were exported, if not the visible ones
	color      string   // the value of that key that the sheet shows; empty if the default will do

	isLossy, isIndexed bool
	extrude            int
}

// pair is a frame and its source.
type pair struct {
	shipped.Frame
	packed *likeness.Print

	source *source // nil if none was found
	drawn  *likeness.Print
	weight float64
	name   string // that the source must get; empty if any will do
	route  route
	inner  bool // its key comes from frameNames
	at     int  // its position in the source
}

// The weights of a frame and a picture as evidence that the one was made from the other.
const (
	equal     = 1
	alike     = 0.5
	sameSize  = 0.02
	unrelated = 0.01
)

func weigh(packed, drawn *likeness.Print) float64 {
	isAlike := packed.Alike(&drawn.Glance)
	switch {
	case packed.Hash == drawn.Hash && (isAlike || packed.Size != drawn.Size || drawn.Straight && !packed.Straight):
		return equal
	case isAlike:
		return alike
	case packed.Size == drawn.Size:
		return sameSize
	}
	return unrelated
}

// Match finds the sources of a sheet's frames. Among equals, it takes those that are favoured.
func (l *Library) Match(sheet *shipped.Sheet, isFavoured func(file string) bool) (*Match, error) {
	m := &Match{library: l, sheet: sheet}
	for _, f := range shipped.FramesOf(sheet.Sheet) {
		m.pairs = append(m.pairs, &pair{Frame: f})
	}
	if len(m.pairs) == 0 {
		return nil, errors.New("it has no frames")
	}
	if err := m.readPages(); err != nil {
		return nil, err
	}
	if sheet.IsAseprite() {
		m.matchInnerFrames()
		m.matchStills(isFavoured)
	} else {
		m.matchStills(isFavoured)
		m.matchInnerFrames()
	}
	m.matchRenamed()
	m.matchColours()
	return m, nil
}

func (m *Match) readPages() error {
	pictures, err := m.sheet.Decode(m.library.Project)
	if err != nil {
		return err
	}
	failures := make([]error, len(m.pairs))
	parallel.For(len(m.pairs), func(i int) {
		p := m.pairs[i]
		frame, err := pixels.Cut(pictures.Pages[p.Page], p.Frame.Frame)
		if failures[i] = err; err == nil {
			p.packed = likeness.Of(frame)
		}
	})
	m.isLossy, m.isIndexed, m.extrude = pictures.Lossy, pictures.Indexed, m.measureExtrusion(pictures)
	return errors.Join(failures...)
}

func (m *Match) unmatched() []*pair {
	return slices.DeleteFunc(slices.Clone(m.pairs), func(p *pair) bool { return p.source != nil })
}

func (m *Match) matched() []*pair {
	return slices.DeleteFunc(slices.Clone(m.pairs), func(p *pair) bool { return p.source == nil })
}

func (m *Match) count(fits func(*pair) bool) (n int) {
	for _, p := range m.pairs {
		if p.source != nil && fits(p) {
			n++
		}
	}
	return n
}

// Sources returns the paths of the frames' sources.
func (m *Match) Sources() map[string]bool {
	sources := map[string]bool{}
	for _, p := range m.matched() {
		sources[p.source.path] = true
	}
	return sources
}

// Known returns what the sources say of each frame, by its key. settings is as for Table.
func (m *Match) Known(settings *draft.Atlas) map[string]proof.Knowledge {
	known, resized := map[string]proof.Knowledge{}, m.resized(settings)
	for _, p := range m.matched() {
		switch {
		case resized[p] > 0:
			known[p.Key()] = proof.Resized
		case p.source.ext() == ".jpg" || p.source.ext() == ".jpeg":
			known[p.Key()] = proof.Rough
		case p.weight >= equal && p.packed.Size == p.drawn.Size && p.packed.Visible == p.drawn.Visible:
			known[p.Key()] = proof.Unchanged
		}
	}
	return known
}

// Doubt says why the sheet does not seem to come from the sources that were found, or returns nil.
// Where the other tool's settings name them, they need not look as they did.
func (m *Match) Doubt(isVouchedFor bool) error {
	found, alikes := len(m.matched()), m.count(func(p *pair) bool { return p.weight >= alike })
	fitting := m.count(func(p *pair) bool { return p.weight >= sameSize })
	isVouchedFor = isVouchedFor || m.sheet.IsAseprite() && m.count(func(p *pair) bool { return p.source.isAseprite() }) == found
	switch {
	case found == 0 || alikes == 0 && 2*found <= len(m.pairs):
		return errors.New("the project has no art that its frames were made from")
	case 4*found < len(m.pairs):
		return fmt.Errorf("the project has art for only %d of its %d frames", found, len(m.pairs))
	case alikes == 0 && !isVouchedFor, 2*fitting < found:
		return fmt.Errorf("%d of its %d frames do not look like the files of their names, such as %s", found-alikes, len(m.pairs), m.firstUnlike())
	}
	return nil
}

func (m *Match) firstUnlike() string {
	pairs := m.matched()
	return pairs[slices.IndexFunc(pairs, func(p *pair) bool { return p.weight < alike })].source.path
}

// Lost returns the keys of the frames that have no source.
func (m *Match) Lost() (keys []string) {
	for _, p := range m.unmatched() {
		keys = append(keys, p.Key())
	}
	return keys
}

// Folder returns the deepest one that holds every source.
func (m *Match) Folder() string {
	folder := ""
	for _, p := range m.matched() {
		folder = widen(folder, dirOf(p.source.path))
	}
	return folder
}

// widen returns the deepest folder that holds another and, unless that is empty, folder.
func widen(folder, other string) string {
	if folder == "" || folder == other {
		return other
	}
	return draft.CommonFolder(folder, other)
}

func dirOf(file string) string {
	if at := strings.LastIndexByte(file, '/'); at >= 0 {
		return file[:at]
	}
	return "."
}
