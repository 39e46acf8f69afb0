package survey

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

const header = `# packrat build         brings every atlas up to date
# packrat serve --open  repacks on every save, and tells running games
# Commit this file and packrat.lock, which keeps sprites in place. After a merge, run packrat build.
# Paths are relative to this file. Any key under [defaults] can also be set for one [[atlas]].
`

const hints = `# max_size = 2048 # of a page; more pages are added as needed
# padding = 2     # between sprites
# rotate = true   # packs tighter, if your engine turns frames back
`

const footer = `
# Files such as run_1.png, run_2.png become the animation "run". Rules belong to the [[atlas]] above them:
#
# [[atlas.animation]]
# match = "run"
# fps = 12
#
# [[atlas.sprite]]
# match = "panel*.png"
# nine_slice = [4, 4, 4, 4] # left, top, right, bottom
`

// config returns the text of the config file.
func (s *surveyor) config() string {
	text, _ := s.tablesText(s.defaults(), s.tables())
	if s.IsSwitch {
		if short, _ := s.tablesText(draft.Shorten(s.Project, s.tables())); s.areEquivalent(text, short) {
			text = short
		}
	}
	return text + s.remarks()
}

func (s *surveyor) tables() (tables []*draft.Atlas) {
	for _, p := range s.proposals {
		tables = append(tables, p.table())
	}
	return tables
}

// tablesText also returns the line at which each table starts.
func (s *surveyor) tablesText(defaults []draft.Key, tables []*draft.Atlas) (_ string, starts []int) {
	parts := []string{header}
	if len(defaults) > 0 {
		parts[0] += "\n[defaults]\n" + draft.Lines(defaults)
	}
	if !s.IsSwitch {
		parts[0] += hints
	}
	line := 1
	for _, a := range tables {
		line += strings.Count(parts[len(parts)-1], "\n")
		parts, starts = append(parts, "\n"+a.String()), append(starts, line)
	}
	if s.index != nil {
		parts = append(parts, "\n[[index]]\n"+draft.Lines(s.index))
	}
	return strings.Join(parts, ""), starts
}

// areEquivalent reports whether two configs, whose sprite rules are the same, make the same of the same files.
func (s *surveyor) areEquivalent(text, other string) bool {
	a, errA := s.resolve(text)
	b, errB := s.resolve(other)
	return errA == nil && errB == nil && len(b.Warnings) == 0 && slices.EqualFunc(a.Targets, b.Targets, func(x, y *build.Target) bool {
		if x.ID != y.ID || x.Root != y.Root || !slices.Equal(x.Outs, y.Outs) {
			return false
		}
		return !x.Kind.HasPages || x.Settings == y.Settings ||
			asJSON(x.Options()) == asJSON(y.Options()) && slices.Equal(a.Scanner(x).Paths(), b.Scanner(y).Paths())
	})
}

func asJSON(o *spec.Options) string {
	text, _ := json.Marshal(o)
	return string(text)
}

// remarks returns the comments at the end of the config.
func (s *surveyor) remarks() string {
	var b strings.Builder
	for _, p := range s.failed {
		if len(p.sheets) > 0 && !p.isListed {
			b.WriteString("\n" + draft.Comment(p.sheets[0].Path()+" is left as it is, because "+p.cause.Error()+"."))
			b.WriteString("# To switch it all the same, take the # off these lines.\n# `packrat unpack` gives missing frames, and `packrat build --replace` does without them.\n")
			for line := range strings.Lines(p.first.String()) {
				b.WriteString(strings.TrimSpace("# "+line) + "\n")
			}
		}
	}
	if len(s.unplaced) > 0 {
		b.WriteString("\n")
	}
	for _, p := range s.unplaced {
		b.WriteString(draft.Comment("Not carried over from " + p.Error()))
	}
	if len(s.LeftOut) > 0 {
		b.WriteString("\n# Left out. To pack one, give it an [[atlas]], or take it out of `exclude`:\n")
	}
	const mostOfAFolder = 5
	alike, listed := map[Omission]int{}, map[Omission]bool{}
	for _, o := range s.LeftOut {
		alike[Omission{path.Dir(o.Path), o.Reason}]++
	}
	for _, o := range s.LeftOut {
		switch folder := (Omission{path.Dir(o.Path), o.Reason}); {
		case alike[folder] <= mostOfAFolder:
			b.WriteString(draft.Comment("  " + o.Path + " (" + o.Reason + ")"))
		case !listed[folder]:
			listed[folder] = true
			b.WriteString(draft.Comment(fmt.Sprintf("  %s and %d more beside it (%s)", o.Path, alike[folder]-1, o.Reason)))
		}
	}
	if !s.IsSwitch {
		b.WriteString(footer)
	}
	return b.String()
}

// defaults returns none for a switch, whose atlases would inherit whatever they leave out.
func (s *surveyor) defaults() []draft.Key {
	if s.IsSwitch {
		return nil
	}
	out := draft.Key{Name: "out", Value: cmp.Or(s.defaultOut(), "dist/{atlas}")}
	if s.engine.emptied != "" {
		out.Comment = "Vite serves this folder, and empties " + s.engine.emptied
	}
	keys := []draft.Key{{Name: "formats", Value: s.engine.formats, Comment: "`packrat pack --help` lists the others"}, out}
	if s.engine.isLibGDX {
		keys = append(keys,
			draft.Key{Name: "basename", Value: "{atlas}"},
			draft.Key{Name: "filenames", Value: []draft.Key{{Name: "libgdx", Value: "{atlas}.atlas"}}},
			draft.Key{Name: "keys", Value: spec.KeysPath, Comment: "as in libGDX's packer, run_3.png is the region \"run\" with index 3"},
			draft.Key{Name: "trim", Value: false, Comment: "findRegion does not undo trimming; createSprite does"},
		)
	}
	return keys
}
