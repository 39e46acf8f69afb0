package config

import (
	"slices"
	"strings"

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
	names := func(mark string) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool { return strings.Contains(word, mark) })
	}
	switch {
	case words[0] == "" || strings.Contains(words[0], "{in}") || strings.Contains(words[0], "{out}"):
		d.fail(v, "must start with the program's own name or path")
	case !names("{out}"):
		d.fail(v, "has no {out}, the path at which the program must write its result; add it as an argument")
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
