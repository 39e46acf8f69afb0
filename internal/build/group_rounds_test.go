//go:build unix

package build_test

import (
	"os"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func TestAResultIsNotCachedUnderInputsThatChangedWhileItsProgramRan(t *testing.T) {
	const config = "[[files]]\nroot = 'in'\nout = 'dist'\nrun = ['./tool', '{out}']\ndepends = 'word.txt'\n"
	for changed, save := range map[string]string{
		"word.txt": "printf new > word.txt",
		"tool":     `printf '#!/bin/sh\nprintf new > "$1"\n' > next; chmod +x next; mv next tool; exec ./tool "$1"`,
	} {
		t.Run(changed, func(t *testing.T) {
			// The first run stands in for somebody who saves a file just after it was hashed.
			tool := "#!/bin/sh\nif [ -e once ]; then rm once; " + save + "; fi\ncat word.txt > \"$1\"\n"
			p := testproject.New(t, t.TempDir(), config, testart.Tree{"in/a.txt": []byte("a"), "once": nil})
			restore := func() {
				p.Write("word.txt", []byte("old"))
				p.Write("tool", []byte(tool))
				p.Must(os.Chmod(p.Path("tool"), 0o755))
			}
			restore()
			p.Build()
			if have := string(p.Outputs()["a.txt"]); have != "new" {
				t.Errorf("after the save, the output holds %q", have)
			}
			restore()
			p.Build()
			if have := string(p.Outputs()["a.txt"]); have != "old" {
				t.Errorf("after the save was undone, the output holds %q", have)
			}
		})
	}
}
