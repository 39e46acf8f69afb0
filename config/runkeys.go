package config

import (
	"strings"

	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/spec/filename"
)

func (d *decoder) program(v *value) (words []string) {
	if v.kind != kindList || len(v.items) == 0 {
		d.fail(v, `must list a program and its arguments, such as ["ffmpeg", "-i", "{in}", "{out}"], not %s; no shell splits it`, v)
		return nil
	}
	for _, item := range v.items {
		if !item.isText() && item.kind != kindNumber || strings.ContainsRune(item.text, 0) {
			d.fail(item, "must hold only text between quotes, not %s", item)
		}
		words = append(words, item.text)
	}
	switch {
	case words[0] == "" || program.Mentions(words[:1], program.Marks...):
		d.fail(v, "must start with the program's own name or path")
	case !program.Mentions(words[1:], program.Marks[1:]...):
		d.fail(v, "has no {out}, the path at which the program must write its result; add it as an argument, or {outdir} for that path's folder")
	}
	return words
}

func (d *decoder) extension(v *value) string {
	text, ok := d.text(v)
	extension := "." + strings.TrimPrefix(text, ".")
	if fault := filename.Fault("file" + extension); ok && fault != "" {
		d.fail(v, "%s %s", v, fault)
	}
	return extension
}

// Keeps reports whether a file that the group's program leaves at rel is an output: it is neither
// hidden nor a side file.
func (g *Group) Keeps(rel string) bool { return g.atlas.judgeName(rel) == taken }
