package files_test

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/packrat-build/packrat/daemon"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

const aboveRoot = "[[atlas]]\nname = 'ui'\nroot = 'assets/ui'\nout = 'assets'\n"

func TestAnOutAboveItsRootNeverCostsASource(t *testing.T) {
	sprite := testart.PNG(testart.Sprite(4, 4, 1))
	// A ledger that claims the sprite, as one that a group left there would.
	claim := fmt.Appendf(nil, "# with folders\n%s  ui/atlas.png\n", spec.Sum(sprite))
	for name, act := range map[string]func(p *testproject.Project){
		"build": func(p *testproject.Project) { p.Build() },
		"clean": func(p *testproject.Project) { p.Do(command.Command{Clean: &command.Selection{}}) },
		"move the outputs": func(p *testproject.Project) {
			p.Configure("[[atlas]]\nroot = 'assets/ui'")
			p.Build()
		},
		"change the basename": func(p *testproject.Project) {
			p.Configure(aboveRoot + "basename = 'other'")
			p.Build()
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := testproject.New(t, t.TempDir(), aboveRoot, testart.Tree{"assets/ui/atlas.png": sprite})
			if frames := p.Build()["ui"].Frames; frames != 1 {
				t.Errorf("%d frames were packed", frames)
			}
			p.Write("assets/.atlas.packrat", claim)
			act(p)
			p.Must(p.Tree("assets/ui").Equal(testart.Tree{"atlas.png": sprite}))
		})
	}
}

func TestTheDaemonFollowsARootBelowItsOut(t *testing.T) {
	sprite := testart.PNG(testart.Sprite(4, 4, 1))
	p := testproject.New(t, t.TempDir(), aboveRoot, testart.Tree{"assets/ui/deep/a.png": sprite})
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	frames := 0
	p.Must(daemon.Run(ctx, daemon.Options{
		Config: p.Path("packrat.toml"),
		Addr:   "127.0.0.1:0",
		Ready:  func(string) { _ = os.WriteFile(p.Path("assets/ui/deep/b.png"), sprite, 0o666) },
		Report: func(r spec.Report) {
			frames = r.Frames
			if frames == 2 {
				stop()
			}
		},
	}))
	if frames != 2 {
		t.Errorf("the atlas has %d frames after a second was saved", frames)
	}
}
