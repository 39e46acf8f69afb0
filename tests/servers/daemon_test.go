//go:build servers

package servers

import (
	"errors"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/tests/ci/checkout"
)

// serve starts c's daemon. It returns a function that saves a sprite under the name KEY.png in
// the atlas hero, and waits until games are told of it.
func (t team) serve(c *testproject.Project) (save func(key string)) {
	t.Helper()
	daemon, _ := c.Serve(t.T, "127.0.0.1:0")
	seed := uint64(100)
	return func(key string) {
		t.Helper()
		seed++
		c.Write("art/hero/"+key+".png", checkout.Sprite(seed))
		daemon.Await(t.T, "atlas", key)
	}
}

func savedResults(t team) {
	t.seed()
	before := t.entries()
	c := t.job(writer, "read-write")
	save := t.serve(c)
	save("_first")
	c.PackratBuild("items")
	if !slices.Equal(t.entries(), before) {
		t.Fatal("a save was uploaded")
	}

	// A build that is handed to the daemon shares what the saves made.
	c.PackratBuild()
	other := c.Clone(t.TempDir(), t.via(t.addr, reader, "read")...)
	other.PackratBuild().WantWork(restored, restored, restored)
	other.WantCold()
	c.Packrat("build", "--check").WantExit(0)
}

func savesNeverWait(t team) {
	t.seed()
	var traffic atomic.Int64
	c := checkout.New(t.T, checkout.Art(), t.via(t.relay(func(bytes int) bool { return traffic.Add(int64(bytes)) > 0 }), writer, "read-write")...)
	save := t.serve(c)
	var status struct{ Atlases []struct{ Decoded int } }
	c.Packrat("status", "--json").WantExit(0).Decode(&status)
	if len(status.Atlases) != len(checkout.Atlases) || status.Atlases[0].Decoded > 0 {
		t.Errorf("the first build did not come from the server: %+v", status)
	}
	atStart := traffic.Load()
	if save("more"); traffic.Load() != atStart {
		t.Error("a save used the server")
	}

	// The upload of a build that is handed to the daemon hangs until a save has overtaken it.
	mute := listen(t.T)
	check(t.T, mute.(*net.TCPListener).SetDeadline(time.Now().Add(timeout)))
	c.Env = append(t.via(mute.Addr().String(), writer, "read-write"), "PACKRAT_REMOTE_TIMEOUT=1h")
	wait := c.Start("build")
	conn, err := mute.Accept()
	check(t.T, err)
	save("overtaking")
	check(t.T, errors.Join(mute.Close(), conn.Close()))
	wait().WantExit(0).WantText("going on without it")
}
