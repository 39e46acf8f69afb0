package version

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestTheVersionIsPackratsAndNotTheHosts(t *testing.T) {
	host := func(version string, deps ...*debug.Module) string {
		return downloaded(&debug.BuildInfo{GoVersion: "go1.26", Main: debug.Module{Path: "example.com/game", Version: version, Sum: version}, Deps: deps})
	}
	v1, v2 := &debug.Module{Path: module, Version: "v1.0.0", Sum: "a"}, &debug.Module{Path: module, Version: "v1.1.0", Sum: "b"}
	if !strings.HasPrefix(host("v7.0.0", v1), "v1.0.0+") || host("v7.0.0", v1) != host("v8.0.0", v1, &debug.Module{Path: "example.com/other", Sum: "c"}) {
		t.Errorf("it is %q, or follows the host", host("v7.0.0", v1))
	}
	if host("v7.0.0", v1) == host("v7.0.0", v2) || host("v7.0.0", v1) == host("v7.0.0", v1, &debug.Module{Path: "golang.org/x/image", Sum: "d"}) {
		t.Error("it does not follow packrat and its decoders")
	}
	if got := host("v7.0.0", &debug.Module{Path: module, Version: "v1.0.0", Sum: "a", Replace: &debug.Module{Path: "../packrat"}}); got != "" {
		t.Errorf("a checkout passes for %q", got)
	}
}
