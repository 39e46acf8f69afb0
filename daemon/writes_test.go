package daemon

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/need"
)

// begin starts to write a file, and returns what finishes it.
func (p *project) begin(rel, first, rest string) (finish func()) {
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		p.Skip("this system cannot say whether a file is open")
	}
	f, err := os.Create(p.Path(rel))
	p.Must(err)
	_, err = f.WriteString(first)
	p.Must(err)
	return func() {
		_, err := f.WriteString(rest)
		p.Must(err)
		p.Must(f.Close())
	}
}

func TestAFileIsPublishedOnlyOnceItIsClosed(t *testing.T) {
	inBothModes(t, "[[files]]\nroot = 'levels'", func(p *project) {
		p.Write("levels/old.txt", []byte("before"))
		g := p.start()
		for name, before := range map[string]string{"old.txt": "before", "new.txt": ""} {
			finish := p.begin("levels/"+name, "half", "")
			p.replace("levels/other.txt", []byte(name))
			change := g.nextFile()
			p.Must(unless(change.Path == "other.txt", "heard %+v", change))
			p.Must(unless(string(p.Outputs()["levels/"+name]) == before, "%s was published in part", name))

			finish() // which writes nothing, and so sends no event
			change = g.nextFile()
			p.Must(unless(change.Path == name && string(p.get(change.URL).body) == "half", "heard %+v", change))
		}
	})
}

func TestABuildWaitsForAFileToBeClosed(t *testing.T) {
	p := newProject(t, "[[files]]\nroot = 'levels'")
	p.Write("levels/a.txt", nil)
	finish := p.begin("levels/a.txt", "half", " and the rest")
	loaded, err := build.Load(p.Config)
	p.Must(err)
	attempts := 0
	listener := command.Listener{Progress: func(id string, done float64, _ int) {
		if id == "files:levels" && done == 1 {
			if attempts++; attempts == 3 {
				finish()
			}
		}
	}}
	answer, err := command.Here(p.Context(), loaded, "", command.Command{Build: &command.Request{}}, listener)
	p.Must(err)
	report := answer.Build.Files[0]
	p.Must(unless(report.Status == spec.StatusBuilt && string(p.Outputs()["levels/a.txt"]) == "half and the rest", "%+v", report))
}

func TestTheIndexNamesNoMissingFileDuringSaves(t *testing.T) {
	p := newProject(t, "hashed_names = 'all'\n[[index]]\nfile = 'dist/index.json'")
	g := p.start()
	paths := regexp.MustCompile(`"path": ?"([^"]*)"`)
	index := func() string {
		text, _ := os.ReadFile(p.Path("dist/index.json"))
		return string(text)
	}
	for range 10 {
		before := index()
		// The daemon is held after it has written the atlas, and before it turns to the index.
		p.duringBuild(func() { p.put("a", p.sprite(12, 9)) }, func() {
			for _, named := range paths.FindAllStringSubmatch(before, -1) {
				p.Must(unless(exists(p.Path("dist/"+named[1])), "the index names %s, which is missing", named[1]))
			}
		})
		g.await("hero", p.art)
		p.eventually(func() error {
			files, _ := filepath.Glob(p.Path("dist/hero/atlas*"))
			return unless(index() != before && len(files) == 2, "the folder holds %q", files)
		})
	}
}

