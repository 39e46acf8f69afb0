package model_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/packrat-build/packrat/internal/command"
	"github.com/packrat-build/packrat/internal/testkit/testart"
	"github.com/packrat-build/packrat/internal/testkit/testproject"
)

// spoilOutput deletes an output, edits it, or puts a file of the user's in its place.
func (w *world) spoilOutput(t *rapid.T) {
	dir := "dist/" + pick(t, w.folders)
	outputs := slices.DeleteFunc(w.glob(dir+"/atlas*"), func(file string) bool {
		info, err := os.Stat(file)
		return err != nil || info.IsDir() || strings.HasSuffix(file, ".orig")
	})
	if len(outputs) == 0 {
		t.Skip("they have yet to be put back")
	}
	file := outputs[rapid.IntRange(0, 99).Draw(t, "output")%len(outputs)]
	held, _ := os.ReadFile(file)
	delete(w.usersBytes, string(held)) // what users destroy themselves is not packrat's to keep
	how := rapid.SampledFrom([]string{"delete", "edit", "lose the ledger", "clean"}).Draw(t, "how")
	switch {
	case how == "delete":
		w.Must(os.RemoveAll(file))
		return
	case how == "lose the ledger" && w.server == nil:
		w.Remove(dir + "/.atlas.packrat")
	case how == "clean" && w.server == nil:
		w.Do(command.Command{Clean: &command.Selection{}})
		held, _ = os.ReadFile(file) // an original that has come back
		delete(w.usersBytes, string(held))
	}
	text := w.usersText()
	w.usersBytes[text] = file
	w.Write(strings.TrimPrefix(file, w.Dir), []byte(text))
}

// intrude builds a second project that is aimed at the outputs of the first.
func (w *world) intrude(t *rapid.T) {
	atlas := pick(t, w.folders)
	if w.settings["pages_out"] != "" && w.ownOutputs()[atlas+"/atlas.json"] == nil {
		t.Skip("the two would share neither a ledger nor a file")
	}
	dir, err := os.MkdirTemp("", "packrat-intruder")
	w.Must(err)
	defer os.RemoveAll(dir)
	config := fmt.Sprintf("[[atlas]]\nroot = 'art'\nout = '%s'", w.Path("dist/"+atlas))
	other := testproject.New(t, dir, config, testart.Tree{"art/x.png": testart.PNG(picture(t))})
	other.Refusal("another project")
	if removed := other.Do(command.Command{Clean: &command.Selection{}}).Clean.Removed; len(removed) > 0 {
		t.Fatalf("the second project removed %q", removed)
	}
}

// ownOutputs returns what is below dist, less the user's files and the ledgers' lines about them. A daemon may be moving some just now.
func (w *world) ownOutputs() testart.Tree {
	outputs, dist := testart.Tree{}, os.DirFS(w.Path("dist"))
	_ = fs.WalkDir(dist, ".", func(name string, _ fs.DirEntry, _ error) error {
		if data, err := fs.ReadFile(dist, name); err == nil && !isUsers(name, data) {
			outputs[name] = data
			if strings.HasSuffix(name, ".packrat") {
				outputs[name] = originalLines.ReplaceAll(data, nil)
			}
		}
		return nil
	})
	return outputs
}

var originalLines = regexp.MustCompile(`(?m)^# original: .*\n`)

func isUsers(_ string, data []byte) bool { return strings.HasPrefix(string(data), "the user's") }

// keepsUsersBytes fails unless everything that the user wrote is still somewhere. A file is only
// ever moved along this list, so a daemon cannot hide one by moving it meanwhile.
func (w *world) keepsUsersBytes() {
	for text, file := range w.usersBytes {
		if !holds(file, text) {
			w.usersBytes[text] = w.find(text)
		}
	}
}

func (w *world) find(text string) string {
	for _, pattern := range []string{"dist/*/*", "dist/*/.*", "dist/*/*.orig", ".packrat/edited/*/*", ".packrat/replaced/*/*"} {
		for _, file := range w.glob(pattern) {
			if holds(file, text) {
				return file
			}
		}
	}
	w.T.Fatal("these bytes are lost: ", text, ", last seen in ", w.usersBytes[text])
	return ""
}

func holds(file, text string) bool {
	data, _ := os.ReadFile(file)
	return string(data) == text
}
