// Package js holds the compiled browser files, so that building packrat needs no Node.
package js

import (
	"embed"
	"io/fs"
)

//go:embed dist/site
var dist embed.FS

// Site returns the tree that the daemon serves at "/": the viewer, the canvas example and,
// under client/, the browser modules.
func Site() fs.FS {
	site, err := fs.Sub(dist, "dist/site")
	if err != nil {
		panic(err) // fs.Sub refuses only a malformed path
	}
	return site
}
