package daemon

import (
	"context"
	"testing"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
)

func TestAHandedOverBuildHearsHowFarItIs(t *testing.T) {
	p := newProject(t, slowGroup)
	p.Write("levels/one.txt", []byte("first"))
	p.start()
	p.Write("hang", nil)
	project, err := build.Load(p.Config)
	p.Must(err)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var heard float64
	listener := command.Listener{Progress: func(id string, done float64, _ int) {
		if id == "files:levels" && heard == 0 {
			heard = done
			p.Remove("hang")
			interrupt()
		}
	}}
	_, _ = command.Dispatch(ctx, project, command.Command{Build: &command.Request{Force: true}}, listener)
	p.Must(unless(0 < heard && heard < 1, "heard %v", heard))
}
