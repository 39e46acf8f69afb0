//go:build servers

package servers

import (
	"bytes"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/tests/ci/checkout"
)

// result returns what the server has for an atlas that c has built.
func (t team) result(c *testproject.Project, atlas string) (spec.Hash, *graph.Result) {
	t.Helper()
	g, err := graph.Open(c.Path(".packrat"))
	check(t.T, err)
	r := g.Get(atlas).Result
	h, found := t.remote().Lookup(t.Context(), r.Key)
	if !found {
		t.Fatalf("%s was not uploaded", atlas)
	}
	r.Outputs = slices.Clone(r.Outputs)
	return h, &r
}

func damagedEntries(t team) {
	first, remote := t.seed(), t.remote()
	result, r := t.result(first, "hero")
	page := r.Outputs[0].Hash
	flip := func(data []byte) []byte {
		data[len(data)/2] ^= 1
		return data
	}
	for _, damage := range []struct {
		blob   spec.Hash
		change func([]byte) []byte
	}{
		{page, flip},
		{page, func(data []byte) []byte { return data[:len(data)/2] }},
		{page, func(data []byte) []byte { return bytes.Repeat(data, 20) }},
		{result, flip},
		{r.State, flip},
	} {
		data, ok := remote.Get(t.Context(), damage.blob, 1<<20)
		if !ok || !remote.Put(t.Context(), damage.blob, damage.change(data)) {
			t.Fatal("the blob could not be damaged")
		}
		for _, c := range []*testproject.Project{t.job(reader, "read"), t.job(writer, "read-write")} {
			c.Packrat("build").WantExit(0).WantWarnings("damaged")
			check(t.T, c.Outputs().Equal(first.Outputs()))
		}
		// The writer has mended it.
		t.job(reader, "read").PackratBuild().WantWork(restored, restored, restored)
	}
}

func expiredEntries(t team) {
	first := t.seed()
	all := t.entries()
	result, r := t.result(first, "hero")
	for _, blob := range []spec.Hash{r.Outputs[0].Hash, r.Outputs[len(r.Outputs)-1].Hash, r.State, result} {
		t.remove(t.T, t.folder, blob.String()+".blob")
		for _, c := range []*testproject.Project{t.job(reader, "read"), t.job(writer, "read-write")} {
			c.PackratBuild()
			check(t.T, c.Outputs().Equal(first.Outputs()))
		}
		if !slices.Equal(t.entries(), all) {
			t.Fatalf("the writer did not put %s back", blob)
		}
	}
}

// escapingEntries have the right hashes throughout, so only their names give them away.
func escapingEntries(t team) {
	first, remote, outside := t.seed(), t.remote(), t.TempDir()
	for _, name := range []string{
		"../escaped.png", "atlas/../../escaped.png", `atlas\..\..\escaped.png`, "../../art/hero/a.png",
		filepath.Join(outside, "escaped.png"), "index.html", ".atlas.packrat",
	} {
		_, r := t.result(first, "hero")
		r.Outputs[0].Name = name
		data := graph.EncodeResult(r)
		for _, key := range r.Keys() {
			if !remote.Put(t.Context(), spec.Sum(data), data) || !remote.Link(t.Context(), key, spec.Sum(data)) {
				t.Fatal("the entry could not be replaced")
			}
		}
		c := t.job(reader, "read")
		c.Packrat("build").WantExit(0).WantWarnings("damaged")
		check(t.T, c.Outputs().Equal(first.Outputs()))
		committed := checkout.Art()
		committed["packrat.lock"] = first.Read("packrat.lock")
		check(t.T, c.Clone(t.TempDir()).Tree(".").Equal(committed))
	}
	if files, _ := os.ReadDir(outside); len(files) > 0 {
		t.Errorf("%s was written", files[0].Name())
	}
}

// relay passes connections on to the server, and shows moved the size of each chunk before it
// goes. A connection ends when moved returns false.
func (t team) relay(moved func(bytes int) bool) (addr string) {
	l := listen(t.T)
	pass := func(to, from net.Conn) {
		defer to.Close()
		defer from.Close()
		_, _ = io.CopyBuffer(writerFunc(func(chunk []byte) (int, error) {
			if !moved(len(chunk)) {
				return 0, net.ErrClosed
			}
			return to.Write(chunk)
		}), struct{ io.Reader }{from}, make([]byte, 4<<10))
	}
	go func() {
		for {
			client, err := l.Accept()
			if err != nil {
				return
			}
			if server, err := net.Dial("tcp", t.addr); err != nil {
				_ = client.Close()
			} else {
				go pass(client, server)
				go pass(server, client)
			}
		}
	}()
	return l.Addr().String()
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

// serverStops kills the server while one job is amid its downloads and another amid its uploads.
func serverStops(t team) {
	want := t.seed().Outputs()
	var arrived atomic.Int32
	killed := make(chan struct{})
	partWay := func() string {
		var total atomic.Int64
		arrive := sync.OnceFunc(func() {
			if arrived.Add(1) == 2 {
				t.kill()
				close(killed)
			}
		})
		return t.relay(func(bytes int) bool {
			if total.Add(int64(bytes)) < 100<<10 { // of about 500 KiB
				return true
			}
			arrive()
			select {
			case <-killed:
			case <-t.Context().Done():
			}
			return false
		})
	}
	empty := team{t.server, t.T, t.folder + "-empty"}
	jobs := []*testproject.Project{
		checkout.New(t.T, checkout.Art(), t.via(partWay(), reader, "read")...),
		checkout.New(t.T, checkout.Art(), empty.via(partWay(), writer, "read-write")...),
	}
	for i, wait := range []func() testproject.Result{jobs[0].Start("build"), jobs[1].Start("build")} {
		wait().WantExit(0).WantWarnings("going on without it")
		check(t.T, jobs[i].Outputs().Equal(want))
	}
	if arrived.Load() != 2 {
		t.Fatal("a job never got part of the way")
	}
	<-killed

	late := t.job(writer, "read-write")
	r := late.Packrat("build", "--json").WantExit(0).WantWarnings("cannot be reached").WantWork(cold, cold, cold)
	if check(t.T, late.Outputs().Equal(want)); !strings.Contains(r.Stderr, t.folder) {
		t.Errorf("the warning does not name the cache: %s", r.Stderr)
	}
}
