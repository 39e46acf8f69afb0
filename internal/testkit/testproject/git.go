package testproject

import (
	"os"
	"strings"

	"github.com/packrat-build/packrat/internal/testkit/need"
)

// Git runs git in the project, without the user's settings, and returns what it printed. The
// arguments are split at spaces. It must succeed, or be a merge that stops at a conflict.
func (p *Project) Git(arguments string) string {
	p.T.Helper()
	git := []string{need.Program(p.T, "git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid"}
	out, code := p.Run([]string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}, append(git, strings.Fields(arguments)...)...)
	if code != 0 && !strings.Contains(out, "CONFLICT") {
		p.T.Fatalf("git %s: %s", arguments, out)
	}
	return out
}

// Commit commits every file that git does not ignore.
func (p *Project) Commit() {
	p.T.Helper()
	p.Git("add -A")
	p.Git("commit -qm next")
}
