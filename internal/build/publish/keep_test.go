package publish

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refugeIn(dir string) Refuge {
	return Refuge{Lasting: filepath.Join(dir, ".lasting"), Passing: filepath.Join(dir, ".passing")}
}

// planFor inspects a folder for one file, and returns what writes it.
func planFor(t *testing.T, dir, name, text string) (*Plan, Source) {
	t.Helper()
	plan, err := newFolder(dir).Inspect(Request{Basename: "a", Files: []File{{Name: name, Hash: spec.Sum([]byte(text))}}})
	must(t, err)
	return plan, func(_ int, w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func publishText(t *testing.T, dir, name, text string) []Kept {
	t.Helper()
	plan, source := planFor(t, dir, name, text)
	kept, err := plan.Apply(source, refugeIn(dir))
	must(t, err)
	return kept
}

func holders(t *testing.T, dir, text string) (names []string) {
	for name, data := range testart.ReadTree(t, dir) {
		if string(data) == text {
			names = append(names, name)
		}
	}
	return names
}

func TestAWriteAfterTheLastLookIsKept(t *testing.T) {
	saves := map[string]func(file string) error{
		"in place": func(file string) error { return os.WriteFile(file, []byte("own"), 0o666) },
		"by a rename": func(file string) error {
			must(t, os.WriteFile(file+".tmp", []byte("own"), 0o666))
			return os.Rename(file+".tmp", file)
		},
	}
	for way, save := range saves {
		for what, names := range map[string]struct{ next, saved string }{
			"replaced": {"old.txt", "old.txt"}, "removed": {"new.txt", "old.txt"}, "created": {"new.txt", "new.txt"},
		} {
			t.Run(way+" over a file that is being "+what, func(t *testing.T) {
				dir := t.TempDir()
				publishText(t, dir, "old.txt", "one")
				plan, source := planFor(t, dir, names.next, "two")
				k, s := &keeper{Plan: plan, refuge: refugeIn(dir)}, &stage{plan: plan}
				files, _, err := plan.stageFiles(s, source)
				must(t, err)
				ledgers, err := plan.stageLedgers(s)
				must(t, err)
				must(t, plan.confirm())

				must(t, save(filepath.Join(dir, names.saved)))
				must(t, k.commit(files, ledgers))
				must(t, k.settleAll())
				if output := holders(t, dir, "two"); len(output) != 1 || output[0] != names.next {
					t.Errorf("the output is in %q", output)
				}
				if own := holders(t, dir, "own"); len(own) != 1 || IsOwn(own[0]) || len(k.kept)+len(plan.Left) != 1 {
					t.Errorf("the user's bytes are in %q; told of %+v and %+v", own, k.kept, plan.Left)
				}
			})
		}
	}
}

func TestAnOutputThatIsOpenForWritingIsKept(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("Windows refuses to replace it, and other systems cannot tell")
	}
	dir := t.TempDir()
	for _, text := range []string{"one", "two"} { // the second has the same hash in the refuge as the first had
		publishText(t, dir, "a.txt", "old")
		f, err := os.OpenFile(filepath.Join(dir, "a.txt"), os.O_WRONLY, 0)
		must(t, err)
		publishText(t, dir, "a.txt", "new")
		_, err = f.WriteString(text)
		must(t, err)
		must(t, f.Close())
	}
	if len(holders(t, dir, "one")) != 1 || len(holders(t, dir, "two")) != 1 {
		t.Errorf("the folder holds %q", testart.ReadTree(t, dir))
	}
}

func TestWhatAKilledRunHadTakenIsLookedAt(t *testing.T) {
	dir := t.TempDir()
	publishText(t, dir, "a.txt", "ours")
	testart.Tree{
		".a.packrat-taken-1-a.txt": []byte("the user's"), ".a.packrat-taken-2-a.txt": []byte("ours"), ".a.packrat-stage-0": []byte("ou"),
	}.Write(t, dir)
	kept := publishText(t, dir, "a.txt", "ours")
	if len(kept) != 1 || filepath.Base(kept[0].At) != "a.txt" || len(holders(t, dir, "the user's")) != 1 || len(testart.ReadTree(t, dir)) != 3 {
		t.Errorf("kept %+v, and left %q", kept, testart.ReadTree(t, dir))
	}
}

func TestASupersededFileIsKeptForAMonth(t *testing.T) {
	dir := t.TempDir()
	supersede := func(text string) string {
		request := Request{Basename: "a", Files: []File{{Name: "a.txt", Hash: spec.Sum([]byte(text))}}, Judge: func(Old) Fate { return Superseded }}
		plan, err := newFolder(dir).Inspect(request)
		must(t, err)
		_, source := planFor(t, dir, "a.txt", text)
		kept, err := plan.Apply(source, refugeIn(dir))
		must(t, err)
		return filepath.Dir(kept[0].At)
	}
	publishText(t, dir, "a.txt", "one")
	must(t, os.Chtimes(supersede("two"), time.Time{}, time.Now().AddDate(0, 0, -31)))
	must(t, os.Chtimes(supersede("three"), time.Time{}, time.Now().AddDate(0, 0, -29)))
	supersede("four")
	if one, two := holders(t, dir, "one"), holders(t, dir, "two"); len(one) != 0 || len(two) != 1 {
		t.Errorf("the older is in %q, and the newer in %q", one, two)
	}
}
