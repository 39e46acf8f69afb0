// Package survey proposes the config of a project. It starts from the sheets that the game ships, adds what
// only the old packer's settings know, and otherwise goes by the folders of art. Whatever it proposes it has
// built in memory, and compared with the sheets that it replaces.
package survey

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/proof"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/internal/spec"
)

// EmptyRoot is the root proposed for a project with no art.
const EmptyRoot = "art"

// Survey is what was found, and the config that packs it.
type Survey struct {
	Config string
	// Lock holds, by atlas, the lines that leave its frames where the old packer put them.
	Lock       map[string][]byte
	Atlases    []string
	Groups     []string // of files
	Sprites    int      // files
	Empty      bool     // there is no art, and the config names EmptyRoot
	IsSwitch   bool     // the atlases take over from another tool
	LacksResvg bool     // the config reads SVG, and the program that draws it is not installed
	Sheets     []proof.Verdict
	LeftOut    []Omission
	NotCarried spec.Problems // the settings of other tools that the config does not follow
}

type surveyor struct {
	Survey
	*inventory
	ctx    context.Context
	engine engine

	proposals []*proposal // that have not failed
	failed    []*proposal
	index     []draft.Key              // of an [[index]] table, or nil
	unplaced  spec.Problems            // what is not carried over, and belongs to no one atlas
	causes    map[*shipped.Sheet]error // of the sheets that nothing was proposed for
	omitted   map[string]bool          // the paths in LeftOut
}

// Take surveys the project in dir, which is absolute. It writes nothing.
func Take(ctx context.Context, dir string) (Survey, error) {
	s := surveyor{ctx: ctx, engine: recogniseEngine(dir), causes: map[*shipped.Sheet]error{}, omitted: map[string]bool{}}
	s.inventory = takeInventory(dir, s.engine.emptied)
	s.InBrowser = s.engine.inBrowser
	sprites := s.sift()

	s.IsSwitch = true
	s.proposeSwitch(s.readSettings())
	s.settle()
	if len(s.proposals) > 0 {
		s.omitUntaken(sprites)
	} else {
		s.IsSwitch, s.index = false, nil
		s.settleLoose(s.withoutStrayDrawings(sprites))
	}
	if len(s.proposals) == 0 {
		s.proposeSheets()
		s.settle()
	}
	if len(s.proposals) == 0 {
		s.Empty = true
		s.propose(&proposal{tables: []*draft.Atlas{{Name: "sprites", Root: EmptyRoot, Exclude: s.excludes(EmptyRoot)}}, names: []string{"sprites"}})
	}
	s.report()
	return s.Survey, ctx.Err()
}

// report fills in the survey from the proposals that stand.
func (s *surveyor) report() {
	s.Lock, s.NotCarried = map[string][]byte{}, slices.Clone(s.unplaced)
	verdicts, files := map[*shipped.Sheet]proof.Verdict{}, map[string]bool{}
	for sheet, cause := range s.causes {
		verdicts[sheet] = proof.Verdict{Verdict: proof.Left, Cause: cause.Error()}
	}
	for _, p := range s.failed {
		for _, sheet := range p.sheets {
			verdicts[sheet] = proof.Verdict{Verdict: proof.Left, Cause: p.cause.Error()}
		}
		if len(p.sheets) == 0 && p.first.From != "" {
			s.NotCarried = append(s.NotCarried, spec.Problemf(p.first.From, "%s, which does not build: %v", p.first.Name, p.cause))
		}
	}
	for _, p := range s.proposals {
		a := p.table()
		if a.IsFiles {
			s.Groups = append(s.Groups, p.names...)
		} else {
			s.Atlases = append(s.Atlases, p.names...)
		}
		for _, file := range p.sources {
			files[file] = true
		}
		for i, verdict := range p.verdicts {
			verdicts[p.sheets[i]], s.Lock[a.Name] = verdict, p.lock
		}
		for _, text := range a.NotCarried {
			s.NotCarried = append(s.NotCarried, spec.Problem{File: p.settingsFile(), Message: text})
		}
	}
	for _, sheet := range s.sheets {
		for _, file := range sheet.Files {
			verdict := verdicts[sheet]
			verdict.File = file
			s.Sheets = append(s.Sheets, verdict)
		}
	}
	s.Sprites, s.Config, s.LacksResvg = len(files), s.config(), s.lacksResvg()
}

// defaultOut returns the output folder of the atlases that name none, or "" for packrat's default.
func (s *surveyor) defaultOut() string {
	if s.engine.assets == "" {
		return ""
	}
	// An output folder may hold no art.
	name := "atlases"
	for n := 2; len(below(path.Join(s.engine.assets, name), s.pictures)) > 0; n++ {
		name = "atlases-" + strconv.Itoa(n)
	}
	return path.Join(s.engine.assets, name, "{atlas}")
}

func (s *surveyor) has(name string) bool {
	isIt := func(other string) bool { return strings.EqualFold(other, name) }
	return slices.ContainsFunc(s.proposals, func(p *proposal) bool { return !p.table().IsFiles && slices.ContainsFunc(p.names, isIt) })
}
