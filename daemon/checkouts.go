package daemon

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/packrat-build/packrat/internal/base/disk"
)

const (
	// longestCheckout is how long saves wait for git. A lock may also be one that a crash left, or
	// that `git commit` holds while a message is written.
	longestCheckout = 3 * time.Second
	checkoutPoll    = 20 * time.Millisecond
)

// checkouts tells when git is rewriting the project's work tree. Half of a branch is no state to
// build: its art may have arrived without its committed outputs, or the other way round.
type checkouts struct {
	lock string // the path of git's index.lock; empty outside a repository
}

func findCheckouts(project string) checkouts {
	for dir := range disk.Upward(project) {
		gitDir := filepath.Join(dir, ".git")
		if !exists(gitDir) {
			continue
		}
		// In a linked work tree or a submodule, .git is a file that names the real folder.
		text, _, _ := disk.Read(gitDir, 1<<12)
		if elsewhere, ok := strings.CutPrefix(string(text), "gitdir:"); ok {
			gitDir = disk.Absolute(dir, strings.TrimSpace(elsewhere))
		}
		return checkouts{filepath.Join(gitDir, "index.lock")}
	}
	return checkouts{}
}

func (c checkouts) underWay() bool {
	if c.lock == "" {
		return false
	}
	info, err := os.Stat(c.lock)
	return err == nil && time.Since(info.ModTime()).Abs() < longestCheckout
}
