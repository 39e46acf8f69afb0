//go:build unix

package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
)

// oneAtlas is the config that packs all the art together.
const oneAtlas = "[[atlas]]\nname = 'all'\nroot = 'art'\nrotate = true\n"

// measureClone times what a colleague waits for: a checkout with the lock and one new sprite, but no
// outputs and no cache of its own.
func (b *bench) measureClone() {
	const column = "packrat"
	server := httptest.NewServer(new(cacheServer))
	defer server.Close()
	dir := b.checkout("clone")
	a := newArtist(filepath.Join(dir, "art"))
	for _, images := range []string{"'png8'", "['webp-lossy', 'png8']", "['astc', 'bc7', 'png8']"} {
		writeFile(dir, "packrat.toml", oneAtlas+"image = "+images+"\n")
		cold := repeat(1, forgetting(dir), dir, b.packrat, "build")
		build := []string{b.packrat, "build", "--remote", server.URL, "--remote-mode", "read-write"}
		run(dir, build...)
		clone := repeat(b.runs, func() {
			removing(dir, "dist", ".packrat")()
			a.add()
		}, dir, build...)
		row := "One atlas as `" + images + "`, "
		b.table.set(column, row+"cold", seconds, cold.seconds)
		b.table.set(column, row+"one sprite added in a fresh clone", seconds, clone.seconds)
		b.table.set(column, row+"share of the cold build", percent, clone.seconds/cold.seconds)
	}
}

// cacheServer is the plainest remote cache: it answers GET with what it was given by PUT.
type cacheServer struct{ entries sync.Map }

func (s *cacheServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPut {
		s.entries.Store(r.URL.Path, must(io.ReadAll(r.Body)))
		return
	}
	entry, found := s.entries.Load(r.URL.Path)
	if !found {
		http.NotFound(w, r)
		return
	}
	_, _ = w.Write(entry.([]byte)) // packrat may hang up
}
