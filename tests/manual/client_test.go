//go:build unix

package manual

import (
	"context"
	"image"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/daemon"
	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func TestTheClientOnTheProtocolPageFollowsSaves(t *testing.T) {
	const python = "/usr/bin/python3" // the one that Debian's packages are for
	if exec.Command(python, "-c", "import PIL").Run() != nil {
		need.Missing(t, "Python with Pillow")
	}
	p := &testproject.Project{T: t, Dir: t.TempDir()}
	p.Configure("[[atlas]]\nname = 'hero'\nroot = 'art'\nrotate = true\nmax_size = [32, 64]\n")
	p.Write("follow.py", []byte(fence.FindStringSubmatch(read(t, "docs/reference/protocol.md"))[2]))
	art := map[string]*image.NRGBA{}
	save := func(key string, m *image.NRGBA) {
		art[key] = m
		p.Write("art/"+key+".png", testart.PNG(m))
	}
	addr := "127.0.0.1:0"
	serve := func() *testproject.Daemon {
		d := p.Launch(func(ctx context.Context, ready func(string)) error {
			return daemon.Run(ctx, daemon.Options{Config: p.Path("packrat.toml"), Addr: addr, Ready: ready})
		})
		addr = d.Await().Host
		return d
	}
	save("a", testart.Sprite(12, 9, 1))
	save("ui/long", testart.Pad(testart.Sprite(50, 6, 2), 1, 2, 3, 4))
	first := serve()
	client := testproject.Spawn(t, exec.Command(python, p.Path("follow.py"), "http://"+addr, "hero", p.Path("frames")))
	shows := func(what string) {
		client.Until(t, what, func() bool {
			for key, want := range art {
				data, _ := os.ReadFile(p.Path("frames/" + key + ".png"))
				if got, err := testart.Decode(data); err != nil || !testart.Same(got, want) {
					return false
				}
			}
			return true
		})
	}
	shows("the first art")
	save("a", testart.Sprite(12, 9, 3))
	shows("a patch")
	save("big", testart.Sprite(32, 64, 4))
	shows("another page")
	p.Write("art/a.png", []byte("no picture"))
	client.Until(t, "a problem", func() bool { return strings.Contains(client.Output(), "art/a.png: ") })
	first.Stop()
	save("a", testart.Sprite(20, 20, 5))
	serve()
	shows("a save while the daemon was away")
}
