package manual

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/testkit/testschema"
	"github.com/packrat-build/packrat/pack"
)

const (
	schemaFile = "docs/packrat-config.schema.json"
	oneAtlas   = "[[atlas]]\nroot = 'art'\n"
)

func load(t *testing.T, text string) error {
	t.Helper()
	file := filepath.Join(t.TempDir(), config.FileName)
	err := os.WriteFile(file, []byte(text), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	_, err = config.Load(file, pack.Formats())
	return err
}

func wantAccepted(t *testing.T, source, text string) {
	t.Helper()
	err := errors.Join(load(t, text), testschema.Validate(text))
	if err != nil {
		t.Errorf("%s: %v\nin\n%s", source, err, text)
	}
}

func TestTheCommittedSchemaIsCurrent(t *testing.T) {
	committed := strings.ReplaceAll(read(t, schemaFile), "\r\n", "\n")
	if committed != string(config.Schema(pack.Formats())) {
		t.Errorf("it is out of date; run `go run ./cmd/packrat schema > %s`", schemaFile)
	}
}

var targetHeader = regexp.MustCompile(`(?m)^\[\[(atlas|files)\]\]`)

// whole makes a config of an example, which may show only some keys or rules of an atlas.
func whole(example string) string {
	switch {
	case targetHeader.MatchString(example):
		return example
	case strings.Contains(example, "[[index]]"):
		return oneAtlas + "formats = ['pixi', 'phaser']\n" + example
	}
	return oneAtlas + example
}

func TestEveryExampleIsAcceptedByPackratAndTheSchema(t *testing.T) {
	count := 0
	for _, page := range pages(t) {
		for _, example := range blocks(read(t, page), "toml") {
			wantAccepted(t, page, whole(example))
			count++
		}
	}
	if count == 0 {
		t.Error("no example was found")
	}
	for _, file := range []string{config.FileName, "tests/projects/testdata/pixelwheels.toml"} {
		wantAccepted(t, file, read(t, file))
	}
}

func TestShortFormsAreAccepted(t *testing.T) {
	for _, text := range []string{
		oneAtlas + "formats = 'pixi'\nscales = 2\ninclude = '*.png'",
		oneAtlas + "max_size = '1024x512'\nmax_bytes = '1.5 MiB'",
		oneAtlas + "[[atlas.sprite]]\nmatch = 'a'\nnine_slice = 4",
		oneAtlas + "[serve]\naddr = 8000\nmemory = 1_000_000",
	} {
		wantAccepted(t, "a short form", text)
	}
}

func TestMistakesAreRefusedByPackratAndTheSchema(t *testing.T) {
	const rule = "[[atlas.sprite]]\nmatch = 'a'\n"
	const group = "[[files]]\nroot = 'raw'\n"
	for _, mistake := range []string{
		"pading = 2",
		"padding = -1",
		"padding = 1.5",
		"rotate = 'yes'",
		"trim = 'cut'",
		"alpha = 'blend'",
		"formats = ['pixie']",
		"filenames = { pixie = 'a.json' }",
		"image = []",
		"max_size = [1, 2, 3]",
		"max_bytes = 'lots'",
		"scales = [1, 100]",
		"pivot = [0.5, 1]",
		rule + "pivot = [16, 32]",
		rule + "nine_slice = [1, 2]",
		rule + "turn = 45",
		rule + "grid = { colums = 2, rows = 2 }",
		"[[atlas.sprite]]\ntrim = false",
		"[[atlas.rename]]\nfrom = 'a'",
		"[[atlas.animation]]\nmatch = 'a'\nfps = 0",
		"[[atlas.template]]\nsource = 'a'\nfile = 'b'\nrotate = true",
		group + "padding = 2",
		group + "run = 'cp {in} {out}'",
		"[[index]]\nformat = 'godot'\nfile = 'a.json'",
		"[[index]]\nformat = 'packrat'",
		"[defaults]\nqualty = 80",
		"[serve]\nmemory = 256",
		"[cache]\nremote = 'ftp://example.com'",
		"[server]\npoll = true",
	} {
		if load(t, oneAtlas+mistake) == nil {
			t.Errorf("packrat accepts %q", mistake)
		}
		err := testschema.Validate(oneAtlas + mistake)
		_, refused := errors.AsType[*jsonschema.ValidationError](err)
		if !refused {
			t.Errorf("the schema does not refuse %q: %v", mistake, err)
		}
	}
}

func TestTheReferenceListsEveryKey(t *testing.T) {
	var schema struct {
		Definitions map[string]struct{ Properties map[string]any }
	}
	err := json.Unmarshal([]byte(read(t, schemaFile)), &schema)
	if err != nil || len(schema.Definitions) == 0 {
		t.Fatal("the schema has no definitions:", err)
	}
	reference := read(t, "docs/reference/config.md") + read(t, "docs/reference/files.md") + read(t, "docs/reference/formats.md") + read(t, "docs/reference/fonts.md")
	for table, definition := range schema.Definitions {
		for key := range definition.Properties {
			if !strings.Contains(reference, "`"+key+"`") && !strings.Contains(reference, "."+key+"]]`") {
				t.Errorf("the reference lacks the key %s of %s", key, table)
			}
		}
	}
}
