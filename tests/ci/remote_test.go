package ci

import (
	"net"
	"testing"

	"github.com/packrat-build/packrat/tests/ci/checkout"
)

func TestSilentRemoteCostsOneWarning(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	c := checkout.New(t, checkout.Art(), "PACKRAT_REMOTE=http://"+silent.Addr().String(), "PACKRAT_REMOTE_TIMEOUT=1s")
	c.Packrat("build", "--json", "--remote-mode", "read-write").WantExit(0).WantWarnings("too slow").WantWork(cold, cold, cold)

	c.Packrat("build", "--remote-mode", "write").WantExit(2).WantText("read-write")
	c.Env = append(c.Env, "PACKRAT_REMOTE_TIMEOUT=30")
	c.Packrat("build").WantExit(2).WantText("PACKRAT_REMOTE_TIMEOUT")
}
