//go:build unix

package files_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// scripts is a group whose sources are scripts, each of which runs in its own {outdir}.
const scripts = "[[files]]\nroot = 'in'\nrun = ['sh', '-c', 'cd \"$1\" && . \"$0\"', '{in}', '{outdir}']\n"

func TestEveryFileThatAProgramLeavesIsAnOutput(t *testing.T) {
	const script = `mkdir -p pages/big empty .cache; echo 1 > a.fnt; echo 2 > pages/big/0.png; ln -s a.fnt link.fnt; echo 3 > LICENSE
		touch .lock .cache/x a.fnt.tmp a.fnt~; ln -s nowhere .dangling`
	p := project(t, scripts+"[[files]]\nname = 'chained'\nroot = 'dist/in/sub/pages'", tree{"in/sub/a.sh": []byte(script)})
	wantRuns := func(want int) {
		t.Helper()
		outcome := p.Try(command.Request{NoRun: want == 0})
		p.Must(testproject.Errors(outcome))
		if ran := outcome.Files[0].Ran + outcome.Files[1].Ran; ran != want {
			t.Errorf("%d runs, want %d", ran, want)
		}
	}
	const all = "chained/big/0.png in/sub/LICENSE in/sub/a.fnt in/sub/link.fnt in/sub/pages/big/0.png"
	wantRuns(1)
	wantNames(t, p, all)
	if info, err := os.Lstat(p.Path("dist/in/sub/link.fnt")); err != nil || !info.Mode().IsRegular() || info.Size() != 2 {
		t.Errorf("the link became %v, %v", info, err)
	}

	t.Log("the cache has them all")
	p.Remove("dist")
	p.Remove(".packrat/graph.1.db")
	wantRuns(0)
	wantNames(t, p, all)

	t.Log("a check misses none")
	p.Remove("dist/in/sub/LICENSE")
	if o := p.Try(command.Request{Check: true}); o.Files[0].Status != spec.StatusStale && o.Files[1].Status != spec.StatusStale {
		t.Errorf("the check gave %+v", o.Files)
	}
	wantRuns(0)

	t.Log("why and graph run nothing, and expect the same files")
	p.Write("in/sub/a.sh", []byte("mkdir pages; echo 4 > pages/1.png"))
	why := fmt.Sprint(p.Do(command.Command{Why: &command.Question{Path: "in/sub/a.sh"}}).Why)
	edges := fmt.Sprint(p.Do(command.Command{Graph: &command.Selection{}}).Graph.Edges)
	for _, text := range []string{why, edges} {
		if !strings.Contains(text, "dist/in/sub/LICENSE") || strings.Contains(text, "dist/in/sub/a.sh") {
			t.Errorf("the answer is %s", text)
		}
	}

	t.Log("what the next run does not leave goes")
	wantRuns(1)
	wantNames(t, p, "chained/1.png in/sub/pages/1.png")
	p.WantCold()
}

func TestFilesBesideOutAreRenamedAndHashedLikeIt(t *testing.T) {
	p := toolProject(t, "include = 'a.txt'\nhashed_names = true\nrename = [{ from = '^a', to = 'z' }]")
	setTool(p, `printf a > "$2"; printf b > "${2%.out}_2.bin"`)
	p.Build()
	wantNames(t, p, "in/z.ca978112ca1b.out in/z_2.3e23e8160039.bin")

	t.Log("numbered results stand in for {out}, but a log does not")
	setTool(p, `printf a > "${2%.out}-1.out"`)
	p.Build()
	wantNames(t, p, "in/z-1.ca978112ca1b.out")
	setTool(p, `printf a > "$2.log"`)
	p.Refusal("without writing a file at {out}, and left a.out.log")
}

