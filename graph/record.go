// Package graph remembers what each target was last made from, and says why it is stale. A target
// is an atlas, a group of files or an index.
//
// The graph only ever saves work. Every fact in it is checked against the disk before it is
// used, so losing it, or restoring an old copy, costs a rebuild and never a wrong output.
package graph

import (
	"strings"

	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
)

// Record is the last good build of one target. It never changes once made.
type Record struct {
	Name     string
	Out      string // relative to the project, with forward slashes
	Basename string
	Inputs
	Result
	Stamps  []spec.Stamp // of each of Result.Outputs, on disk
	Live    bool         // the outputs are the daemon's, and not the canonical bytes
	Reasons []string     // why that build was made
}

// Inputs is everything that a target's canonical bytes depend on.
type Inputs struct {
	Version  string // of packrat
	Settings spec.Key
	Root     string // relative to the project, with forward slashes
	Files    []File // the sources, sorted by path
	Extras   []File // inputs that no rule takes: textures of sheets, templates, a program and its depends
}

// File is one input.
type File struct {
	Path    string // relative to the root
	Stamp   spec.Stamp
	Hash    spec.Hash
	Texture string // the first of Needs
	Foreign bool   // it is another tool's file, and is skipped

	moreNeeds string // each after a zero byte, so that files can be compared with ==
}

// Needs returns the paths of the other files that f is made from, such as the pages of a sheet.
func (f *File) Needs() []string {
	if f.Texture == "" {
		return nil
	}
	return strings.Split(f.Texture+f.moreNeeds, "\x00")
}

// SetNeeds sets what Needs returns.
func (f *File) SetNeeds(paths []string) {
	all := strings.Join(paths, "\x00")
	f.Texture, _, _ = strings.Cut(all, "\x00")
	f.moreNeeds = all[len(f.Texture):]
}

// Result is what a build made. It holds nothing of the machine, so caches share it.
type Result struct {
	Key     spec.Key // of the inputs
	Outputs []Output // pages before manifests
	Origins []Origin // of each of Outputs
	// State is the blob that lets the next build start from this one. In a live record it is
	// that of the last canonical build.
	State          spec.Hash
	Frames, Pages  int
	Area, Covered  int64
	Warnings       spec.Problems
	Notes          spec.Problems
	UnmatchedRules []int
	Encodings      []spec.EncodingReport
}

// Output is one file in the output folder.
type Output struct {
	Name string
	Hash spec.Hash
	Size int64
}

// Origin says what an output is and what it was made from. These are the graph's stored edges.
type Origin struct {
	spec.OutputRole
	// The rest is set for the output of a group.
	Source string   // relative to the root
	Asset  string   // what the output would be called with no scale, encoding or hash
	Ending string   // what follows the stem in its name, less any hash
	Step   spec.Key // of the work that made it; zero for a copy
}

func (o *Origin) code(c *wire.Codec) {
	for _, text := range []*string{&o.Format, &o.Map, &o.Encoding, &o.Source, &o.Asset, &o.Ending} {
		c.String(text)
	}
	wire.Int(c, &o.Template, &o.Page)
	c.Float(&o.Scale)
	c.Fixed(o.Step[:])
}

func (in *Inputs) code(c *wire.Codec) {
	c.String(&in.Version)
	c.Fixed(in.Settings[:])
	c.String(&in.Root)
	wire.List(c, &in.Files, (*File).code)
	wire.List(c, &in.Extras, (*File).code)
}

func codeStamp(s *spec.Stamp, c *wire.Codec) {
	wire.Int(c, &s.Size, &s.Modified, &s.Changed)
	wire.Int(c, &s.Inode)
}

func (f *File) code(c *wire.Codec) {
	c.String(&f.Path)
	codeStamp(&f.Stamp, c)
	c.Fixed(f.Hash[:])
	c.String(&f.Texture)
	c.String(&f.moreNeeds)
	c.Bool(&f.Foreign)
}

func (r *Result) code(c *wire.Codec) {
	c.Fixed(r.Key[:])
	wire.List(c, &r.Outputs, func(o *Output, c *wire.Codec) {
		c.String(&o.Name)
		c.Fixed(o.Hash[:])
		wire.Int(c, &o.Size)
	})
	wire.List(c, &r.Origins, (*Origin).code)
	c.Fixed(r.State[:])
	wire.Int(c, &r.Frames, &r.Pages)
	wire.Int(c, &r.Area, &r.Covered)
	wire.List(c, (*[]spec.Problem)(&r.Warnings), wire.Problem)
	wire.List(c, (*[]spec.Problem)(&r.Notes), wire.Problem)
	c.Ints(&r.UnmatchedRules)
	wire.List(c, &r.Encodings, func(e *spec.EncodingReport, c *wire.Codec) {
		c.String(&e.Encoding)
		wire.Int(c, &e.Bytes)
		wire.Optional(c, &e.PSNR, func(psnr *float64, c *wire.Codec) { c.Float(psnr) })
	})
}

func (r *Record) code(c *wire.Codec) {
	c.String(&r.Name)
	c.String(&r.Out)
	c.String(&r.Basename)
	r.Inputs.code(c)
	r.Result.code(c)
	wire.List(c, &r.Stamps, codeStamp)
	c.Bool(&r.Live)
	c.Strings(&r.Reasons)
}

// EncodeResult returns r as a cache stores it.
func EncodeResult(r *Result) []byte { return wire.Encode(r.code) }

// DecodeResult reads what EncodeResult wrote, in the same version of packrat.
func DecodeResult(data []byte) (*Result, error) {
	r := new(Result)
	return r, wire.Decode(data, r.code)
}
