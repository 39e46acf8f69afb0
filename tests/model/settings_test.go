package model_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

const (
	turnIdle   = `{ match = "**/idle_*", turn = 90 }`
	numberRuns = `{ match = "**/run_*", numbered = true }`
	keepA      = `{ match = "a", trim = false, rotate = false }`
	renameTwo  = `[{ from = "run", to = "dash" }, { from = '^a/(.*)', to = "z/${1}" }]`
	appendTo   = `run = ["sh", "-c", 'cat "$0" word.txt > "$1"', "{in}", "{out}"]` + "\ndepends = 'word.txt'"
)

// choices are the values that each setting can have; the first is the usual one. A name with a
// space is no key of the atlases in art/, and has its own place in the config.
var choices = map[string][]string{
	"align":        {"1", "4"},
	"alpha":        {"", `"clear"`, `"keep"`, `"bleed"`, `"premultiply"`},
	"also_read":    {"[]", `["sheets"]`},
	"animations":   {`"numbered"`, `"folders"`, `"none"`},
	"border":       {"0", "2"},
	"compression":  {`"fast"`, `"best"`},
	"container":    {`"ktx"`, `"ktx2"`},
	"dedupe":       {"true", "false"},
	"density":      {"", "2", "0.5"},
	"dither":       {"false", "true"},
	"exclude":      {"[]", `["b"]`},
	"extrude":      {"", "0", "1"},
	"filter":       {`"linear"`, `"nearest"`},
	"formats":      {`["packrat"]`, `["packrat", "pixi", "json-hash"]`, `["libgdx"]`, `["packrat", "godot-files"]`},
	"hashed_names": {"false", "true", `"all"`},
	"image":        {`"png"`, `"webp"`, `["bc7", "png"]`, `"png8"`, `["webp-lossy", "png"]`, `["astc", "png"]`},
	"layout":       {`"packed"`, `"grid"`, `"grid"` + "\ncolumns = 3"},
	"maps":         {"[]", `["_n"]`},
	"max_size":     {"96", "64", "[64, 256]"},
	"mipmaps":      {"false", "true"},
	"padding":      {"2", "0", "1", "5"},
	"page_suffix":  {"", `"-{n0}"`, `["", "{n1}"]`},
	"pages_out":    {"", `"dist/{atlas}/pages"`, `"dist/{atlas}/deep/er"`},
	"power_of_two": {"false", "true"},
	"prefix":       {`""`, `"ui/"`},
	"quality":      {"90", "40"},
	"rename":       {"[]", renameTwo},
	"rotate":       {"true", "false"},
	"scales":       {"[1]", "[1, 0.5]"},
	"trim":         {"true", "false", `"crop"`},

	"sprite rule":     {`{ match = "**/run_*", pivot = [0, 0] }`, `{ match = "**/run_*", extrude = 2, pivot = [0.5, 1] }`, keepA, turnIdle, numberRuns},
	"split by":        {"layers", "slices", "none"},
	"font style":      {"size = 6", "size = 9\nname = 'other'", "size = 5\nfield = 'msdf'\nrange = 2"},
	"font atlas":      {"", "max_size = 48", "scales = [1, 0.5]\nhashed_names = 'all'"},
	"chain program":   {"", `run = ["cp", "{in}", "{out}"]`},
	"chain flatten":   {"false", "true"},
	"extra treatment": {"", appendTo, "image = ['webp', 'png8']\nscales = [1, 0.5]", "extrude = 1", "extrude = 1\nscales = [0.5]\nalpha = 'premultiply'"},
	"extra names":     {"", "hashed_names = true", "rename = [{ from = 'note', to = 'deep/memo' }]"},
}

// settings gives each name in choices one of its values.
type settings map[string]string

// mostUnusual is how many settings leave their usual value at once. It is enough for features to meet.
const mostUnusual = 6

// slowSettings multiply the cost of a step, so they are changed back sooner than the others.
var slowSettings = []string{"image", "compression", "formats", "scales"}

func drawSettings(t *rapid.T) settings {
	s := settings{}
	for key, values := range choices {
		s[key] = values[0]
	}
	for range mostUnusual {
		s.change(t)
	}
	return s
}

// change gives one setting another value. It has a generator of its own, because rapid favours
// the start of a list.
func (s settings) change(t *rapid.T) {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "setting"), rapid.Uint64().Draw(t, "value")))
	keys := slices.Sorted(maps.Keys(choices))
	unusual := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return s[key] == choices[key][0] })
	slow := slices.DeleteFunc(slices.Clone(unusual), func(key string) bool { return !slices.Contains(slowSettings, key) })
	switch {
	case len(slow) > 0 && random.IntN(3) == 0:
		keys = slow
	case len(unusual) >= mostUnusual:
		keys = unusual
	}
	key := keys[random.IntN(len(keys))]
	others := slices.DeleteFunc(slices.Clone(choices[key]), func(value string) bool { return value == s[key] })
	if s[key] != choices[key][0] && random.IntN(2) == 0 {
		others = choices[key][:1]
	}
	s[key] = others[random.IntN(len(others))]
	t.Logf("%s = %s", key, s[key])
}

func (w *world) configure(t *rapid.T) {
	w.settings.change(t)
	w.writeConfig()
}

func (s settings) has(key, text string) bool { return strings.Contains(s[key], text) }

// artConfig leaves out what would be an error: a grid is never trimmed or rotated, and Godot
// rotates nothing.
func (s settings) artConfig() string {
	s = maps.Clone(s)
	if s.has("layout", "grid") {
		delete(s, "trim")
		delete(s, "rotate")
	}
	if s.has("formats", "godot") {
		delete(s, "rotate")
	}
	if s.has("layout", "columns") {
		s["max_size"] = "[256, 64]"
	}
	s["sprite"] = "[" + s["sprite rule"] + ", { match = '*.ase', split = '" + s["split by"] + "' }]"
	text := "[[atlas]]\neach = 'art/*'\nkeys = 'path'\n"
	for _, key := range slices.Sorted(maps.Keys(s)) {
		if !strings.Contains(key, " ") && s[key] != "" {
			text += key + " = " + s[key] + "\n"
		}
	}
	return text
}

// chainConfig makes an atlas from the outputs of a group.
func (s settings) chainConfig() string {
	return "[[files]]\nroot = 'raw'\n" + s["chain program"] + `
[[atlas]]
name = "chained"
root = "dist/raw"
keys = "path"
formats = ["packrat", "pixi"]
flatten = ` + s["chain flatten"] + "\n"
}

func (s settings) extraConfig() string {
	return "[[files]]\nroot = 'extra'\n" + s["extra treatment"] + "\n" + s["extra names"] + "\n"
}

func (s settings) indexConfig() string {
	text := "[[index]]\nfile = 'dist/index.json'\n"
	if s.has("formats", "pixi") {
		text += "[[index]]\nfile = 'dist/pixi.json'\nformat = 'pixi'\n"
	}
	return text
}

func (w *world) writeConfig() {
	s := w.settings
	w.Configure(s.artConfig() + s.chainConfig() + s.letteredConfig() + s.extraConfig() + s.indexConfig())
}
