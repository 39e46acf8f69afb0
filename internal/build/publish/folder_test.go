package publish

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

func TestSharingAFolderCostsEachTargetTheSame(t *testing.T) {
	const targets = 100
	dir := t.TempDir()
	for round, ending := range []string{".json", ".json", "_1.json"} { // cold, unchanged, and renamed
		folder := newFolder(dir)
		for n := range targets {
			name := fmt.Sprintf("a%dx", n)
			plan, err := folder.Inspect(Request{Basename: name, Files: []File{{Name: name + ending, Hash: spec.Sum(nil)}}, Rival: func(_, _ string) bool { return true }})
			if err == nil {
				_, err = plan.Apply(func(int, io.Writer) error { return nil }, Refuge{})
			}
			if err != nil || plan.Changes() == (round == 1) {
				t.Fatalf("round %d: %+v, %v", round, plan, err)
			}
		}
		if folder.reads > 3*targets {
			t.Errorf("round %d read %d entries and ledgers for %d targets", round, folder.reads, targets)
		}
	}
}

func TestAFileThatArrivesWhileOutputsAreStagedIsNotReplaced(t *testing.T) {
	dir := t.TempDir()
	plan, err := newFolder(dir).Inspect(Request{Basename: "a", Files: []File{{Name: "a.json", Hash: spec.Sum(nil)}}})
	if err == nil {
		_, err = plan.Apply(func(int, io.Writer) error { return os.WriteFile(dir+"/a.json", []byte("mine"), 0o666) }, Refuge{})
	}
	if have, _ := os.ReadFile(dir + "/a.json"); !errors.Is(err, ErrDisturbed) || string(have) != "mine" {
		t.Errorf("the file holds %q after %v", have, err)
	}
}

func TestAnUnusedFileThatIsEditedAfterInspectionStays(t *testing.T) {
	dir := t.TempDir()
	folder := newFolder(dir)
	for _, name := range []string{"old.json", "new.json"} {
		plan, err := folder.Inspect(Request{Basename: "a", Files: []File{{Name: name, Hash: spec.Sum(nil)}}})
		if err == nil && name == "new.json" {
			err = os.WriteFile(dir+"/old.json", []byte("mine"), 0o666)
		}
		if err == nil {
			_, err = plan.Apply(func(int, io.Writer) error { return nil }, Refuge{})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if have, _ := os.ReadFile(dir + "/old.json"); string(have) != "mine" {
		t.Errorf("the file holds %q", have)
	}
}

func TestAWrittenFileHasAStampThatTheVeryNextWriteChanges(t *testing.T) {
	dir := t.TempDir()
	for n := range 200 {
		text := fmt.Sprintf("%04d", n)
		plan, err := newFolder(dir).Inspect(Request{Basename: text, Files: []File{{Name: text, Hash: spec.Sum([]byte(text))}}})
		if err == nil {
			_, err = plan.Apply(func(_ int, w io.Writer) error { _, err := io.WriteString(w, text); return err }, Refuge{})
		}
		if err != nil {
			t.Fatal(err)
		}
		file, stamp := filepath.Join(dir, text), plan.Files[0].Stamp
		if now, _ := disk.Stat(file); !stamp.Vouches(now) {
			t.Fatalf("the stamp %v does not vouch for the file, which has %v", stamp, now)
		}
		if err := os.WriteFile(file, []byte("mine"), 0o666); err != nil {
			t.Fatal(err)
		}
		if now, _ := disk.Stat(file); now.Modified == stamp.Modified {
			t.Fatalf("a write of the same size kept the time of %v", stamp)
		}
	}
}

func TestAnInspectionCanBeInterrupted(t *testing.T) {
	stop := errors.New("a save came")
	request := Request{Basename: "a", Files: []File{{Name: "a.json", Hash: spec.Sum(nil)}}, Interrupted: func() error { return stop }}
	if plan, err := newFolder(t.TempDir()).Inspect(request); !errors.Is(err, stop) {
		t.Errorf("it went on to %+v, %v", plan, err)
	}
}

func TestAKeptFileIsReportedAlthoughAnotherHasVanished(t *testing.T) {
	dir := t.TempDir()
	inspect := func() *Plan {
		files := []File{{Name: "a.json", Hash: spec.Sum(nil)}, {Name: "b.json", Hash: spec.Sum(nil)}}
		plan, err := newFolder(dir).Inspect(Request{Basename: "a", Files: files})
		if err != nil {
			t.Fatal(err)
		}
		return plan
	}
	empty := func(int, io.Writer) error { return nil }
	_, err := inspect().Apply(empty, Refuge{})
	err = errors.Join(err, os.WriteFile(dir+"/a.json", []byte("mine"), 0o666), os.WriteFile(dir+"/b.json", []byte("mine"), 0o666))
	plan := inspect()
	if err := errors.Join(err, os.Remove(dir+"/a.json")); err != nil {
		t.Fatal(err)
	}
	kept, err := plan.Apply(empty, refugeIn(t.TempDir()))
	if err != nil || len(kept) != 1 || kept[0].Name != "b.json" {
		t.Errorf("it reports %+v, %v", kept, err)
	}
}

func TestPublishingDoesNotBringBackAProjectThatWasMoved(t *testing.T) {
	home := filepath.Join(disk.Real(t.TempDir()), "game")
	if err := os.Mkdir(home, 0o777); err != nil {
		t.Fatal(err)
	}
	request := Request{Basename: "a", Dir: home, Files: []File{{Name: "a.json", Hash: spec.Sum(nil)}}}
	plan, err := newFolder(filepath.Join(home, "dist", "a")).Inspect(request)
	if err := errors.Join(err, os.Rename(home, home+" moved")); err != nil {
		t.Fatal(err)
	}
	_, err = plan.Apply(func(int, io.Writer) error { return nil }, Refuge{})
	if _, statErr := os.Stat(home); err == nil || statErr == nil {
		t.Errorf("publishing gave %v, and a look for the project %v", err, statErr)
	}
}