func TestSlowProgramsHoldUpNoOtherSave(t *testing.T) {
	need.Program(t, "sh")
	const config = `[[files]]
each = 'slow/*'
run = ['sh', '-c', 'grep -q 0 "$0" || { touch "$0.tmp"; exec sleep 1000; }; cp "$0" "$1"', '{in}', '{out}']
[[files]]
root = 'quick'
run = ['cp', '{in}', '{out}']
`
	p := newProject(t, config)
	groups := 4*max(2, runtime.NumCPU()) + 1 // more than the scheduler would run
	saveSlow := func(text string) {
		for n := range groups {
			p.replace(fmt.Sprintf("slow/g%d/a.txt", n), []byte(text))
		}
	}
	saveSlow("0")
	p.Write("quick/a.txt", []byte("0"))
	g := p.start()
	saveSlow("1")
	defer saveSlow("0") // or the daemon's last build would wait for them
	p.eventually(func() error {
		started, _ := filepath.Glob(p.Path("slow/*/a.txt.tmp"))
		return unless(len(started) == groups, "%d programs run", len(started))
	})
	p.save("a")
	g.sync()
	p.replace("quick/a.txt", []byte("1"))
	p.awaitFile("dist/quick/a.txt", "1")
}

func TestTheDaemonFollowsWhatAProgramsArgumentsName(t *testing.T) {
	need.Program(t, "sh")
	p := newProject(t, "[[files]]\nroot = 'raw'\nrun = ['sh', 'tools/x.sh', '{out}', 'report.txt']")
	script := func(word string) { p.replace("tools/x.sh", []byte(`echo ran >> "$2"; echo `+word+` > "$1"`)) }
	p.Write("raw/a.txt", nil)
	script("one")
	g := p.start()
	script("two")
	p.awaitFile("dist/raw/a.txt", "two")
	p.Remove("tools")
	g.until("error")
	p.awaitRest(func() { script("three") }) // the report, which each run writes, starts no other
	p.Must(unless(strings.HasPrefix(string(p.Outputs()["raw/a.txt"]), "three"), "the output is stale"))
}

func TestTheProgramsOfTheFirstBuildHoldUpNoSave(t *testing.T) {
	need.Program(t, "sh")
	p := newProject(t, `[[files]]
root = 'slow'
run = ['sh', '-c', 'until [ -e go ]; do sleep 0.05; done; cp "$0" "$1"', '{in}', '{out}']
[[index]]
file = 'dist/index.json'
`)
	p.Write("slow/a.txt", []byte("a"))
	ready := p.launch()
	p.url = p.card().URL
	g := p.join()
	p.save("a")
	g.sync()
	p.Must(unless(!ready.Ready(), "the daemon is ready before its first build is done"))

	p.Write("go", nil)
	p.attach(ready)
	p.Must(unless(strings.Contains(string(p.Outputs()["index.json"]), "slow/a.txt"), "the first build is not complete"))
}

func TestAFileThatIsOpenAtTheStartHoldsUpNoSave(t *testing.T) {
	p := newProject(t, "[[files]]\nroot = 'levels'")
	p.Write("levels/a.txt", nil)
	finish := p.begin("levels/a.txt", "half", " and the rest")
	ready := p.launch()
	p.url = p.card().URL
	p.awaitNotice("the first build is waiting")
	g := p.join()
	p.save("a")
	g.sync()
	p.Must(unless(p.Outputs()["levels/a.txt"] == nil, "it was published in part"))

	finish()
	p.attach(ready)
	p.awaitFile("dist/levels/a.txt", "half and the rest")
}

func TestAnIndexDoesNotFailWhileANewGroupIsBuilt(t *testing.T) {
	need.Program(t, "sh")
	const index = "[[index]]\nfile = 'dist/index.json'\n"
	p := newProject(t, index)
	p.Write("slow/a.txt", []byte("a"))
	p.start()
	// The program outlasts the time for which any failure is taken for half a save.
	p.configure(index + "[[files]]\nroot = 'slow'\nrun = ['sh', '-c', 'sleep 1.5; cp \"$0\" \"$1\"', '{in}', '{out}']")
	p.put("new", p.sprite(5, 5))
	p.eventually(func() error {
		return unless(strings.Contains(string(p.Outputs()["index.json"]), "slow/a.txt"), "the index lacks the group")
	})
	for _, report := range p.builds() {
		p.Must(unless(report.Status != spec.StatusFailed, "%+v", report))
	}
}
