package packrat_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"testing/fstest"

	"github.com/packrat-build/packrat"
)

func ExampleBuild() {
	dir, err := os.MkdirTemp("", "game")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	config := fstest.MapFS{"packrat.toml": {Data: []byte("[[atlas]]\nroot = 'hero'\n")}}
	if err := errors.Join(os.CopyFS(dir, config), os.CopyFS(dir+"/hero", os.DirFS("examples/art/hero"))); err != nil {
		log.Panic(err)
	}

	for range 2 {
		result, err := packrat.Build(context.Background(), packrat.Options{Dir: dir})
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(result.Atlases[0].Name, result.Atlases[0].Status)
	}
	// Output:
	// hero built
	// hero fresh
}

func ExamplePack() {
	atlas, err := packrat.Pack(context.Background(), os.DirFS("examples/art/hero"), "formats=packrat,css", "rotate=false")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Sorted(maps.Keys(atlas.Files)))
	// Output: [atlas.css atlas.json atlas.png]
}

func ExampleProblems() {
	art := fstest.MapFS{"ui/ok.png": {Data: []byte("not a picture")}}
	_, err := packrat.Pack(context.Background(), art)
	if problems, ok := errors.AsType[packrat.Problems](err); ok {
		fmt.Println(problems[0].File)
	}
	// Output: ui/ok.png
}
