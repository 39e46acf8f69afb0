package daemon

import (
	"math"
	"path"
	"slices"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack"
)

// Past this many requests, one for the whole page is the cheaper way. One save's patches always go.
const mostChainedPatches = 64

// viewSet is the views of an atlas, with the patches that led to their pages.
type viewSet struct {
	views []pack.View
	trail [][]pageStep // by revision, oldest first
}

// pageStep says that patches turn one page into another. Pages are named by their content, so it holds
// at any position.
type pageStep struct {
	from, to mark
	patches  []spec.Patch
}

// viewSetOf notes the blobs of views in s. Their patches apply to the pages of before, if patchable.
func (s *snapshot) viewSetOf(views []pack.View, before viewSet, patchable bool) viewSet {
	var steps []pageStep
	for v, view := range views {
		for i, page := range view.Pages {
			s.keep(page.Hash, path.Ext(page.Name), s.packed.Pages[page.Hash])
			if !patchable {
				continue
			}
			var patches []spec.Patch
			for _, p := range view.Patches {
				if p.Page == i {
					patches = append(patches, spec.Patch{X: p.X, Y: p.Y, URL: s.keep(spec.Sum(p.Image), ".png", p.Image)})
				}
			}
			if patches != nil {
				steps = append(steps, pageStep{markOf(before.views[v].Pages[i].Hash), markOf(page.Hash), patches})
			}
		}
	}
	if steps == nil {
		return viewSet{views, before.trail}
	}
	kept := before.trail[max(0, len(before.trail)+1-keptRevisions):]
	return viewSet{views, append(slices.Clone(kept), steps)}
}

// at returns the views of a scale, or else those of 1 or of the first: the art, and then each companion map.
func (s viewSet) at(scale float64) []pack.View {
	// A game may have kept the scale in 32 bits.
	first := slices.IndexFunc(s.views, func(v pack.View) bool { return math.Abs(v.Scale-scale) < 1e-6 })
	if first < 0 {
		first = max(0, slices.IndexFunc(s.views, func(v pack.View) bool { return v.Scale == 1 }))
	}
	return slices.DeleteFunc(slices.Clone(s.views), func(v pack.View) bool { return v.Scale != s.views[first].Scale })
}

// patchesBetween returns none if there is a gap, or too many.
func (s viewSet) patchesBetween(from, to mark) (patches []spec.Patch) {
	for _, steps := range slices.Backward(s.trail) {
		i := slices.IndexFunc(steps, func(step pageStep) bool { return step.to == to })
		if i < 0 {
			continue
		}
		if patches != nil && len(patches)+len(steps[i].patches) > mostChainedPatches {
			break
		}
		patches, to = slices.Concat(steps[i].patches, patches), steps[i].from
		if to == from {
			return patches
		}
	}
	return nil
}

// extras is the blobs of a snapshot that are made only once a game needs them.
type extras struct {
	mu   sync.Mutex
	urls map[spec.Hash]string // by the hash of what each is made from
}

// extra returns the URL of a blob that goes with s.
func (h *hub) extra(s *snapshot, from spec.Hash, extension string, create func() ([]byte, error)) (string, error) {
	s.extras.mu.Lock()
	defer s.extras.mu.Unlock()
	if url, made := s.extras.urls[from]; made {
		return url, nil
	}
	data, err := create()
	if err != nil {
		return "", err
	}
	hash := spec.Sum(data)
	h.mu.Lock()
	h.recent.attach(s.target.ID, hash, data)
	h.mu.Unlock()
	if s.extras.urls == nil {
		s.extras.urls = map[spec.Hash]string{}
	}
	s.extras.urls[from] = blobURL(hash, extension)
	return s.extras.urls[from], nil
}

func blobURL(h spec.Hash, extension string) string { return "/blob/" + h.String() + extension }
