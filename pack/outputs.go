package pack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/export"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// Files is the outputs of an atlas. It never changes once made.
type Files struct {
	*Atlas
	// Outputs has the pages before the manifests. Their bytes went to Store.Put, now or earlier.
	Outputs []spec.Output
	// Fidelity has the bytes and the loss of the pages in each encoding, most wanted first.
	Fidelity []spec.EncodingReport
	// LossNotes tells of pages that will look worse than their art.
	LossNotes spec.Problems

	// ManifestsKey covers all that the outputs which are no pages follow from. It is zero if they hold hashes of pages.
	ManifestsKey spec.Key

	pages map[encodedPage]spec.Hash
}

// Recorded returns what serves Write as an earlier result, given the Outputs and the ManifestsKey that it had.
func Recorded(outputs []spec.Output, manifestsKey spec.Key) *Files {
	return &Files{Atlas: &Atlas{}, Outputs: outputs, ManifestsKey: manifestsKey}
}

type encodedPage struct {
	position
	encoding string
}

// Write names a's pages and makes its manifests. encoded holds the output of each of a's Encodings, and
// earlier, which may be nil, is a result whose manifests the Store still has.
func (a *Atlas) Write(in Input, encoded []spec.Output, earlier *Files) (*Files, error) {
	o := a.options
	f := &Files{Atlas: a, pages: map[encodedPage]spec.Hash{}, ManifestsKey: a.manifestsKey(in.Templates)}
	for at, p := range a.everyPage() {
		for _, encoding := range o.Encodings {
			out := p.file.output()
			if recipeFor(o, encoding, at.layer) != p.file.recipe {
				out, encoded = encoded[0], encoded[1:]
			}
			out.Name = o.PageFolder + a.pageName(at, encoding, out.Hash)
			out.OutputRole = spec.OutputRole{Scale: o.Resolution(at.scale), Page: at.page + 1, Map: mapOf(o, at.layer), Encoding: encoding}
			f.Outputs, f.pages[encodedPage{at, encoding}] = append(f.Outputs, out), out.Hash
		}
	}
	f.reportFidelity()
	if earlier != nil && earlier.ManifestsKey == f.ManifestsKey && f.ManifestsKey != (spec.Key{}) {
		for _, out := range earlier.Outputs {
			if out.Stamp = (spec.Stamp{}); !out.IsPage() {
				f.Outputs = append(f.Outputs, out)
			}
		}
		return f, nil
	}
	manifests, failures := make([][]spec.Output, len(a.variants)), make([]error, len(a.variants))
	parallel.For(len(a.variants), func(scale int) { manifests[scale], failures[scale] = f.export(in, scale, earlier) })
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	f.Outputs = append(f.Outputs, slices.Concat(manifests...)...)
	return f, checkNames(o, f.Outputs)
}

// Native returns the native manifest of the main scale, whichever formats were asked for.
func (f *Files) Native() []byte {
	if !f.showsOwnNames() {
		return export.Native(f.manifestOf(0))
	}
	text, _ := f.Views[0].Manifest()
	return text
}

func (f *Files) manifestOf(scale int) *spec.Manifest {
	return f.manifestWith(scale, func(at position, encoding string) spec.Hash { return f.pages[encodedPage{at, encoding}] })
}

// manifestsKey covers no pixel, so a recolour leaves it as it is. The lock stands for the places, and a grid's
// follow from the shapes.
func (a *Atlas) manifestsKey(templates [][]byte) spec.Key {
	if a.options.HashedNames != spec.HashNone {
		return spec.Key{}
	}
	return spec.Key(spec.Sum(wire.Encode(func(c *wire.Codec) {
		c.Fixed(a.settings[:])
		c.Fixed(a.lockMade[:])
		c.Float(&a.options.Density)
		wire.Int(c, &a.shapes[0], &a.shapes[1])
		wire.List(c, &a.typefaces, func(t *typeface, c *wire.Codec) { c.Fixed(t.key[:]) })
		wire.List(c, &templates, func(text *[]byte, c *wire.Codec) { sprite.CodeDigest(new(sprite.Sum(*text)), c) })
	})))
}

// checkNames refuses two outputs of one name. Letter case is ignored, as it is on Windows and macOS.
func checkNames(o *spec.Options, outputs []spec.Output) error {
	seen := map[string]bool{}
	for _, out := range outputs {
		name := strings.ToLower(out.Name)
		if seen[name] {
			return spec.Problemf("", "the atlas %q has two outputs named %s; change its `filenames`, `maps`, suffixes or template", o.Name, out.Name)
		}
		seen[name] = true
	}
	return nil
}

// mapOf returns the suffix of a layer's companion map, or "" for the sprites' own.
func mapOf(o *spec.Options, layer int) string {
	if layer == 0 {
		return ""
	}
	return o.Maps[layer-1]
}

func (a *Atlas) pageName(at position, encoding string, hash spec.Hash) string {
	o := a.options
	name := o.PageStem(at.scale, at.page, len(a.variants[at.scale].Pages)) + mapOf(o, at.layer)
	if o.HashedNames != spec.HashNone {
		name += hashMark(hash)
	}
	return name + o.Extension(encoding)
}

// hashMark returns what hashed_names puts before the extension of a file.
func hashMark(h spec.Hash) string { return "." + h.String()[:12] }
