package reference

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
)

// GistOf returns what a group must know of a file, or nil if that is nothing. It holds on to none of the data.
func GistOf(name string, data []byte) *spec.Gist {
	if size, isPNG := sizeOfPNG(data); isPNG {
		return &spec.Gist{Size: size}
	}
	d, err := Read(name, data)
	if err != nil {
		return &spec.Gist{Damage: &spec.ProblemsOf("", err)[0]}
	}
	gist := new(spec.Gist)
	// The frames of a sheet are named like the files that they were.
	if isText(data) && (d == nil || !d.Kind.IsSheet() && d.Kind != spec.DocumentDragonBones) {
		var words mentions
		for part := range slices.Chunk(data, 8*headBytes) {
			words.add(part)
		}
		gist.Mentions = words.sorted()
	}
	if d == nil {
		return gistOfText(gist.Mentions)
	}
	gist.Document = d.Kind
	named := map[string]bool{LastWord(d.exportTarget): true}
	for _, r := range d.references {
		r.Path, r.Key = strings.Clone(r.Path), strings.Clone(r.Key) // a gist outlives the data
		gist.References = append(gist.References, r.Reference)
		named[LastWord(readings(r.Path)[1].file)] = true
	}
	gist.Mentions = slices.DeleteFunc(gist.Mentions, func(word string) bool { return named[word] })
	return gist
}

func gistOfText(words []string) *spec.Gist {
	if len(words) == 0 {
		return nil
	}
	return &spec.Gist{Mentions: words}
}

// Reread returns the document whose gist is known.
func Reread(name string, data []byte, gist *spec.Gist) (*Document, error) {
	d, err := Read(name, data)
	if err == nil && (d == nil || len(d.references) != len(gist.References)) {
		return nil, errors.New("it is not what the cache says that it is; run `packrat build --force`")
	}
	return d, err
}

func sizeOfPNG(data []byte) (size spec.Size, ok bool) {
	const opening = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
	header, ok := bytes.CutPrefix(data, []byte(opening))
	if !ok || len(header) < 8 {
		return size, false
	}
	side := func(at int) int { return int(min(binary.BigEndian.Uint32(header[at:]), 2*spec.MaxSide)) }
	return spec.Size{Width: side(0), Height: side(4)}, true
}

// Skim is GistOf for a file that stream writes out. It keeps only the head of one that can be no document.
func Skim(name string, stream func(io.Writer)) *spec.Gist {
	s := skimmers.Get().(*skimmer)
	defer skimmers.Put(s)
	*s = skimmer{name: name, data: s.data[:0], words: mentions{rest: s.words.rest[:0]}}
	stream(s)
	if s.isPlainText {
		return gistOfText(s.words.sorted())
	}
	return GistOf(name, s.data)
}

var skimmers = sync.Pool{New: func() any { return new(skimmer) }}

type skimmer struct {
	name   string
	data   []byte
	passed bool // the rest need not be kept
	// isPlainText says that it is a text which is no document, and goes to words.
	isPlainText bool
	words       mentions
}

func (s *skimmer) Write(part []byte) (int, error) {
	rest := part
	if missing := headBytes - len(s.data); missing > 0 {
		cut := min(missing, len(part))
		s.data, rest = append(s.data, part[:cut]...), part[cut:]
		s.passed = cut == missing && !mayBeDocument(headOf(s.name, s.data))
		if s.isPlainText = s.passed && isText(s.data); s.isPlainText {
			s.words.add(s.data)
		}
	}
	if s.isPlainText {
		s.words.add(rest)
	}
	if !s.passed && len(s.data) <= maxBytes {
		s.data = append(s.data, rest...)
	}
	return len(part), nil
}
