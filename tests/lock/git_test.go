package lock_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func (p *project) commit() {
	p.Build()
	p.Commit()
}

func TestTwoBranchesThatEachAddASprite(t *testing.T) {
	for name, c := range map[string]struct{ ours, theirs, config string }{
		"lines far apart":      {"a", "z", "merge.conflictStyle merge"},
		"lines side by side":   {"a", "b", "merge.conflictStyle merge"},
		"with their ancestor":  {"a", "b", "merge.conflictStyle diff3"},
		"with other line ends": {"a", "b", "core.autocrlf true"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "hashed_names = true", 30)
			before := p.places()
			p.Git("init -qb ours")
			p.Git("config " + c.config)
			p.commit()
			p.Git("checkout -qb theirs")
			p.draw(c.theirs, 33, 20)
			p.commit()
			p.Git("checkout -q ours")
			p.draw(c.ours, 33, 50)
			p.commit()

			var locks [][]byte
			for _, order := range [][2]string{{"ours", "theirs"}, {"theirs", "ours"}} {
				p.Git("checkout -qf --detach " + order[0])
				p.Git("clean -qfd")
				p.Git("merge -q " + order[1])
				p.wantCheck(spec.StatusStale)
				p.rebuild()
				p.wantStill(before)
				locks = append(locks, p.Read(lockFile))
			}
			if !bytes.Equal(locks[0], locks[1]) || bytes.Contains(locks[0], []byte("=====")) {
				t.Errorf("one way round the lock is\n%s\nand the other\n%s", locks[0], locks[1])
			}
		})
	}
}

func TestMarkersAloneMakeALockStale(t *testing.T) {
	p := newProject(t, "", 3)
	lock := p.Read(lockFile)
	p.editLock("hero rules", "<<<<<<< HEAD\n||||||| base\n<<<<<<<<< a\n=========\nhero 1x page 9 1x1\n>>>>>>>>> b\n=======\n>>>>>>> other\nhero rules")
	p.wantCheck(spec.StatusStale)
	if p.rebuild(); !bytes.Equal(p.Read(lockFile), lock) {
		t.Errorf("the lock is now\n%s", p.Read(lockFile))
	}
}

func TestGitStoresLittleMoreThanTheChangedBands(t *testing.T) {
	p := newProject(t, "", 1)
	for i := range 300 {
		p.draw(fmt.Sprintf("n%dx", i), 40+i%17, 40+i%13)
	}
	p.Remove(lockFile)
	p.Git("init -qb main")
	stored := func() (bytes int) {
		p.commit()
		p.Git("gc -q")
		for _, data := range p.Tree(".git/objects/pack") {
			bytes += len(data)
		}
		return bytes
	}
	first := stored()
	p.draw("new", 20, 4) // low enough for one band, of which the page has about twenty
	if grown, page := stored()-first, len(p.Outputs()["hero/atlas.png"]); grown > page/10 {
		t.Errorf("git has grown by %d bytes, and the page has %d", grown, page)
	}
}

func TestMergingARepackGivesATightLayout(t *testing.T) {
	p := newProject(t, "", 40)
	for i := range 10 {
		p.discard(fmt.Sprintf("s%dx", 3*i))
	}
	p.Build()
	p.Git("init -qb ours")
	p.commit()
	p.Git("checkout -qb theirs")
	p.draw("new", 33, 20)
	p.commit()
	p.Git("checkout -q ours")
	p.Must(testproject.Errors(p.Try(command.Request{Repack: true})))
	p.commit()
	p.Git("merge -q theirs")
	if why := p.rebuild().Repacked; !strings.Contains(why, "merge") {
		t.Errorf("it was packed afresh because %q", why)
	}
	merged := p.Outputs()
	p.Remove(lockFile)
	p.Must(p.BuildWithoutState().Equal(merged))
}
