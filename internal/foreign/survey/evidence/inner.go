package evidence

import (
	"cmp"
	"image"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/spritename"
)

// innerFrame is one frame of a file.
type innerFrame struct {
	*source
	at int
}

// ballot is what frames and files vote for: that a template makes the keys of a file which has some name.
type ballot struct {
	template string
	source   *source
	name     string
}

// matchInnerFrames matches the frames that are left with those inside Aseprite files and animations.
func (m *Match) matchInnerFrames() {
	pairs := m.unmatched()
	if len(pairs) == 0 {
		return
	}
	sources := m.animatedSources(pairs)
	ballots := m.vote(pairs, sources)
	if len(ballots) == 0 {
		return
	}
	m.frameNames = ballots[0].template
	byKey := map[string]*pair{}
	for _, p := range pairs {
		byKey[p.Key()] = p
	}
	for _, s := range sources { // which may have changed in every frame
		if strings.Contains(m.frameNames, "{name}") {
			ballots = append(ballots, ballot{m.frameNames, s, path.Base(s.stem)})
		}
	}
	for _, b := range ballots {
		if b.template == m.frameNames && len(byKey) > 0 {
			m.takeFrames(b, byKey)
		}
	}
	m.tryExportedLayers()
}

// animatedSources returns the files whose frames may be some of the sheet's.
func (m *Match) animatedSources(pairs []*pair) (sources []*source) {
	sources = m.library.aseprite.decoded().animated
	if m.sheet.IsAseprite() {
		sources = m.library.aseprite.decoded().sources
	}
	listed := map[image.Point]bool{}
	for _, p := range pairs {
		if !listed[p.Size] {
			listed[p.Size], sources = true, slices.Concat(sources, m.library.bySize[p.Size].decoded().animated)
		}
	}
	return sources
}

// vote returns the ballots, the best first.
func (m *Match) vote(pairs []*pair, sources []*source) []ballot {
	twins := map[uint64][]innerFrame{}
	var namesakes []*source
	for _, s := range sources {
		for at, print := range s.look().frames {
			twins[print.Hash] = append(twins[print.Hash], innerFrame{s, at})
		}
		name := path.Base(s.stem)
		if m.sheet.IsAseprite() && (looseName(name) == looseName(draft.Stem(m.sheet.Path())) || strings.HasPrefix(pairs[0].Name, name)) {
			namesakes = append(namesakes, s)
		}
	}
	weights, byTemplate := map[ballot]float64{}, map[string]float64{}
	for i, p := range pairs {
		same := twins[p.packed.Hash]
		frames := slices.Clone(same[:min(len(same), 4*mostCandidates)])
		for _, s := range namesakes { // Aseprite exports the frames of a file in their order.
			if i < len(s.look().frames) {
				frames = append(frames, innerFrame{s, i})
			}
		}
		best := map[string]float64{}
		for _, f := range frames {
			weight := weigh(p.packed, f.look().frames[f.at])
			for _, b := range m.ballotsOf(p.Key(), f) {
				weights[b], best[b.template] = weights[b]+weight, max(best[b.template], weight)
			}
		}
		for template, weight := range best {
			byTemplate[template] += weight
		}
	}
	return slices.SortedFunc(maps.Keys(weights), func(a, b ballot) int {
		return cmp.Or(
			cmp.Compare(byTemplate[b.template], byTemplate[a.template]), cmp.Compare(weights[b], weights[a]),
			strings.Count(b.template, "{")-strings.Count(a.template, "{"), strings.Compare(a.template, b.template), strings.Compare(a.source.path, b.source.path),
		)
	})
}

var number = lazy.Regexp(`\d+`)

