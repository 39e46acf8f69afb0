package watch

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/packrat-build/packrat/internal/testkit/need"
)

func underWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}

// systemWatches returns the folders that t holds open.
func systemWatches(t *tree) []string {
	s := t.notify.(*subtrees)
	s.mu.Lock()
	defer s.mu.Unlock()
	var paths []string
	seen := map[*dirWatch]bool{}
	for _, alike := range s.folders {
		for _, f := range alike {
			if !seen[f.watch] {
				seen[f.watch] = true
				paths = append(paths, f.watch.path)
			}
		}
	}
	slices.Sort(paths)
	return paths
}

// An open folder below any other would keep that one from being renamed.
func TestNoFolderInsideARootIsHeldOpen(t *testing.T) {
	m := newMirror(t, false)
	for n := range 20 {
		m.do(fmt.Sprintf("write game/assets/art/%d/s/f, write elsewhere/%[1]d/s/f", n))
	}
	m.watch(m.tree("game/assets/art"), m.tree("elsewhere"), m.tree("elsewhere/3"), Target{Path: m.path("game")})
	for _, script := range []string{
		"write game/assets/art/new/s/f", "mv game/assets/art/1 game/assets/art/2/moved", "write game/assets/art/2/moved/s/g",
		"mv game/assets game/old", "mv game/old game/assets", "write game/assets/art/5/s/f",
	} {
		m.step(script)
		var open []string
		m.update(func() { open = systemWatches(m.Watcher.tree) })
		open = slices.DeleteFunc(open, func(path string) bool { return !strings.HasPrefix(path, m.dir+`\`) })
		if !slices.Equal(open, []string{m.path("elsewhere"), m.path("game")}) {
			t.Fatalf("open after %q: %v", script, open)
		}
	}
}

func TestLetterCaseDoesNotHideSaves(t *testing.T) {
	m := newMirror(t, false)
	m.do("write Game/Art/Hero/f")
	m.watch(Target{Path: m.path("game")}, m.tree("game/ART"), m.tree("game/late"))
	m.step("write Game/Art/Hero/f")
	m.step("write GAME/art/hero/f")
	m.step("write Game/Late/f")
}

func TestAJunctionIsALink(t *testing.T) {
	eachMode(t, func(t *testing.T, m *mirror) {
		m.do("write art/f, write x/s/f")
		for path, target := range map[string]string{"art/outside": "x", "art/loop": "art"} {
			out, _ := exec.Command("cmd", "/c", "mklink", "/J", m.path(path), m.path(target)).CombinedOutput()
			if _, err := os.Readlink(m.path(path)); err != nil {
				need.Missing(t, "junctions: %s", out)
			}
		}
		m.watch(m.tree("art"))
		m.step("write x/s/g")
		m.step("write art/g")
		m.step("rm art/outside")
	})
}
