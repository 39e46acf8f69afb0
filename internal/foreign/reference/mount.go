package reference

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// mount says that a game's page finds one of a Folder's directories at a URL.
type mount struct{ url, dir string }

// SeenFrom returns the Folder as a document's paths lead into it. Those of a loader's list start from the
// game's page, whose place nothing states. So the one place is taken from which the most of them lead to a file.
func (f *Folder) SeenFrom(document string, gist *spec.Gist) *Folder {
	if gist.Document != spec.DocumentPack && gist.Document != spec.DocumentAudioSprite {
		return f
	}
	found := map[mount]int{}
	for i := range gist.References {
		r := &gist.References[i]
		url := path.Join(r.Key, readings(r.Path)[1].file)
		for rest, more := url, true; more; _, rest, more = strings.Cut(rest, "/") {
			for dir := document; dir != "." && !strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "../"); {
				if dir = path.Dir(dir); f.find(path.Join(dir, rest)) != Nowhere {
					found[mount{strings.TrimSuffix(url, rest), dir}]++
				}
			}
		}
	}
	seen := *f
	seen.mount = &mount{dir: path.Dir(document)}
	if len(found) > 0 {
		*seen.mount = slices.MinFunc(slices.Collect(maps.Keys(found)), func(a, b mount) int {
			return cmp.Or(found[b]-found[a], len(a.url)-len(b.url), len(b.dir)-len(a.dir), strings.Compare(a.url, b.url))
		})
	}
	if gist.Document == spec.DocumentAudioSprite && *seen.mount == (mount{dir: path.Dir(document)}) {
		return f // they start from the document, and so follow it if it moves
	}
	return &seen
}
