package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/packrat-build/packrat/internal/spec"
)

func write(t *testing.T, file, text string) {
	t.Helper()
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func text(file string) string {
	data, _ := os.ReadFile(file)
	return string(data)
}

func TestADisplacedFileSurvives(t *testing.T) {
	for name, displace := range map[string]func(from, to, aside string) error{"at once": Displace, "in steps": displaceInSteps} {
		dir := t.TempDir()
		from, to, aside := filepath.Join(dir, "from"), filepath.Join(dir, "to"), filepath.Join(dir, "aside")
		write(t, from, "new")
		if err := displace(from, to, aside); !Missing(err) || text(from) != "new" {
			t.Errorf("%s, with nothing to displace: %v", name, err)
		}
		write(t, to, "old")
		if err := RenameNew(from, to); !errors.Is(err, fs.ErrExist) || text(to) != "old" {
			t.Errorf("a rename to a name in use: %v", err)
		}
		if err := displace(from, to, aside); err != nil || text(to) != "new" || text(aside) != "old" || text(from) != "" {
			t.Errorf("%s: %v; %q is in place and %q aside", name, err, text(to), text(aside))
		}
	}
}

func TestAFileThatIsOpenForWritingIsUnfinished(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		t.Skip("this system cannot be asked")
	}
	file := filepath.Join(t.TempDir(), "a")
	f, err := os.Create(file)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	read := func(demand Demand) error {
		_, _, err := (&Cursor{Demand: demand}).Read(file, 1)
		return err
	}
	if !HasWriter(file) || !errors.Is(read(Closed), ErrUnfinished) || read(Nothing) != nil {
		t.Errorf("while it is open: %v and %v", read(Closed), read(Nothing))
	}
	_ = os.Chtimes(file, time.Time{}, time.Now().Add(-2*longestPause))
	if err := read(Closed); err != nil {
		t.Errorf("open, and long unchanged: %v", err)
	}
	_, _ = f.WriteString("x")
	_ = f.Close()
	if HasWriter(file) || read(ClosedOrStill) != nil {
		t.Errorf("once it is closed: %v", read(ClosedOrStill))
	}
}

func TestAMarkTellsTheFileThatWasWrittenFromAnEqualOne(t *testing.T) {
	file, hash := filepath.Join(t.TempDir(), "a"), spec.Sum([]byte("a"))
	write(t, file, "a")
	if stamp := SetMark(file, hash).Stamp(file); !Marked(stamp, hash) || Marked(stamp, spec.Sum(nil)) {
		t.Errorf("it has the stamp %+v", stamp)
	}
	write(t, file, "a")
	if stamp, _ := Stat(file); Marked(stamp, hash) {
		t.Errorf("written again, it has the stamp %+v", stamp)
	}
}

func TestTheBootHasOneName(t *testing.T) {
	if first, second := Boot(), Boot(); first == "" || first != second {
		t.Errorf("it is %q, and then %q", first, second)
	}
}
