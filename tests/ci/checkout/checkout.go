// Package checkout holds the project that the tests of CI jobs and of cache servers build.
package checkout

import (
	"fmt"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// The project that Art returns: each atlas has Sprites sprites, four to a page.
const (
	Sprites = 12
	Pages   = 3
	Config  = "[defaults]\nmax_size = 128\nformats = [\"packrat\", \"pixi\"]\n\n[[atlas]]\neach = \"art/*\"\n"
)

// Atlases names the atlases of the project that Art returns.
var Atlases = []string{"hero", "items", "world"}

// Art returns a project in which no two sprites are alike.
func Art() testart.Tree {
	tree := testart.Tree{"packrat.toml": []byte(Config)}
	for a, atlas := range Atlases {
		for i := range Sprites {
			tree[fmt.Sprintf("art/%s/%c.png", atlas, 'a'+i)] = Sprite(uint64(a*Sprites + i))
		}
	}
	return tree
}

// Sprite returns a PNG file of the size of those in Art, which takes the seeds below 100.
func Sprite(seed uint64) []byte { return testart.PNG(testart.Sprite(60, 60, seed)) }

// What a build may do for an atlas of Art.
var (
	Cold      = testproject.Work{Status: spec.StatusBuilt, Decoded: Sprites, Encoded: Pages}
	OneSprite = testproject.Work{Status: spec.StatusBuilt, Decoded: 1, Encoded: 1}
	Restored  = testproject.Work{Status: spec.StatusRestored}
	Fresh     = testproject.Work{Status: spec.StatusFresh}
)

// New writes tree to a new folder, as a job's working copy with the given variables.
func New(t *testing.T, tree testart.Tree, env ...string) *testproject.Project {
	t.Helper()
	p := &testproject.Project{T: t, Dir: t.TempDir(), Env: env}
	tree.Write(t, p.Dir)
	return p
}
