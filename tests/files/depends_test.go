//go:build unix

package files_test

import (
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

func wantOutput(t *testing.T, p *testproject.Project, name, want string) {
	t.Helper()
	if got := string(p.Outputs()[name]); got != want {
		t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// shellGroup has a script of sh make the outputs of raw. More words become $2 and on.
func shellGroup(script string, words ...string) string {
	arguments := strings.Join(append([]string{"sh", "-c", script, "{in}", "{out}"}, words...), "', '")
	return "[[files]]\nroot = 'raw'\nrun = ['" + arguments + "']\n"
}

func TestEqualFilesInTwoFoldersGetTheirOwnResults(t *testing.T) {
	config := strings.Replace(shellGroup(`basename "$(dirname "$0")" > "$1"`), "root = 'raw'", "each = 'raw/*'", 1)
	p := project(t, config, tree{"raw/red/a.txt": nil, "raw/blue/a.txt": nil})
	p.Try(command.Request{Atlases: []string{"red"}})
	p.Build()
	wantOutput(t, p, "blue/a.txt", "blue\n")
}

func TestEveryFileThatDecidesAResultIsFollowed(t *testing.T) {
	const generator = "[[files]]\nroot = 'pal'\nout = 'dist/gen'\n"
	for name, c := range map[string]struct{ config, file string }{
		"a script among the arguments": {"[[files]]\nroot = 'raw'\nrun = ['sh', 'tools/x.sh', '{in}', '{out}']", "tools/x.sh"},
		"a script in a command":        {shellGroup(`sh tools/x.sh "$0" "$1"`), "tools/x.sh"},
		"a script after cd":            {shellGroup(`cd tools && sh "my x" "$0" "$1"`), "tools/my x"},
		"the value of a flag":          {shellGroup(`sh "${2#*=}" "$0" "$1"`, "--with=tools/x.cfg"), "tools/x.cfg"},
		"a hidden folder":              {shellGroup(`sh .config/x "$0" "$1"`) + "depends = '.config/*'", ".config/x"},
		"a hidden folder within":       {shellGroup(`sh tools/.lib/x "$0" "$1"`) + "depends = 'tools'", "tools/.lib/x"},
		"an output in depends":         {shellGroup(`sh dist/gen/x "$0" "$1"`) + "depends = 'dist/*/x'\n" + generator, "pal/x"},
		"an output as an argument":     {shellGroup(`sh "$2" "$0" "$1"`, "dist/gen/x") + generator, "pal/x"},
		"the user's file in an out":    {shellGroup(`sh dist/raw/x "$0" "$1"`) + "depends = 'dist/raw/*'", "dist/raw/x"},
	} {
		t.Run(name, func(t *testing.T) {
			p := project(t, c.config, tree{"raw/a.txt": nil})
			for _, word := range []string{"one", "two"} {
				p.Write(c.file, []byte("printf "+word+` > "$2"`))
				p.Must(testproject.Errors(p.Try(command.Request{Strict: true, Atlases: []string{"raw"}})))
				wantOutput(t, p, "raw/a.txt", word)
			}
			for _, r := range p.Try(command.Request{}).Files {
				if r.Ran > 0 {
					t.Errorf("with nothing changed: %+v", r)
				}
			}
		})
	}
}

func TestADependsThatMatchesNothingIsReported(t *testing.T) {
	p := project(t, shellGroup(`cp "$0" "$1"`)+"depends = ['tools/*', 'tool/*']", tree{"raw/a.txt": nil, "tools/x": nil})
	for range 2 {
		if w := p.Try(command.Request{}).Files[0].Warnings; len(w) != 1 || w[0].Line != 4 || !strings.Contains(w[0].Message, `"tool/*" matches no file`) {
			t.Errorf("warned of %v", w)
		}
	}
}

func TestADependencyThatAppearsDuringARun(t *testing.T) {
	// The first run stands in for somebody who adds a file just after the scan.
	p := project(t, shellGroup(`if [ -e once ]; then rm once; printf 2 > parts/2; fi; cat parts/* > "$1"`)+"depends = 'parts/*'",
		tree{"raw/a.txt": nil, "parts/1": []byte("1"), "once": nil})
	p.Build()
	wantOutput(t, p, "raw/a.txt", "12")
	p.Remove("parts/2")
	p.Build()
	wantOutput(t, p, "raw/a.txt", "1")
}

func TestAFileThatTheProgramWritesIsNoDependency(t *testing.T) {
	const script = `if [ -e quiet ]; then cat tools/report > "$1"; else echo ran >> tools/report; cp "$0" "$1"; fi`
	for name, config := range map[string]string{
		"an argument": shellGroup(script, "tools/report"),
		"in depends":  shellGroup(script) + "depends = 'tools'",
	} {
		t.Run(name, func(t *testing.T) {
			p := project(t, config, tree{"raw/a.txt": []byte("a"), "tools/x": nil})
			p.Build()
			if notes := wantRuns(t, p, 0).Notes; len(notes) != 1 || notes[0].File != "tools/report" {
				t.Errorf("the notes are %v", notes)
			}
			p.Write("raw/a.txt", []byte("b"))
			wantRuns(t, p, 1)
			wantRuns(t, p, 0)

			t.Log("it is one again once somebody else writes it")
			p.Write("quiet", nil)
			p.Write("tools/report", []byte("edited"))
			wantRuns(t, p, 1)
			wantOutput(t, p, "raw/a.txt", "edited")
		})
	}
}

func TestAFileThatIsSavedDuringSeveralRunsStaysADependency(t *testing.T) {
	// Each of the first runs stands in for a save.
	p := project(t, shellGroup(`cat "$2" > "$1"; [ "$(cat "$2")" = ... ] || printf . >> "$2"`, "word"), tree{"raw/a.txt": nil, "word": nil})
	if r := wantRuns(t, p, 4); len(r.Notes) > 0 {
		t.Errorf("%+v", r)
	}
	wantOutput(t, p, "raw/a.txt", "...")
}

func TestAProgramSeesNoOutputThatWaitsForTheIndex(t *testing.T) {
	const levels = nativeIndex + "[[files]]\nroot = 'lv'\nhashed_names = true\n"
	reader := shellGroup(`cat dist/lv/* > "$1"`) + "depends = 'dist/lv/*'"
	p := project(t, levels, tree{"raw/all.txt": nil, "lv/a.txt": []byte("one")})
	p.Build()
	t.Log("the reader is new, so the index cannot go first")
	p.Write("lv/a.txt", []byte("two"))
	p.Configure(levels + reader)
	p.Build()
	wantOutput(t, p, "raw/all.txt", "two")

	p.Write("lv/a.txt", []byte("three"))
	if o := p.Try(command.Request{}); o.Files[1].Ran != 1 || o.Indexes[0].Status != "built" {
		t.Errorf("%+v", o)
	}
	wantOutput(t, p, "raw/all.txt", "three")
	wantCold(p)
}
