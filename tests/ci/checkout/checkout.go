package checkout

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packrat-build/packrat/internal/testkit/testart"
)

// The project that Art returns: each atlas has Sprites sprites, four to a page.
const (
	Sprites = 12
	Pages   = 3
	Config  = "[defaults]\nmax_size = 128\nformats = [\"packrat\", \"pixi\"]\n\n[[atlas]]\neach = \"art/*\"\n"
)

// Atlases names the atlases of the project that Art returns.
var Atlases = []string{"hero", "items", "world"}

// Art returns a project in which no two sprites are alike.
func Art() testart.Tree {
	tree := testart.Tree{"packrat.toml": []byte(Config)}
	for a, atlas := range Atlases {
		for i := range Sprites {
			tree[fmt.Sprintf("art/%s/%c.png", atlas, 'a'+i)] = Sprite(uint64(a*Sprites + i))
		}
	}
	return tree
}

// Sprite returns a PNG file of the size of those in Art, which takes the seeds below 100.
func Sprite(seed uint64) []byte { return testart.PNG(testart.Sprite(60, 60, seed)) }

// Checkout is a working copy at a path of its own.
type Checkout struct {
	Dir string
	Env []string // added to an environment that has none of packrat's settings
	t   *testing.T
}

// New writes tree to a new folder.
func New(t *testing.T, tree testart.Tree, env ...string) *Checkout {
	t.Helper()
	c := &Checkout{Dir: t.TempDir(), Env: env, t: t}
	tree.Write(t, c.Dir)
	return c
}

// Write saves a file.
func (c *Checkout) Write(name string, data []byte) {
	c.t.Helper()
	testart.Tree{name: data}.Write(c.t, c.Dir)
}

// Remove deletes a file or folder.
func (c *Checkout) Remove(name string) {
	c.t.Helper()
	if err := os.RemoveAll(filepath.Join(c.Dir, name)); err != nil {
		c.t.Fatal(err)
	}
}

// Read returns the files below a folder.
func (c *Checkout) Read(folder string) testart.Tree {
	c.t.Helper()
	return testart.ReadTree(c.t, filepath.Join(c.Dir, folder))
}

// Restore copies a folder from another checkout, with new modification times.
func (c *Checkout) Restore(from *Checkout, folder string) {
	c.t.Helper()
	from.Read(folder).Write(c.t, filepath.Join(c.Dir, folder))
}

// Sources returns what version control would hold.
func (c *Checkout) Sources() testart.Tree {
	tree := testart.Tree{}
	for name, data := range c.Read(".") {
		if !strings.HasPrefix(name, "dist/") && !strings.HasPrefix(name, ".packrat/") {
			tree[name] = data
		}
	}
	return tree
}

// WantColdOutputs fails unless dist holds the very bytes of a build that had no cache.
func (c *Checkout) WantColdOutputs() {
	c.t.Helper()
	cold := New(c.t, c.Sources())
	cold.Build()
	if err := c.Read("dist").Equal(cold.Read("dist")); err != nil {
		c.t.Fatalf("the outputs are not those of a cold build: %v", err)
	}
}

// Command prepares to run packrat in the checkout. It is killed when the test ends.
func (c *Checkout) Command(args ...string) *exec.Cmd {
	c.t.Helper()
	path, err := binary()
	if err != nil {
		c.t.Fatal(err)
	}
	cmd := exec.CommandContext(c.t.Context(), path, args...)
	cmd.Dir = c.Dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		prefix, _, _ := strings.Cut(name, "_")
		return prefix == "PACKRAT" || prefix == "AWS" || prefix == "GITHUB" || strings.HasSuffix(name, "_PROXY")
	}), c.Env...)
	return cmd
}

// Start runs packrat, and returns a function that waits for it.
func (c *Checkout) Start(args ...string) (wait func() Result) {
	c.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := c.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		c.t.Fatal(err)
	}
	return func() Result {
		c.t.Helper()
		if err := cmd.Wait(); err != nil && !errors.As(err, new(*exec.ExitError)) {
			c.t.Fatal(err)
		}
		return Result{Stdout: stdout.String(), Stderr: stderr.String(), code: cmd.ProcessState.ExitCode(), args: args, t: c.t}
	}
}

// Run runs packrat to its end.
func (c *Checkout) Run(args ...string) Result {
	c.t.Helper()
	return c.Start(args...)()
}

// Build runs `packrat build --json`, which must succeed without a warning.
func (c *Checkout) Build(args ...string) Result {
	c.t.Helper()
	return c.Run(append([]string{"build", "--json"}, args...)...).WantExit(0).WantWarnings()
}
