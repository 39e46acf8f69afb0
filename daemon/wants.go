package daemon

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

// want is one thing that a game follows.
type want struct {
	text  string // as the game wrote it
	name  string // the same, less any scale
	scale float64
	// path is set if that is a manifest's path. It has forward slashes, no hash, and no links if it is absolute.
	path string
}

func parseWant(text string, isLocal bool) want {
	w := want{text: text, name: text}
	if !strings.ContainsAny(text, `/\`) {
		at := strings.LastIndexByte(text, '@')
		if scale, err := strconv.ParseFloat(text[at+1:], 64); err == nil && at > 0 {
			w.name, w.scale = text[:at], scale
		}
		return w
	}
	file := text
	if filepath.IsAbs(text) && isLocal {
		folder, name := filepath.Split(text)
		file = filepath.Join(disk.Real(folder), name)
	}
	w.path = withoutHashMark(path.Clean(strings.ReplaceAll(file, `\`, "/")))
	return w
}

// withoutHashMark takes out of a file's name what hashed_names put before its extension.
func withoutHashMark(name string) string {
	stem := strings.TrimSuffix(name, path.Ext(name))
	inner := path.Ext(stem)
	if len(inner) == 1+2*markBytes {
		if _, isMark := parseMark(inner[1:]); isMark {
			return strings.TrimSuffix(stem, inner) + path.Ext(name)
		}
	}
	return name
}

// wanted is a target that answers a want.
type wanted struct {
	*snapshot
	scale  float64 // zero for the first
	format string  // of the manifest, if it was wanted by its path
}

// everything returns a want for each atlas and group.
func everything(targets map[string]*snapshot) (wants []want) {
	names := map[string]bool{}
	for _, s := range targets {
		if s.target.Kind.HasPages || s.target.Kind.HandsOn {
			names[s.target.Name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		wants = append(wants, want{text: name, name: name})
	}
	return wants
}

// find returns the targets that answer w. One that has yet to build gives neither that nor an error.
func (w want) find(project *build.Project, targets map[string]*snapshot, isLocal bool) ([]wanted, error) {
	if w.path != "" {
		return w.findPath(project, targets, isLocal)
	}
	name, scale := w.name, w.scale
	if targets[w.text] != nil || targets[build.GroupID(w.text)] != nil {
		name, scale = w.text, 0 // a folder may be called "ui@2"
	}
	var found []wanted
	for _, id := range []string{name, build.GroupID(name)} {
		if s := targets[id]; s != nil && s.target.Name == name {
			found = append(found, wanted{s, scale, ""})
		}
	}
	if found == nil && !slices.ContainsFunc(project.Targets, func(t *build.Target) bool { return t.Name == name && !t.Kind.ListsOthers }) {
		return nil, fmt.Errorf("the daemon has no atlas named %q, and no such group; `packrat status` lists the names", name)
	}
	return found, nil
}

func (w want) findPath(project *build.Project, targets map[string]*snapshot, isLocal bool) ([]wanted, error) {
	var found []wanted
	for _, t := range project.Targets {
		s := targets[t.ID] // and not one that has just left the config, whose files its successor may have
		if s == nil || !t.Kind.HasPages {
			continue
		}
		for _, o := range s.byBaseName()[path.Base(w.path)] {
			name := withoutHashMark(o.Name)
			isFile := isLocal && w.path == path.Join(filepath.ToSlash(s.target.RealOut), name)
			if isFile || strings.HasSuffix("/"+path.Join(project.Relative(s.target.Out), name), "/"+w.path) {
				found = append(found, wanted{s, o.Scale, o.Format})
				break
			}
		}
	}
	switch {
	case len(found) == 0:
		return nil, fmt.Errorf("%s is not among the outputs of an atlas, so it is not followed; "+
			"check the atlas's `out` and `formats` or, if the file is a copy, follow the atlas by its name", w.text)
	case len(found) > 1:
		return nil, fmt.Errorf("%s may be an output of any of %d atlases; follow it by its whole path, or by its atlas's name", w.text, len(found))
	case found[0].scale == 0:
		return nil, nil // only a ledger tells of the file, and not of its scale
	}
	return found, nil
}

// baseNamesOf groups outputs by the last part of their names, less any hash.
func baseNamesOf(outputs []spec.Output) map[string][]*spec.Output {
	groups := make(map[string][]*spec.Output, len(outputs))
	for i := range outputs {
		name := withoutHashMark(path.Base(outputs[i].Name))
		groups[name] = append(groups[name], &outputs[i])
	}
	return groups
}
