package daemon

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"github.com/packrat-build/packrat/internal/command"
)

// usage is what the daemon and its clients, which share the test's process, hold at rest.
type usage struct{ heap, goroutines, descriptors, cache, graph, outputs int64 }

func (p *project) diskUse(pattern string) (total int64) {
	tops, _ := filepath.Glob(p.Path(pattern))
	for _, top := range tops {
		_ = filepath.WalkDir(top, func(_ string, e fs.DirEntry, err error) error {
			if err == nil && !e.IsDir() {
				if info, err := e.Info(); err == nil {
					total += info.Size()
				}
			}
			return nil
		})
	}
	return total
}

func (p *project) usage() usage {
	runtime.GC()
	runtime.GC() // pools last through one
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	open, err := os.ReadDir("/proc/self/fd")
	p.Must(err)
	return usage{
		int64(memory.HeapAlloc), int64(runtime.NumGoroutine()), int64(len(open)),
		p.diskUse(".packrat/cache/??"), p.diskUse(".packrat/graph.*"), p.diskUse("dist"),
	}
}

// listen adds a client that counts the messages it reads.
func (p *project) listen(socket bool, count *atomic.Int64) {
	var read func() ([]byte, error)
	if socket {
		conn, _ := p.dial("", websocket.DialOptions{})
		read = func() ([]byte, error) { _, data, err := conn.Read(p.Context()); return data, err }
	} else {
		events := p.events()
		read = func() ([]byte, error) { return events.ReadBytes('\n') }
	}
	go func() {
		for data, err := read(); err == nil; data, err = read() {
			if bytes.Contains(data, []byte(`"type"`)) {
				count.Add(1)
			}
		}
	}()
}

// TestSoak makes PACKRAT_SOAK saves, or a few hundred, for 100 clients of which ten never read.
func TestSoak(t *testing.T) {
	const rounds, readers, stalled, maxCache = 4, 89, 10, 256 << 10
	saves, _ := strconv.Atoi(os.Getenv("PACKRAT_SOAK"))
	saves = max(saves, 480)
	p := newLoneProject(t, fmt.Sprintf("[cache]\nmax_size = %d", maxCache))
	p.fill(60)
	g := p.start()
	var received atomic.Int64
	for n := range readers {
		p.listen(n%2 == 0, &received)
	}
	p.awaitClients(1 + readers) // a WebSocket is open a moment before it is sent messages
	var first usage
	messages := 1
	for round := range rounds {
		var leave []func() error
		for n := range stalled {
			leave = append(leave, p.stall([]string{"/events", "/ws"}[n%2]).Close)
		}
		for n := range saves / rounds {
			key := fmt.Sprintf("s%dx", n*7%60)
			size := p.art[key].Rect.Size()
			if round%2 == 1 && n%10 == 0 {
				size.X, size.Y = size.Y, size.X
			}
			p.art[key] = p.sprite(size.X, size.Y)
			p.replace(source(key), storedPNG(p.art[key]))
			m := g.expect("atlas")
			if g.heard, messages = nil, messages+1; n%20 == 0 {
				_, err := p.load(m.Sheet)
				p.Must(err)
			}
			if n%100 == 50 { // a command flushes the cache at once
				p.command(command.Command{Build: &command.Request{}})
				for now := p.status().Atlases[0]; g.atlases["hero"].Revision != now.Revision; messages++ {
					g.expect("atlas")
				}
			}
		}
		g.sync()
		for _, hangUp := range leave {
			p.Must(hangUp())
		}
		p.awaitClients(1 + readers)
		p.locked(func() { p.reports = nil })
		if round == 0 {
			first = p.usage()
		}
		var now usage
		p.eventually(func() error {
			now = p.usage()
			return unless(now.heap <= first.heap+1<<20 && now.goroutines <= first.goroutines+5 && now.descriptors <= first.descriptors+2 &&
				now.cache <= maxCache && now.graph <= 4*first.graph && now.outputs <= 3*first.outputs, "grew from %+v to %+v", first, now)
		})
		t.Logf("after %d saves: %+v", (round+1)*(saves/rounds), now)
	}
	p.eventually(func() error {
		return unless(received.Load() == int64(readers*messages), "the readers got %d messages, want %d", received.Load(), readers*messages)
	})
}
