package naming

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/spritename"
)

// frameRange matches "4", "4-7" and "4..7", and each of them after a name, as in "hero_4-7".
var frameRange = lazy.Regexp(`^(?:(.+)_)?([0-9]{1,9})(?: ?(?:-|\.\.) ?([0-9]{1,9}))?$`)

// resolver turns the items of an animation rule's list into frame keys.
type resolver struct {
	*planner
	rule   *spec.AnimationRule
	source *entry // what bare numbers count in, once that has been needed
}

// keysOf returns the frame with a key, or the frames that a number or range picks from a file.
func (r *resolver) keysOf(item string) ([]string, error) {
	parts := frameRange().FindStringSubmatch(item)
	_, isKey := r.Position[item]
	bare := parts != nil && parts[1] == ""
	if isKey && (!bare || r.rule.Source == "") {
		return []string{item}, nil
	}
	var from *entry
	switch {
	case bare && r.source == nil:
		var err error
		r.source, err = r.findSource()
		if err != nil {
			return nil, fmt.Errorf("lists the frame %q, but %w", item, err)
		}
		from = r.source
	case bare:
		from = r.source
	case parts != nil:
		from = r.inner[parts[1]]
	}
	if from == nil {
		return nil, fmt.Errorf("lists the frame %q, which the atlas %q does not have; `packrat why FILE` shows a file's keys", item, r.options.Name)
	}
	first, _ := strconv.Atoi(parts[2])
	last, _ := strconv.Atoi(cmp.Or(parts[3], parts[2]))
	if max(first, last) >= len(from.keys) {
		return nil, fmt.Errorf("lists the frame %q, but %s has %d frames, numbered from 0; correct the number", item, r.path(from.file), len(from.keys))
	}
	keys := []string{from.keys[first]}
	for i := first; i != last; {
		i += cmp.Compare(last, first)
		keys = append(keys, from.keys[i])
	}
	return keys, nil
}

// findSource returns the file that the rule names, or else the one that the animation is named
// after, as "hero/walk" is after hero.png, or else the only grid.
func (r *resolver) findSource() (*entry, error) {
	if r.rule.Source != "" {
		return r.namedSource(spritename.Normal(r.rule.Source))
	}
	name := spritename.Normal(r.rule.Name)
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], "/_-. ") {
		if r.inner[name[:end]] != nil {
			return r.inner[name[:end]], nil
		}
	}
	var grids []*entry
	for _, e := range r.inner {
		if e.frames()[0].Duration == 0 || len(r.inner) == 1 {
			grids = append(grids, e)
		}
	}
	switch {
	case len(r.inner) == 0:
		return nil, errors.New("no frame has that key and no file has several frames to count; cut one with a `grid` sprite rule")
	case len(grids) != 1:
		return nil, errors.New(`several files have frames to count; say which with source = "NAME"`)
	}
	return grids[0], nil
}

func (r *resolver) namedSource(name string) (*entry, error) {
	if r.inner[name] != nil {
		return r.inner[name], nil
	}
	for i := range r.entries {
		e := &r.entries[i]
		if r.inner[e.name] == e && e.part == "" && spritename.Normal(r.files[e.file].Path) == name {
			return e, nil
		}
	}
	return nil, fmt.Errorf("its source %q is neither the name nor the path of a file with several frames; check its spelling, and that a `grid` rule cuts it", name)
}
