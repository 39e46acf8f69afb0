//go:build unix

package files_test

import (
	"os"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/command"
)

func TestSideFilesAreLeftOutUnlessIncludeSpellsThemOut(t *testing.T) {
	files := tree{}
	for name := range strings.SplitSeq("#a.txt#|a.txt~|a~.png|~$a.xlsx|a.txt.bak|A.BAK|a.txt.old|a.txt.orig|a.txt.rej|a.txt.swp|m.blend1|m.blend@|"+
		"m.kra-autosave.kra|a.txt.tmp|a.zip.part|a.sync-conflict-20200101-1.txt|a (conflicted copy 2020-01-01).txt|thumbs.db|Desktop.ini|Icon\r|"+
		"a.txt.backup|a.swn|a.txt.kate-swp|a.txt.save|a.txt.save.1|a_LOCAL_4711.txt|s.rpp-bak|s.aup3-wal|a.zip.download|a.txt:Zone.Identifier|__pycache__/a.pyc", "|") {
		files["raw/"+name] = []byte("side")
	}
	const wanted = "raw/#1.txt raw/a.baked raw/a~b.txt raw/m.blend raw/origin.txt raw/ship.part raw/slot.save raw/top_BASE_001.png"
	for name := range strings.FieldsSeq(wanted) {
		files[name] = nil
	}
	p := project(t, "[[files]]\nroot = 'raw'\n", files)
	build(p)
	wantNames(t, p, wanted)
	p.Configure("[[files]]\nroot = 'raw'\ninclude = ['*.part', '*.orig', '*.txt']\nexclude = '#*'")
	build(p)
	wantNames(t, p, "raw/a.txt.orig raw/a.zip.part raw/a~b.txt raw/origin.txt raw/ship.part")
}

func TestAFolderThatIsNamedLikeAnEndingAsksForNoSideFile(t *testing.T) {
	p := project(t, "[[files]]\nroot = 'raw'\ninclude = ['gold/**', 'bakery', '*.{txt,bak}']", tree{
		"raw/gold/a.txt.old": nil, "raw/bakery/a.bak": nil, "raw/a.bak": nil,
	})
	build(p)
	wantNames(t, p, "raw/a.bak")
}

func TestAnAtlasSkipsTheSameSideFiles(t *testing.T) {
	p := project(t, "[[atlas]]\nroot = 'art'\nalso_read = 'kra'", tree{
		"art/a.png": png(4, 4, 1), "art/a.kra-autosave.kra": []byte("junk"), "art/a.sync-conflict-20200101-1.png": png(4, 4, 2),
	})
	if r := p.Build()["art"]; r.Frames != 1 {
		t.Errorf("%+v", r)
	}
}

func TestALinkPublishesNothingHidden(t *testing.T) {
	const config = "[[files]]\nroot = 'raw'\n"
	secret := []byte("secret")
	p := project(t, config, tree{
		".env": secret, ".git/config": secret, "notes.txt.bak": secret, "lib/.token": secret,
		"raw/a.txt": nil, "lib/font.ttf": nil, "node_modules/.pnpm/pkg/x.css": nil, "many/real/r.txt": nil,
	})
	for link, target := range map[string]string{
		"raw/settings.txt": "../.env", "raw/meta": "../.git", "raw/deep.txt": "../.git/config", "raw/notes.txt": "../notes.txt.bak",
		"hop": ".env", "raw/hops.txt": "../hop", "raw/lib": "../lib", "raw/pkg": "../node_modules/.pnpm/pkg", "many/meta": "../.git",
	} {
		p.Must(os.Symlink(target, p.Path(link)))
	}
	if warnings := p.Try(command.Request{}).Files[0].Warnings; len(warnings) != 5 {
		t.Errorf("warned of %v", warnings)
	}
	wantNames(t, p, "raw/a.txt raw/lib/font.ttf raw/pkg/x.css")

	p.Configure(config + "include = ['*.txt', 'settings.txt']")
	p.Build()
	wantNames(t, p, "raw/a.txt raw/settings.txt")

	p.Configure("[[files]]\neach = 'many/*'")
	p.Remove("raw")
	if warnings := p.Try(command.Request{}).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0].Message, "many/meta") {
		t.Errorf("warned of %v", warnings)
	}
	wantNames(t, p, "real/r.txt")
}

func TestAProjectInAHiddenFolderFollowsItsLinks(t *testing.T) {
	p := project(t, "", tree{".work/packrat.toml": []byte("[[files]]\nroot = 'raw'"), ".work/lib/a.txt": nil, ".work/raw/b.txt": nil})
	p.Dir = p.Path(".work")
	p.Must(os.Symlink("../lib", p.Path("raw/lib")))
	p.Build()
	wantNames(t, p, "raw/b.txt raw/lib/a.txt")
}

func TestOnlyABuildStartsPrograms(t *testing.T) {
	p := project(t, nativeIndex+"[[files]]\nroot = 'raw'\nhashed_names = true\nrun = ['sh', '-c', 'touch ran; cp $0 $1', '{in}', '{out}']", tree{"raw/a.txt": nil})
	why := p.Do(command.Command{Why: &command.Question{Path: "raw/a.txt"}}).Why.Atlases[0]
	if why.Status != "stale" || strings.Join(why.Outputs, " ") != "dist/raw/a.HASH.txt" {
		t.Errorf("why says %+v", why)
	}
	if g := p.Do(command.Command{Graph: &command.Selection{}}).Graph; len(g.Errors) > 0 || len(g.Edges) == 0 {
		t.Errorf("the graph is %+v", g)
	}
	clean(p)
	if _, err := os.Stat(p.Path("ran")); err == nil {
		t.Error("the program ran")
	}
	wantRuns(t, p, 1)
}