func TestWhatAProgramMayNotLeave(t *testing.T) {
	p := project(t, scripts, tree{"in/a.sh": []byte("echo a > page.png")})
	build(p)
	for script, words := range map[string][]string{
		"echo b > PAGE.png":                  {"in/b.sh: it would be written as PAGE.png, and so would in/a.sh", "name each file after its source"},
		"mkdir page.png; touch page.png/1":   {"in the folder page.png, where in/a.sh is written as a file"},
		"touch .hidden; mkdir folder":        {"without writing a file in {outdir}"},
		"ln -s nowhere link":                 {"left link, which is neither a file nor a link to one"},
		"mkdir d; touch d/1; ln -s d folder": {"left folder, which is neither"},
		"mkfifo pipe":                        {"left pipe, which is neither"},
		"touch a:b":                          {`left "a:b", which cannot be a file's name on every system`},
	} {
		p.Write("in/b.sh", []byte(script))
		p.Refusal(words...)
		wantNames(t, p, "in/page.png")
	}

	t.Log("hashes would keep two files apart, but games ask for them by one name")
	p.Write("in/b.sh", []byte("echo b > page.png"))
	p.Configure(scripts + "hashed_names = true")
	p.Refusal("it would be written as page.png, and so would in/a.sh")
}

func TestAConvertedSoundOrFontCanKeepTheNameOfItsSource(t *testing.T) {
	const group = `[[files]]
root = 'in'
run = ['sh', '-c', 'for extension in $(cat "$0"); do touch "$1.$extension"; done', '{in}', '{outstem}']
`
	p := project(t, group+everyIndex, tree{"in/hit.wav": []byte("m4a ogg"), "in/title.ttf": []byte("woff2")})
	build(p)
	wantPack(p, "audio in/hit.ogg [in/hit.ogg in/hit.m4a]", "binary in/title.woff2 in/title.woff2")
	p.Configure(group + pixiIndex + "source_extensions = true")
	build(p)
	wantIndex(p, "dist/index.json", `[{"assets":[{"alias":["in/hit.wav","hit.wav"],"src":["in/hit.ogg","in/hit.m4a"]},`+
		`{"alias":["in/title.ttf","title.ttf"],"data":{"family":"Title"},"src":["in/title.woff2"]}],"name":"default"}]`)
}

func TestAnOutputStaysFindableByAnotherThatNamesIt(t *testing.T) {
	const font = `printf 'info face="a" size=8\ncommon lineHeight=8 base=8 scaleW=8 scaleH=8 pages=1\npage id=0 file="a_0.png"\n' > a.fnt; cp "${0%/*}/page.png" a_0.png`
	const group = scripts + "include = '*.sh'\n"
	p := project(t, group+"hashed_names = true\nrename = [{ from = '^a', to = 'z' }]", tree{"in/a.sh": []byte(font), "in/page.png": png(8, 8, 1)})
	build(p)
	names := slices.Sorted(maps.Keys(p.Tree("dist/in")))[1:] // without the ledger
	if text := string(p.Read("dist/in/" + names[0])); !strings.HasPrefix(names[1], "z_0.") || !strings.Contains(text, `file="`+names[1]+`"`) {
		t.Errorf("the outputs are %q, and the first is %s", names, text)
	}

	t.Log("what packrat cannot rewrite is refused, but only if the name would no longer lead to the file")
	p.Write("in/a.sh", []byte(`touch "a 1.ogg" b.ogg; echo '["a 1.ogg", "sub.ogg"]' > sprites.json`))
	p.Refusal("in/a.sh: sh made sprites.json, which names a 1.ogg", "neither `hashed_names` nor `rename`")
	p.Configure(group + "rename = [{ from = '^b', to = 'z' }, { from = '^', to = 'all/' }]")
	build(p)
	wantNames(t, p, "in/all/a 1.ogg in/all/sprites.json in/all/z.ogg")
	p.Configure(group + "rename = [{ from = '^a', to = 'sounds/a' }]")
	p.Refusal("would be written as sounds/a 1.ogg")
}
