package survey

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/foreign/survey/proof"
	"github.com/packrat-build/packrat/internal/foreign/survey/shipped"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/filename"
	"github.com/packrat-build/packrat/pack"
)

// A proposal is one table of the config, while it is being tried.
type proposal struct {
	tables []*draft.Atlas // what is left to try, the best first
	first  *draft.Atlas
	names  []string // of its targets

	sheets   []*shipped.Sheet // that it replaces
	known    map[string]proof.Knowledge
	settings *draft.Atlas // of the other tool, or nil
	isListed bool         // it stands or falls with the index

	stage stage
	cause error // of its first failure
	// These are set as it passes the stages.
	lock     []byte
	sources  []string
	verdicts []proof.Verdict // one for each sheet
}

type stage uint8

const (
	drafted stage = iota
	fitted
	proven
)

func (p *proposal) table() *draft.Atlas { return p.tables[0] }

func (p *proposal) settingsFile() string { return cmp.Or(p.settings, p.table()).From }

// fail goes on to the next table.
func (p *proposal) fail(cause error) {
	if problems, ok := errors.AsType[spec.Problems](cause); ok && p.first.From != "" {
		first := problems[0]
		if first.File == config.FileName {
			first = spec.Problem{Message: first.Message} // Its line is in a text that is never written.
		}
		cause = first
	}
	p.tables, p.stage, p.cause = p.tables[1:], drafted, cmp.Or(p.cause, cause)
}

// braced matches what a config would take for a placeholder.
var braced = lazy.Regexp(`\{[^{}]*\}|[{}]`)

// propose adds a proposal, under a name of its own unless it has names already.
func (s *surveyor) propose(p *proposal) {
	p.first = cmp.Or(p.first, p.table())
	if p.names == nil {
		wanted := filename.After(braced().ReplaceAllString(p.first.Name, ""))
		name := wanted
		isTaken := func(other *proposal) bool { return other.first.IsFiles && other.first.Name == name }
		for n := 2; !p.first.IsFiles && s.has(name) || p.first.IsFiles && slices.ContainsFunc(s.proposals, isTaken); n++ {
			name = wanted + "-" + strconv.Itoa(n)
		}
		p.names = []string{name}
		for _, a := range append([]*draft.Atlas{p.first}, p.tables...) {
			a.Name = name
		}
	}
	s.proposals = append(s.proposals, p)
}

// settle builds the config in memory, again and again, until every proposal in it is proven.
func (s *surveyor) settle() {
	for s.ctx.Err() == nil && slices.ContainsFunc(s.proposals, func(p *proposal) bool { return p.stage != proven }) {
		if slices.ContainsFunc(s.proposals, func(p *proposal) bool { return p.stage == drafted }) {
			s.advance(drafted, s.fit)
		} else if rehearsal, byProposal := s.rehearse(); rehearsal != nil {
			s.advance(fitted, func(p *proposal) error { return s.prove(p, rehearsal, byProposal[p]) })
		}
		s.dropFailed()
	}
}

// advance takes each proposal that is at a stage through it.
func (s *surveyor) advance(at stage, step func(*proposal) error) {
	parallel.For(len(s.proposals), func(i int) {
		p := s.proposals[i]
		if p.stage != at {
			return
		}
		p.stage++
		if err := step(p); err != nil {
			p.fail(err)
		}
	})
}

// dropFailed also gives up the index, and all that it lists, if one of those has failed.
func (s *surveyor) dropFailed() {
	hasFailed := func(p *proposal) bool { return len(p.tables) == 0 }
	if at := slices.IndexFunc(s.proposals, func(p *proposal) bool { return hasFailed(p) && p.isListed }); at >= 0 {
		s.index = nil
		for _, p := range s.proposals {
			if p.isListed {
				p.tables, p.cause = nil, cmp.Or(p.cause, fmt.Errorf("it is in one index with %s, which is left", s.proposals[at].first.Name))
			}
		}
	}
	for _, p := range s.proposals {
		if hasFailed(p) {
			s.failed = append(s.failed, p)
		}
	}
	s.proposals = slices.DeleteFunc(s.proposals, hasFailed)
}

// resolve returns the project of a config that is not on disk.
func (s *surveyor) resolve(text string) (*build.Project, error) {
	parsed, err := config.Parse(filepath.Join(s.Dir, config.FileName), text, pack.Formats())
	if err != nil {
		return nil, err
	}
	project := build.Resolve(parsed)
	return project, project.Errors.Err()
}

// fit completes the table of a proposal from its sheets, and finds its old places.
func (s *surveyor) fit(p *proposal) error {
	if len(p.sheets) > 0 || p.first.From != "" {
		s.keepDensity(p)
	}
	if len(p.sheets) == 0 {
		return nil
	}
	project, err := s.resolve(p.table().String())
	if err != nil {
		return err
	}
	target := project.Targets[0]
	outline, err := build.Rehearse(project).Sketch(s.ctx, target)
	if err == nil {
		p.lock = proof.Fit(p.table(), target.Options(), outline, p.sheets)
	}
	return err
}

// rehearse returns the project of all the proposals, and the targets of each. If that is refused, it fails
// the first proposal at fault and returns nil.
func (s *surveyor) rehearse() (*build.Rehearsal, map[*proposal][]*build.Target) {
	text, starts := s.tablesText(s.defaults(), s.tables())
	at := func(line int) *proposal {
		after, _ := slices.BinarySearch(starts, line+1)
		return s.proposals[max(after-1, 0)]
	}
	project, err := s.resolve(text)
	if err != nil {
		problem := spec.ProblemsOf(config.FileName, err)[0]
		at(problem.Line).fail(spec.Problems{problem})
		return nil, nil
	}
	targets := map[*proposal][]*build.Target{}
	for _, t := range project.Targets {
		if t.HasRoot() {
			targets[at(t.Line)] = append(targets[at(t.Line)], t)
		}
	}
	return build.Rehearse(project), targets
}

// prove builds the targets of a proposal, and compares them with its sheets.
func (s *surveyor) prove(p *proposal, rehearsal *build.Rehearsal, targets []*build.Target) error {
	made, failures := make([]*build.Rehearsed, len(targets)), make([]error, len(targets))
	pixels := build.AnyPixels
	if len(p.sheets) > 0 {
		pixels = build.TruePixels
	}
	parallel.For(len(targets), func(i int) { made[i], failures[i] = rehearsal.Build(s.ctx, targets[i], p.lock, pixels) })
	p.sources = nil
	if len(p.sheets) > 0 && made[0] != nil {
		claim := proof.Claim{
			Project: s.Project, Options: targets[0].Options(), Outputs: made[0].Outputs, Known: p.known,
			HasOneSource: len(made[0].Sources) == 1 && p.settings == nil && !p.isListed, IsListed: p.isListed,
		}
		var difference error
		p.verdicts, difference = claim.Check(p.sheets)
		// A difference says more than a build's refusal, which may follow from it.
		p.lock, failures[0] = made[0].Lock, cmp.Or(difference, failures[0])
	}
	var problems spec.Problems
	for i, err := range failures {
		if err != nil && len(targets) == 1 {
			return err
		}
		if problems = append(problems, spec.ProblemsOf("", err)...); err == nil {
			p.sources = append(p.sources, made[i].Sources...)
			for _, font := range targets[i].Fonts {
				p.sources = append(p.sources, font.Source)
			}
		}
	}
	if len(p.sources) == 0 && len(problems) == 0 {
		return errors.New("it takes no file")
	}
	return problems.Err()
}
