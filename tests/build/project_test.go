// Package build_test checks what a build writes, from files on disk to files on disk.
package build_test

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

type (
	pictures = map[string]*image.NRGBA
	request  = command.Request
)

const atlasA = "[[atlas]]\nname = \"a\"\nroot = \"art\"\n"

// project makes a project whose atlas "a" has the given keys and the given files below art/.
func project(t *testing.T, keys string, art testart.Tree) *testproject.Project {
	t.Helper()
	p := testproject.New(t, t.TempDir(), atlasA+keys+"\n", nil)
	art.Write(t, p.Path("art"))
	return p
}

func png(w, h int, seed uint64) []byte { return testart.PNG(testart.Sprite(w, h, seed)) }

func files(art pictures) testart.Tree {
	tree := testart.Tree{}
	for name, m := range art {
		tree[name+".png"] = testart.PNG(m)
	}
	return tree
}

// built returns the atlas of a project that must build.
func built(t *testing.T, keys string, art testart.Tree) *testart.Atlas {
	t.Helper()
	p := project(t, keys, art)
	p.Build()
	return p.Atlas("a")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func animation(a *testart.Atlas, name string) string {
	for _, an := range a.Animations {
		if an.Name == name {
			return strings.Join(an.Frames, " ")
		}
	}
	return "(none)"
}

func names(tree testart.Tree) string {
	var list []string
	for name := range tree {
		list = append(list, name)
	}
	slices.Sort(list)
	return strings.Join(list, " ")
}
