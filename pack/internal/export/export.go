// Package export turns a packed atlas into the files that engines load. Each format is one file,
// which declares what the format can express, and one line in the table below.
package export

import (
	"fmt"
	"maps"
	"unicode/utf8"

	"github.com/packrat-build/packrat/internal/spec"
)

var formats = []*format{
	&native,
	&nacatamalon,
	&pixi,
	&phaser,
	&jsonHash,
	&jsonArray,
	&asepriteArray,
	&asepriteHash,
	&libgdx,
	&libgdxLegacy,
	&libgdx09,
	&sparrow,
	&godot4,
	&godot3,
	&godot4Files,
	&godot3Files,
	&cocos2d,
	&defold,
	&unity,
	&css,
	&love,
	&golang,
	&typescript,
}

type format struct {
	spec.Format
	write func(*job)
}

// Atlas is one scale of a packed atlas.
type Atlas struct {
	Options *spec.Options
	// Suffix is "" or, say, "@0.5x". It follows the basename, or precedes the extension of a
	// renamed file. Page numbers follow it.
	Suffix string
	// Manifest lists frames by name and then index. Rotated means turned in the direction of
	// Options.Rotation. Image names are final.
	Manifest *spec.Manifest
	// Grids has one item for each page of a grid layout, and is nil otherwise.
	Grids []spec.Grid
	// HashMarks gives, by a file's usual name, what goes before its extension. Links between
	// files follow it. The files inside a format's folder keep their names.
	HashMarks map[string]string
}

// File is one output, named relative to the atlas's output folder, with forward slashes.
type File struct {
	Name     string
	Data     []byte
	Page     int    // from 1; 0 for a file about the whole atlas
	Encoding string // set for a file that is for one encoding of a list
}

// Formats returns the declarations of the built-in formats.
func Formats() []spec.Format {
	all := make([]spec.Format, len(formats))
	for i, f := range formats {
		all[i] = f.Format
		all[i].Files = maps.Clone(f.Files)
	}
	return all
}

// Write returns a's files in the named format. An error is a spec.Problems.
//
// A format that holds only names is the same at every scale, and two copies would clash in a
// compiler, so it has one file, without a suffix, which only the main variant returns.
func Write(name string, a *Atlas) ([]File, error) {
	for _, f := range formats {
		if f.Name != name {
			continue
		}
		j := &job{Atlas: *a, format: &f.Format}
		if f.NamesOnly {
			if len(a.Options.Scales) > 0 && a.Options.Resolution(0) != j.scale() {
				return nil, nil
			}
			j.Suffix = ""
		}
		j.checkFrames()
		if len(j.problems) == 0 {
			f.write(j)
		}
		if len(j.problems) > 0 {
			return nil, j.problems
		}
		return j.files, nil
	}
	return nil, spec.Problems{{Message: fmt.Sprintf("there is no format %q", name)}}
}

// job is one format being written for one atlas.
type job struct {
	Atlas
	format   *spec.Format
	files    []File
	problems spec.Problems
	// encoding is set while the files for one of a list of encodings are written.
	encoding spec.Encoding
}

func (a *Atlas) scale() float64 {
	if a.Manifest.Scale == 0 {
		return 1
	}
	return a.Manifest.Scale
}

// emit adds the format's main file for a page, or for the whole atlas.
func (j *job) emit(page int, data []byte) {
	j.files = append(j.files, File{Name: j.fileName(j.format.Name, page), Data: data, Page: page + 1, Encoding: j.encoding.Name})
}

// add adds any other file, which is about the whole atlas.
func (j *job) add(name string, data []byte) { j.files = append(j.files, File{Name: name, Data: data}) }

// refuse records that the format cannot hold the frame, animation or image called name.
func (j *job) refuse(kind, name, why string) {
	j.problems = append(j.problems, spec.Problem{
		Message: fmt.Sprintf("format %q cannot hold %s %q: %s", j.format.Name, kind, name, why),
	})
}

// checkFrames holds the layout to the format's declaration, so that no writer has to.
func (j *job) checkFrames() {
	const notText = "its name is not valid UTF-8; rename it"
	f := j.format
	turns := f.NamesOnly || f.Rotation != spec.NoRotation && f.Rotation == j.Options.Rotation
	for i := range j.Manifest.Frames {
		switch frame := &j.Manifest.Frames[i]; {
		case !utf8.ValidString(frame.Key):
			j.refuse("frame", frame.Key, notText)
		case frame.Rotated && !turns:
			j.refuse("frame", frame.Key, "it is rotated in a way the format cannot describe; set rotate = false")
		case frame.Trimmed && !f.Trim && !f.NamesOnly:
			j.refuse("frame", frame.Key, "it is trimmed; set trim = false")
		}
	}
	for i := range j.Manifest.Animations {
		if name := j.Manifest.Animations[i].Name; !utf8.ValidString(name) {
			j.refuse("animation", name, notText)
		}
	}
}
