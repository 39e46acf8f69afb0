package config

import (
	"fmt"
	"strings"
)

// homes says where the keys that people put in the wrong table belong.
var homes = map[string]string{
	"sprite": "write [[atlas.sprite]]", "animation": "write [[atlas.animation]]", "template": "write [[atlas.template]]",
	"pivot": inSprite, "nine_slice": inSprite, "grid": inSprite, "layers": inSprite, "split": inSprite, "turn": inSprite,
	"numbered": inSprite,
	"rename":   "write [[atlas.rename]]", "from": inRename, "to": inRename,
	"fps": inAnimation, "loop": inAnimation, "next": inAnimation, "frames": inAnimation,
	"addr": inServe, "origins": inServe, "poll": inServe, "memory": inServe,
	"remote": inCache, "remote_mode": inCache,
}

const (
	inSprite    = "it belongs in an [[atlas.sprite]] rule"
	inAnimation = "it belongs in an [[atlas.animation]] rule"
	inRename    = "it belongs in an [[atlas.rename]] rule"
	inServe     = "it belongs under [serve]"
	inCache     = "it belongs under [cache]"
)

// otherWords maps what other packers call a setting to its key here.
var otherWords = map[string]string{
	"output": "out", "output_dir": "out", "out_dir": "out", "input": "root", "src": "root", "source": "root",
	"dir": "root", "folder": "root", "path": "root", "ignore": "exclude", "pot": "power_of_two",
	"max_width": "max_size", "max_height": "max_size", "size": "max_size", "spacing": "padding", "margin": "border",
	"allow_rotation": "rotate", "rotation": "rotate", "anchor": "pivot", "port": "addr", "url": "remote",
}

func (d *decoder) unknown(v *value, where string, known []string) {
	if d.file == "" {
		if guess := closest(v.key, known); guess != "" {
			d.failAt(0, "unknown flag %s; did you mean %s?", d.label(brief(v.key)), d.label(guess))
		} else {
			d.failAt(0, "unknown flag %s; `packrat pack --help` lists the flags", d.label(brief(v.key)))
		}
		return
	}
	advice := homes[v.key]
	if advice == "" && atlasKeys.find(v.key) != nil {
		advice = "it belongs directly under [[atlas]] or [defaults], before any other header"
	}
	if advice == "" {
		advice = suggest(v.key, known)
	}
	d.failAt(v.line, "unknown key %q %s; %s", brief(v.key), where, advice)
}

// suggest names the word that was likely meant, or else all of them.
func suggest(word string, words []string) string {
	if guess := closest(word, words); guess != "" {
		return fmt.Sprintf("did you mean %q?", guess)
	}
	return "choose from " + strings.Join(words, ", ")
}

func closest(word string, words []string) string {
	if len(word) > 40 {
		return ""
	}
	best, limit := "", max(1, len(word)/3)+1
	for _, w := range words {
		if otherWords[word] == w {
			return w
		}
		n := distance(word, w)
		if len(word) >= 3 && (strings.HasPrefix(w, word) || strings.HasPrefix(word, w)) {
			n = min(n, max(1, len(word)/3))
		}
		if n < limit {
			best, limit = w, n
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps that turn a into b.
func distance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch {
			case i == 0 || j == 0:
				rows[i][j] = i + j
			case a[i-1] == b[j-1]:
				rows[i][j] = rows[i-1][j-1]
			default:
				rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					rows[i][j] = min(rows[i][j], 1+rows[i-2][j-2])
				}
			}
		}
	}
	return rows[len(a)][len(b)]
}

// brief shortens the user's text to what fits in a message.
func brief(text string) string {
	const most = 80
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
