package build_test

import (
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func TestPlainLoopsWriteTheBytesOfTheAssembly(t *testing.T) {
	t.Parallel()
	p := referenceProject(t)
	p.Build()
	want := p.Outputs()
	p.Remove("dist")
	p.Remove(".packrat")

	var err error
	p.Binary, err = testproject.Compile(t.TempDir(), "-tags=purego")
	must(t, err)
	p.Packrat("build").WantExit(0)
	must(t, p.Outputs().Equal(want))
}
