package files_test

import (
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testkit/need"
)

func TestARemoteCacheSparesResvg(t *testing.T) {
	need.Program(t, "resvg")
	icon := func(width string) []byte {
		return []byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ` + width + ` 4"><circle r="4"/></svg>`)
	}
	p := project(t, "[[atlas]]\nroot = 'art'\nalso_read = ['svg']", tree{"art/a.svg": icon("4"), "art/b.svg": icon("5")})
	server := newCacheServer(t)
	wantColdRuns := func(want int) {
		t.Helper()
		p.Remove(".packrat")
		p.Remove("dist")
		o := p.Do(command.Command{Build: &command.Request{}, Share: &command.RemoteSpec{URL: server.URL, Write: true}}).Build
		if report := o.Atlases[0]; report.Ran != want || report.Frames != 2 {
			t.Errorf("want %d runs: %+v", want, report)
		}
	}
	wantColdRuns(2)
	p.Write("art/b.svg", icon("6"))
	wantColdRuns(1)
	wantColdRuns(0)
}
