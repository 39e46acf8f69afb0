package pipeline

import (
	"slices"
	"strings"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/fault"
	"github.com/packrat-build/packrat/internal/publish"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/version"
	"github.com/packrat-build/packrat/pack"
)

// lookup returns the canonical result of the inputs, if a cache has one.
func (u *update) lookup() *graph.Result {
	if h, found := u.blobs.lookup(u.key); found {
		if data, err := u.blobs.cached(h); err == nil {
			if r := u.accept(data); r != nil && r.Key == u.key {
				return r
			}
			u.cacheTrouble(cache.ErrDamaged)
		}
	}
	if u.remote != nil {
		return u.download()
	}
	return nil
}

// accept decodes a cached result, and returns nil unless this atlas could have written its files.
func (u *update) accept(data []byte) *graph.Result {
	r, err := graph.DecodeResult(data)
	if err != nil || len(r.Outputs) > spec.MaxAtlasFrames {
		return nil
	}
	stems := []string{u.a.Basename}
	for _, name := range u.a.Filenames {
		stems = append(stems, name)
	}
	for _, t := range u.a.Templates {
		stems = append(stems, t.File)
	}
	seen := map[string]bool{}
	for _, o := range r.Outputs {
		ours := slices.ContainsFunc(stems, func(stem string) bool {
			stem, _, _ = strings.Cut(stem, ".") // scales and page numbers go before the extension
			return strings.HasPrefix(o.Name, stem)
		})
		if !ours || !publish.PlainName(o.Name) || o.Size < 0 || o.Size > maxOutputBytes || seen[o.Name] {
			return nil
		}
		seen[o.Name] = true
	}
	return r
}

// lineage is the key under which the cache keeps an atlas's latest state, whatever its art. With
// it, a checkout that has the cache but no graph still repacks only what changed.
func (a *atlas) lineage() spec.Key {
	return spec.Key(spec.Sum([]byte("latest\x00" + version.String() + "\x00" + a.Name + "\x00" + a.settings.String())))
}

// previous returns the earlier result that leaves the least to do, or nil.
func (u *update) previous(known *graph.Result) *pack.Atlas {
	a := u.a
	if u.Force {
		return nil
	}
	// An answer that is in the cache is the canonical layout, ready made.
	if a.packed != nil && (u.live || known == nil || known == a.recordResult()) {
		return a.packed
	}
	if known != nil {
		if state := u.loadState(known.State); state != nil {
			return state
		}
	}
	if a.packed != nil {
		return a.packed
	}
	if r := a.record; r != nil && r.Version == version.String() {
		u.blobs.published(a.Name, a.Out, r.Outputs)
		if state := u.loadState(r.State); state != nil {
			return state
		}
	}
	if h, found := u.blobs.lookup(a.lineage()); found {
		if state := u.loadState(h); state != nil {
			return state
		}
	}
	if u.remote != nil {
		return u.downloadLast()
	}
	return nil
}

func (u *update) loadState(h spec.Hash) *pack.Atlas {
	data, err := u.blobs.cached(h)
	if err != nil {
		return nil
	}
	state, err := pack.Load(data)
	if err != nil {
		u.cacheTrouble(cache.ErrDamaged)
	}
	return state
}

// cacheResult stores the canonical build that a's record describes. The link comes last, so a
// crash leaves nothing that points at missing files.
func (p *Pipeline) cacheResult(a *atlas, packed *pack.Atlas, read func(spec.Hash) ([]byte, error)) {
	a.uncached = false
	if p.blobs.cache.Load() == nil {
		return
	}
	record := *a.record
	for _, o := range record.Outputs {
		if p.blobs.has(o.Hash, o.Size) {
			continue
		}
		if data, err := read(o.Hash); err != nil || !p.blobs.save(o.Hash, data) {
			return
		}
		fault.Point("cached " + o.Name)
	}
	state := packed.Save()
	record.State = spec.Sum(state)
	result := graph.EncodeResult(&record.Result)
	if h := spec.Sum(result); p.blobs.save(record.State, state) && p.blobs.save(h, result) {
		fault.Point("cached the result")
		p.blobs.link(record.Key, h)
		p.blobs.link(a.lineage(), record.State)
		a.record = &record
	}
}
