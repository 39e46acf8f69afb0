package build_test

import (
	"os"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/need"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func TestPlainLoopsWriteTheBytesOfTheAssembly(t *testing.T) {
	if testing.Short() {
		t.Skip("packs 51 megapixels")
	}
	t.Parallel()
	config, err := os.ReadFile(need.Shared(t, "packrat.toml"))
	must(t, err)
	p := testproject.New(t, t.TempDir(), string(config), nil)
	must(t, os.CopyFS(p.Path("art"), os.DirFS(need.Shared(t, "art"))))
	p.Build()
	want := p.Outputs()
	p.Remove("dist")
	p.Remove(".packrat")

	plain, err := testproject.Compile(t.TempDir(), "-tags=purego")
	must(t, err)
	if out, code := p.Run(nil, plain, "build"); code != 0 {
		t.Fatal(out)
	}
	must(t, p.Outputs().Equal(want))
}
