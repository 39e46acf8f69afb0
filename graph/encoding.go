package graph

import (
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
)

// EncodeResult returns r as a cache stores it.
func EncodeResult(r *Result) []byte { return wire.Encode(r.code) }

// DecodeResult reads what EncodeResult wrote, in the same version of packrat.
func DecodeResult(data []byte) (*Result, error) {
	r := new(Result)
	return r, wire.Decode(data, r.code)
}

func (r *Record) code(c *wire.Codec) {
	c.String(&r.Name)
	c.String(&r.Out)
	c.String(&r.Basename)
	r.codeSettings(c)
	r.Files.code(c)
	r.Extras.code(c)
	r.Result.code(c)
	for i := range r.Outputs {
		codeStamp(&r.Outputs[i].Stamp, c)
	}
	c.Strings(&r.Reasons)
}

func (in *Inputs) codeSettings(c *wire.Codec) {
	c.String(&in.Version)
	c.Fixed(in.Settings[:])
	c.String(&in.Root)
	c.Fixed(in.Lock[:])
}

func (f *Files) code(c *wire.Codec) {
	list := f.list
	wire.Paged(c, &list, func(f *File, c *wire.Codec) {
		c.String(&f.Path)
		codeStamp(&f.Stamp, c)
		c.Fixed(f.Hash[:])
		c.Strings(&f.Needs)
		c.Bool(&f.Foreign)
		wire.Optional(c, &f.Gist, codeGist)
	})
	if list.Len() != f.Len() { // they were read
		*f = NewFiles(list.Slice())
	}
}

func codeStamp(s *spec.Stamp, c *wire.Codec) {
	wire.Int(c, &s.Size, &s.Modified, &s.Changed)
	wire.Int(c, &s.Inode)
}

func (r *Result) code(c *wire.Codec) {
	for _, hash := range [][]byte{r.Key[:], r.Asked[:], r.Places[:], r.State[:], r.Manifests[:]} {
		c.Fixed(hash)
	}
	wire.List(c, &r.Outputs, codeOutput)
	c.String(&r.Repacked)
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

func codeOutput(o *spec.Output, c *wire.Codec) {
	for _, text := range []*string{&o.Name, &o.Format, &o.Font, &o.Map, &o.Encoding, &o.Source, &o.Asset, &o.Ending} {
		c.String(text)
	}
	c.Fixed(o.Hash[:])
	wire.Int(c, &o.Size)
	wire.Int(c, &o.Template, &o.Page)
	c.Float(&o.Scale)
	c.Bool(&o.Ragged)
	c.Fixed(o.Step[:])
	wire.Loss(&o.Loss, c)
	wire.Optional(c, &o.Gist, codeGist)
	wire.Optional(c, &o.Links, codeLinks)
	wire.Optional(c, &o.Advice, func(a *spec.Advice, c *wire.Codec) {
		wire.List(c, (*[]spec.Problem)(&a.Warnings), wire.Problem)
		wire.List(c, (*[]spec.Problem)(&a.Notes), wire.Problem)
	})
}
