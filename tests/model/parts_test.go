package model_test

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// part is a piece of the project that builds alone: an atlas, the chain, or a group. A step changes
// few of them, and what is known of the others is kept.
type part struct {
	config  string
	root    string
	inputs  testart.Tree // by path in the project
	frames  func() pictures
	letters []rune // of its font, beyond ASCII

	// The outputs and the lines that a cold build makes when it is given some lines.
	cold         testart.Tree
	given, lines string
	verified     map[string]bool
}

// updateParts describes the model as parts, by the name of their atlas or group.
func (w *world) updateParts() {
	s := w.settings
	parts := map[string]*part{
		"chained": {config: s.chainConfig(), root: "raw", inputs: w.files("raw/", w.raw), frames: w.chainedFrames},
		"extra":   {config: s.extraConfig(), root: "extra", inputs: maps.Clone(w.extra)},
	}
	badge := pictures{"badge": w.badge}
	parts["lettered"] = &part{
		config: s.letteredConfig(), root: "lettered", inputs: maps.Clone(w.lettered),
		frames: func() pictures { return badge }, letters: w.wantedLetters(),
	}
	config := s.artConfig()
	parts["fixed"] = &part{config: config, root: "art/fixed", inputs: w.fixedFiles(), frames: func() pictures { return s.frames(w.fixedSources()) }}
	for name := range w.folders {
		sources := w.sourcesOf(name)
		root := "art/" + name
		parts[name] = &part{config: config, root: root, inputs: w.files(root+"/", sources), frames: func() pictures { return s.frames(sources) }}
	}
	for name, p := range parts {
		p.verified = map[string]bool{}
		old := w.parts[name]
		if old != nil && old.config == p.config && maps.EqualFunc(old.inputs, p.inputs, bytes.Equal) {
			parts[name] = old
		}
	}
	w.parts = parts
}

func (w *world) sourcesOf(atlas string) pictures {
	sources := pictures{}
	for file, m := range w.art {
		name, inside := strings.CutPrefix(file, atlas+"/")
		if inside {
			sources[name] = m
		}
	}
	return sources
}

func (w *world) files(folder string, sources pictures) testart.Tree {
	files := testart.Tree{}
	for name, m := range sources {
		files[folder+name+".png"] = w.encode(m)
	}
	return files
}

// buildCold builds the part in a new folder, with no cache.
func (p *part) buildCold(t testproject.T, lines string) {
	if p.cold != nil && p.given == lines {
		return
	}
	dir, err := os.MkdirTemp("", "packrat-part")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	project := testproject.New(t, dir, p.config, p.inputs)
	project.Must(os.MkdirAll(project.Path(p.root), 0o777))
	project.Write(lockFile, []byte(lockHeader+lines))
	p.cold, p.given = project.BuildWithoutState(), lines
	p.lines = strings.Join(slices.Collect(maps.Values(linesByAtlas(project.Read(lockFile)))), "")
}

// verifyOnce returns an error unless an atlas holds the part's frames. The id stands for all its bytes.
func (p *part) verifyOnce(id string, read func() (*testart.Atlas, error)) error {
	if p.verified[id] {
		return nil
	}
	a, err := read()
	if err == nil {
		err = cmp.Or(a.Holds(p.frames()), hasLetters(a.Fonts, p.letters))
	}
	p.verified[id] = err == nil
	return err
}
