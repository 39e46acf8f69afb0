package pack

import (
	"cmp"
	"context"
	"errors"
	"image"

	"github.com/packrat-build/packrat/internal/base/parallel"
	"github.com/packrat-build/packrat/internal/base/wire"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/encode"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/texture"
)

// Encoding is the step that turns one page into one output.
type Encoding struct {
	// Key covers all that decides the output, but for packrat's version. It is known before the page is drawn.
	Key spec.Key
	// Earlier is the Key of an output whose blocks can be reused, or zero.
	Earlier spec.Key
	// Index is its place among the atlas's Encodings, and Page is the same for those of one page.
	Index, Page int

	atlas       *Atlas
	page, older *page
	recipe      recipe
	shared      *sharedPage
}

// Area returns the number of pixels in the page.
func (e *Encoding) Area() int64 { return e.page.area() }

// Encodings returns the steps between a's pages and its outputs. earlier is the atlas whose encodings
// were last run, or nil.
func (a *Atlas) Encodings(earlier *Atlas) (all []*Encoding) {
	count := 0
	for at, p := range a.everyPage() {
		count++
		for _, name := range a.options.Encodings {
			e := &Encoding{Index: len(all), Page: count, atlas: a, page: p, shared: new(sharedPage), recipe: recipeFor(a.options, name, at.layer)}
			if e.recipe == p.file.recipe {
				continue
			}
			e.Key = e.keyOf(p)
			if earlier != nil && spec.EncodingNamed(name).Block > 0 {
				e.older = earlier.variant(at.scale).page(at.layer, at.page)
			}
			if e.older != nil {
				e.Earlier = e.keyOf(e.older)
			}
			all = append(all, e)
		}
	}
	return all
}

func (e *Encoding) keyOf(p *page) spec.Key {
	return spec.Key(spec.Sum(wire.Encode(func(c *wire.Codec) {
		c.Fixed(p.content[:])
		e.recipe.code(c)
	})))
}

// Run makes the output, which has no name yet, and returns how many blocks it had to encode. earlier
// is the output of e.Earlier, or nil. If the Store lacks the page, the error is the Store's.
func (e *Encoding) Run(ctx context.Context, in Input, earlier []byte) (_ spec.Output, blocks int, _ error) {
	defer in.Budget.awaitTurn(ctx, e.recipe, e.atlas.urgent)()
	made, err := guard(in.Root, "encoding a page as "+e.recipe.encoding, func() (made encoded, _ error) {
		pixels, keep, err := e.pixels(ctx, in.Store)
		if err != nil {
			return made, err
		}
		var keepErr error
		tasks := []func(){func() { made, err = e.recipe.encode(ctx, e.drawing(ctx, in.Store, pixels, earlier)) }}
		if keep != nil { // beside the encoder, since parts of each use one core
			tasks = append(tasks, func() { keepErr = keep() })
		}
		parallel.Do(tasks...)
		return made, cmp.Or(err, keepErr)
	})
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return spec.Output{}, 0, err
	}
	out := spec.Output{Hash: spec.Sum(made.file), Size: int64(len(made.file)), Origin: spec.Origin{Loss: made.loss}}
	in.Store.Put(out.Hash, made.file)
	return out, made.blocks, nil
}

// drawing returns what the encoder is given.
func (e *Encoding) drawing(ctx context.Context, store Store, pixels *raster.Image, earlier []byte) drawing {
	d := e.page.drawing(pixels)
	d.palette = &e.shared.palette
	if earlier == nil {
		return d
	}
	if before, err := e.older.inflate(ctx, store); err == nil {
		d.earlier = texture.Earlier{Page: e.older.drawing(before).texture(), File: earlier}
	} else {
		d.earlier = texture.StandIn(earlier, pixels, e.changed())
	}
	return d
}

// changed returns what the sprites paint that came to the page, or left it, since it was the older one.
func (e *Encoding) changed() []image.Rectangle {
	added, gone := difference(e.older, e.page)
	areas := make([]image.Rectangle, 0, len(added)+len(gone))
	for _, i := range added {
		areas = append(areas, e.page.cells[i].footprint(e.page.size))
	}
	for i := range gone {
		areas = append(areas, gone[i].footprint(e.older.size))
	}
	return areas
}

// KeepsMost reports whether most of the page is sure to be as it is in the output of Earlier, which is not zero.
func (e *Encoding) KeepsMost() bool {
	var pixels int64
	for _, area := range e.changed() {
		pixels += int64(area.Dx()) * int64(area.Dy())
	}
	return 2*pixels < e.Area()
}

var errNotBanded = errors.New("a page is not what the cache says of it; run `packrat build --force`")

// inflate returns the pixels of a page whose file is banded.
func (p *page) inflate(ctx context.Context, store Store) (*raster.Image, error) {
	if err := parallel.Yield(ctx); err != nil {
		return nil, err
	}
	file, err := store.Get(p.file.hash)
	if err != nil {
		return nil, err
	}
	chunks, err := encode.Split(file)
	if err != nil || len(chunks) != len(p.bands) {
		return nil, errNotBanded
	}
	pixels, failures := raster.New(p.size.Width, p.size.Height), make([]error, len(chunks))
	parallel.For(len(chunks), func(n int) { failures[n] = encode.Inflate(chunks[n], p.band(pixels, n)) })
	if cmp.Or(failures...) != nil {
		return nil, errNotBanded
	}
	return pixels, nil
}