// ballotsOf returns the templates that would give a frame a key.
func (m *Match) ballotsOf(key string, f innerFrame) (ballots []ballot) {
	name := f.stem
	for strings.Contains(name, "/") && !strings.Contains(key, name) {
		_, name, _ = strings.Cut(name, "/")
	}
	// Control characters hold the places, so that no later step looks into a placeholder.
	template := key
	if stem, ends := strings.CutSuffix(key, path.Ext(f.path)); ends {
		template = stem + ".\x01"
	}
	template = strings.Replace(template, name, "\x02", 1)
	templates := []string{template}
	if tag, _ := f.tag(); tag != "" && strings.Contains(template, tag) {
		templates = append(templates, strings.Replace(template, tag, "\x03", 1))
	}
	for _, template := range templates {
		var counted []string
		if len(f.look().frames) == 1 || strings.Contains(template, "\x03") {
			counted = []string{template}
		}
		for _, span := range number().FindAllStringIndex(template, -1) {
			counters := []string{"", "1"}
			if zeros := strings.Repeat("0", span[1]-span[0]-1); zeros != "" {
				counters = append(counters, zeros+"0", zeros+"1")
			}
			for _, counter := range counters {
				for _, unit := range []string{"{frame", "{tagframe"} {
					counted = append(counted, template[:span[0]]+unit+counter+"}"+template[span[1]:])
				}
			}
		}
		for _, template := range counted {
			b := ballot{strings.NewReplacer("\x01", "{extension}", "\x02", "{name}", "\x03", "{tag}").Replace(template), f.source, name}
			if m.spelt(b.keyOf(f.at)) == key && !slices.Contains(ballots, b) {
				ballots = append(ballots, b)
			}
		}
	}
	return ballots
}

// tag returns the innermost one that holds the frame, and the frame's position in it.
func (f innerFrame) tag() (name string, at int) {
	shortest, at := len(f.look().frames), f.at
	for _, t := range f.look().tags {
		if t.From <= f.at && f.at <= t.To && t.To-t.From < shortest {
			name, at, shortest = t.Name, f.at-t.From, t.To-t.From
		}
	}
	return name, at
}

func (b ballot) keyOf(at int) string {
	tag, inTag := innerFrame{b.source, at}.tag()
	return spritename.Fill(b.template, spritename.Fields{Name: b.name, Extension: path.Ext(b.source.path)[1:], Tag: tag, Frame: at, TagFrame: inTag})
}

// takeFrames makes a file the source of the keys that it gives, unless another has one of them.
func (m *Match) takeFrames(b ballot, byKey map[string]*pair) {
	frames := b.source.look().frames
	pairs := make([]*pair, len(frames))
	for at := range frames {
		pairs[at] = byKey[m.spelt(b.keyOf(at))]
		if pairs[at] != nil && pairs[at].source != nil {
			return
		}
	}
	for at, p := range pairs {
		if p == nil {
			continue
		}
		p.source, p.drawn, p.weight, p.inner, p.at = b.source, frames[at], weigh(p.packed, frames[at]), true, at
		if strings.Contains(b.template, "{name}") {
			p.name = b.name
			p.route = route{folder: cmp.Or(strings.TrimSuffix(strings.TrimSuffix(b.source.stem, b.name), "/"), ".")}
		}
		if p.name != "" && !slices.Contains(m.routes, p.route) {
			m.routes = append(m.routes, p.route)
		}
	}
}

// tryExportedLayers draws the layers that the sheet lists in place of the visible ones, if that agrees better.
func (m *Match) tryExportedLayers() {
	var layers []string
	for _, name := range m.sheet.Layers {
		layers = append(layers, draft.Literal(name))
	}
	if layers == nil || m.count(func(p *pair) bool { return p.weight < equal }) == 0 {
		return
	}
	redrawn, gain := map[*source]*source{}, 0.0
	for _, p := range m.matched() {
		if redrawn[p.source] == nil {
			redrawn[p.source] = m.library.newSource(p.source.path, layers, spec.ColorStored)
		}
		frames := redrawn[p.source].look().frames
		if p.at >= len(frames) {
			return
		}
		gain += weigh(p.packed, frames[p.at]) - p.weight
	}
	if gain <= 0 {
		return
	}
	m.layers = layers
	for _, p := range m.matched() {
		p.source = redrawn[p.source]
		p.drawn = p.source.look().frames[p.at]
		p.weight = weigh(p.packed, p.drawn)
	}
}
