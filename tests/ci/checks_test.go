package ci

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
	"github.com/packrat-build/packrat/tests/ci/checkout"
)

// untouched runs packrat, and fails if anything outside .packrat is made, removed or written to.
func untouched(t *testing.T, c *testproject.Project, args ...string) testproject.Result {
	t.Helper()
	survey := func() map[string]string {
		found := map[string]string{}
		err := fs.WalkDir(os.DirFS(c.Dir), ".", func(name string, e fs.DirEntry, err error) error {
			if err != nil || name == "." {
				return err
			} else if name == ".packrat" {
				return fs.SkipDir
			}
			info, err := e.Info()
			if err == nil {
				found[name] = fmt.Sprint(info.Size(), info.ModTime())
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		return found
	}
	before := survey()
	r := c.Packrat(args...)
	if !maps.Equal(before, survey()) {
		t.Fatalf("packrat %q changed the checkout", args)
	}
	return r
}

// defaults returns the usual config with more keys under [defaults].
func defaults(keys string) []byte {
	return []byte(strings.Replace(checkout.Config, "[defaults]\n", "[defaults]\n"+keys+"\n", 1))
}

func TestCheck(t *testing.T) {
	first := built(t)
	cases := map[string]struct {
		change func(*testproject.Project)
		reason string
	}{
		"right outputs":  {func(*testproject.Project) {}, ""},
		"changed sprite": {func(c *testproject.Project) { c.Write("art/hero/a.png", checkout.Sprite(100)) }, "is not what packrat would write"},
		"edited output":  {func(c *testproject.Project) { c.Write("dist/hero/atlas.json", []byte("{}")) }, "dist/hero/atlas.json is not what"},
		"missing page":   {func(c *testproject.Project) { c.Remove("dist/hero/atlas_2.png") }, "dist/hero/atlas_2.png is missing"},
		"never built":    {func(c *testproject.Project) { c.Remove("dist") }, "dist/world/atlas.json is missing"},
		"dropped format": {func(c *testproject.Project) {
			c.Configure(strings.Replace(checkout.Config, `, "pixi"`, "", 1))
		}, "is no longer used"},
	}
	for name, tc := range cases {
		for _, state := range []string{"without", "with"} {
			t.Run(name+" "+state+" .packrat", func(t *testing.T) {
				c := checkout.New(t, checkout.Art())
				if c.Restore(first, "dist"); state == "with" {
					c.Restore(first, ".packrat")
				}
				if tc.change(c); tc.reason != "" {
					untouched(t, c, "build", "--check").WantExit(1).WantText("stale", tc.reason)
					var warnings []string
					if name == "edited output" {
						warnings = append(warnings, "is kept as .packrat/edited/")
					}
					c.Packrat("build").WantExit(0).WantWarnings(warnings...)
					c.WantCold()
				}
				untouched(t, c, "build", "--check").WantExit(0).WantWarnings().WantNoText("stale")
			})
		}
	}
}

func TestCheckNamesTheChangedSource(t *testing.T) {
	c := built(t)
	c.Write("art/hero/a.png", checkout.Sprite(100))
	c.Remove("art/world")
	untouched(t, c, "build", "--check").WantExit(1).WantText("art/hero/a.png changed", "world  stale: it is no longer in the project")
}

func TestBudgets(t *testing.T) {
	c := checkout.New(t, checkout.Art())
	size := c.PackratBuild("hero").Reports()[0].Bytes
	for key, need := range map[string]int64{"max_pages": checkout.Pages, "max_bytes": size} {
		c.Write("packrat.toml", defaults(fmt.Sprintf("%s = %d", key, need)))
		c.PackratBuild("hero")

		c.Write("art/hero/more.png", checkout.Sprite(100))
		untouched(t, c, "build", "hero").WantExit(1).WantText(`"hero"`, fmt.Sprintf("%s = %d", key, need))
		c.Remove("art/hero/more.png")

		// Neither fresh outputs nor a cached result get past a budget that was lowered.
		c.Write("packrat.toml", defaults(fmt.Sprintf("%s = %d", key, need-1)))
		untouched(t, c, "build", "hero").WantExit(1).WantText(key)
		untouched(t, c, "build", "hero", "--check").WantExit(1).WantText(key)
		other := c.Clone(t.TempDir())
		other.Restore(c, ".packrat/cache")
		untouched(t, other, "build", "hero").WantExit(1).WantText(key)
	}
}

func TestStrict(t *testing.T) {
	built(t).PackratBuild("--strict")
	for phrase, extra := range map[string]testart.Tree{
		`keys = "path"`:        {"art/hero/gold/16.png": checkout.Sprite(100), "art/hero/gold/64.png": checkout.Sprite(101)},
		"matches no animation": {"packrat.toml": []byte(checkout.Config + "[[atlas.animation]]\nmatch = \"nothing\"\nfps = 5\n")},
	} {
		c := checkout.New(t, checkout.Art())
		extra.Write(t, c.Dir)
		c.Packrat("build", "--strict").WantExit(1).WantText("error: ", phrase)
		c.Packrat("build").WantExit(0).WantWarnings(phrase)
		c.Packrat("build", "--strict").WantExit(1).WantText("error: ", phrase)

		other := c.Clone(t.TempDir())
		other.Restore(c, ".packrat/cache")
		other.Packrat("build", "--strict").WantExit(1).WantText("error: ", phrase)
	}
}

func TestAnnotations(t *testing.T) {
	c := built(t)
	c.Write("art/hero/50%, torn.png", []byte("no picture"))
	c.Packrat("build").WantExit(1).WantNoText("::error")

	// The project is a folder of the repository.
	c.Env = []string{"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + filepath.Dir(c.Dir)}
	folder := filepath.Base(c.Dir)
	broken := "::error file=" + folder + "/art/hero/50%25%2C torn.png,title=packrat::"
	c.Packrat("build").WantExit(1).WantText(broken)
	if reports := c.Packrat("build", "--json").WantText(broken).Reports(); reports[0].Status != spec.StatusFailed {
		t.Errorf("the reports are %+v", reports)
	}
	c.Remove("art/hero/50%, torn.png")

	c.Remove("dist/items")
	c.Packrat("build", "--check").WantExit(1).WantText(`::error title=packrat::the atlas "items" is stale`)
	c.Configure(checkout.Config + "[[atlas.animation]]\nmatch = \"nothing\"\nfps = 5\n")
	c.Packrat("build").WantExit(0).WantText("::warning file=" + folder + "/packrat.toml,line=")
	c.Write("packrat.toml", defaults("pading = 1"))
	c.Packrat("build").WantExit(2).WantText("::error file=" + folder + "/packrat.toml,line=2,title=packrat::")
}

func TestHashedPageNames(t *testing.T) {
	c := checkout.New(t, checkout.Art())
	c.Write("packrat.toml", defaults("hashed_names = true"))
	pages := func() map[string]bool {
		atlas, err := testart.Load(c.Path("dist/hero/atlas.json"))
		if err != nil {
			t.Fatal(err)
		}
		files, names := c.Tree("dist/hero"), map[string]bool{}
		for _, page := range atlas.Pages {
			if names[page.Image] = true; !strings.Contains(page.Image, spec.Sum(files[page.Image]).String()[:8]) {
				t.Errorf("%s is not named after its content", page.Image)
			}
		}
		return names
	}
	c.PackratBuild()
	before := pages()

	c.Write("art/hero/a.png", checkout.Sprite(100))
	c.PackratBuild().WantWork(oneSprite, fresh, fresh)
	renamed := pages()
	if maps.DeleteFunc(renamed, func(name string, _ bool) bool { return before[name] }); len(renamed) != 1 {
		t.Errorf("one changed sprite gave the new names %v", renamed)
	}
	c.WantCold()

	other := c.Clone(t.TempDir())
	other.Restore(c, ".packrat/cache")
	other.PackratBuild().WantWork(restored, restored, restored)
}

func TestBadShards(t *testing.T) {
	c := checkout.New(t, checkout.Art())
	for _, shard := range []string{"0/2", "3/2", "2", "a/b", "1/0", "-1/2"} {
		untouched(t, c, "build", "--shard", shard).WantExit(2).WantText("2/8")
	}
	untouched(t, c, "build", "--json", "--shard", "4/4").WantExit(0).WantWork()
}
