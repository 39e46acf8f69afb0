package ci

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/tests/ci/checkout"
)

func TestGraphAsJSON(t *testing.T) {
	c := checkout.New(t, checkout.Art())
	unbuilt := untouched(t, c, "graph", "--json").WantExit(0)
	c.PackratBuild()
	if c.Packrat("graph", "--format", "json").Stdout != unbuilt.Stdout {
		t.Error("the graph depends on whether the project was built")
	}

	var g command.Dependencies
	c.Packrat("graph", "hero", "--json").WantExit(0).Decode(&g)
	files, kinds, ids := c.Tree("."), map[string]int{}, map[string]bool{}
	for _, n := range g.Nodes {
		kinds[n.Kind]++
		if ids[n.ID] = true; n.Kind != "sprite" && n.Kind != "layout" && n.Hash != spec.Sum(files[n.Label]).String() {
			t.Errorf("%+v does not have the hash of its file", n)
		}
	}
	if have := fmt.Sprint(kinds); have != "map[file:12 layout:1 manifest:5 page:3 sprite:12]" {
		t.Errorf("the nodes are %s", have)
	}
	for _, e := range g.Edges {
		if !ids[e.From] || !ids[e.To] {
			t.Errorf("%+v has a loose end", e)
		}
	}
	atlas, err := testart.Load(c.Dir + "/dist/hero/atlas.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range atlas.Frames {
		sprite := "sprite:hero/" + f.Key
		for _, e := range []build.Edge{
			{From: "file:art/hero/" + f.Key + ".png", To: sprite},
			{From: sprite, To: "layout:hero/layout"},
			{From: sprite, To: "page:hero/dist/hero/" + atlas.Pages[f.Page].Image},
		} {
			if !slices.Contains(g.Edges, e) {
				t.Errorf("%+v is missing", e)
			}
		}
	}
	c.Packrat("graph", "nobody").WantExit(2).WantText(`"nobody"`)
	c.Packrat("graph", "--format", "svg").WantExit(2).WantText("dot or json")
}

func TestGraphAsDOT(t *testing.T) {
	c := checkout.New(t, testart.Tree{
		"packrat.toml":     bytes.Replace([]byte(checkout.Config), []byte(`, "pixi"`), nil, 1),
		"art/ui/R&D é.png": checkout.Sprite(0),
	})
	want := strings.Join([]string{
		`digraph packrat {`,
		`  rankdir=LR;`,
		`  "file:art/ui/R&amp;D é.png" [label="art/ui/R&amp;D é.png", shape=note];`,
		`  "layout:ui/layout" [label="layout", shape=diamond];`,
		`  "page:ui/dist/ui/atlas.png" [label="dist/ui/atlas.png", shape=box];`,
		`  "manifest:ui/dist/ui/atlas.json" [label="dist/ui/atlas.json", shape=box];`,
		`  "sprite:ui/R&amp;D é" [label="R&amp;D é", shape=ellipse];`,
		`  "layout:ui/layout" -> "page:ui/dist/ui/atlas.png";`,
		`  "layout:ui/layout" -> "manifest:ui/dist/ui/atlas.json";`,
		`  "file:art/ui/R&amp;D é.png" -> "sprite:ui/R&amp;D é";`,
		`  "sprite:ui/R&amp;D é" -> "layout:ui/layout";`,
		`  "sprite:ui/R&amp;D é" -> "page:ui/dist/ui/atlas.png";`,
		"}\n",
	}, "\n")
	if have := c.Packrat("graph").WantExit(0).Stdout; have != want {
		t.Errorf("the graph is\n%s\nwant\n%s", have, want)
	}
}
