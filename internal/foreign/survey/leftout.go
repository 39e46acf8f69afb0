package survey

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/foreign/survey/draft"
	"github.com/packrat-build/packrat/internal/spec"
)

// Omission is a file or a folder of pictures that no atlas takes.
type Omission struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

const packedAlready = "packed already; see `packrat unpack`"

// A sieve takes pictures out by their path. Its pattern's match ends where the omitted folder or
// file does.
type sieve struct {
	reason  string
	pattern func() *regexp.Regexp
	// isGuess marks a pattern that real sprites may fit. It is tried last, and never takes the only art.
	isGuess bool
}

// folderNamed matches a folder of one of the names, at any depth.
func folderNamed(names string) func() *regexp.Regexp {
	return lazy.Regexp(`(?i)^(.*?/)??(` + names + `)/`)
}

var sieves = []sieve{
	{"store pictures", folderNamed(`fastlane|[^/]*screenshots?|(play|app)[-_ ]?store|store[-_ ]?(listing|assets|images)|marketing|press[-_ ]?kit`), false},
	{"launcher icons", folderNamed(`res/(drawable|mipmap)[^/]*|[^/]*\.(xcassets|appiconset|iconset)|hicolor|(app|desktop|launcher)[-_ ]?icons?|src-tauri/icons`), false},
	{"launcher icons", lazy.Regexp(`(?i)^(.*/)?(favicon|ic_launcher|apple-touch-icon|android-chrome-|mstile-|safari-pinned-tab|pwa-\d)[^/]*$`), false},
	{"logos of a project's template", lazy.Regexp(`^(icon|(.*/)?(vite|react|vue|svelte|typescript|javascript))\.svg$`), false},
	{"web fonts", lazy.Regexp(`(?i)^(.*/)?(web)?fonts?/.*\.svg$`), false},
	{"store pictures", lazy.Regexp(`(?i)^(.*/)?screen[-_ ]?shot[-_ ]*\d[^/]*$`), false},
	{"launcher icons", lazy.Regexp(`(?i)^icon/`), true},
	{"work files", folderNamed(`[^/]*work[-_ ]?files|mock-?ups?|concept[-_ ]?art|readme`), true},
	{"tilesets, which maps load by path", folderNamed(`maps|tilemaps|tilesets`), true},
}

// libGDXSieves apply in a libGDX project, whose launcher modules hold icons, and whose asset folder
// holds what is ready to ship.
var libGDXSieves = []sieve{
	{"launcher icons", lazy.Regexp(`^([^/]*-)?(ios|ios-moe|robovm|html|lwjgl3|desktop)/(data|icons|webapp|war|src)/`), false},
	{"loaded by the game as it is", lazy.Regexp(`^(([^/]*-)?android/|core/)?assets/`), true},
}

// sift returns the pictures that are sprites, and records the rest.
func (s *surveyor) sift() []picture {
	var kept []picture
	stems := map[string]bool{}
	for _, p := range s.pictures {
		stems[draft.Stem(p.path)] = stems[draft.Stem(p.path)] || draft.PaintedKinds[p.ext()] == ""
	}
	for _, p := range s.pictures {
		switch {
		case s.pages[p.path]:
			s.omit(p.path, packedAlready)
		case draft.PaintedKinds[p.ext()] != "" && stems[draft.Stem(p.path)]:
			s.omit(p.path, "exported already")
		default:
			kept = append(kept, p)
		}
	}
	all := sieves
	if s.engine.isLibGDX {
		all = slices.Concat(sieves, libGDXSieves)
	}
	for _, guesses := range []bool{false, true} {
		for _, sieve := range all {
			if sieve.isGuess == guesses {
				kept = s.apply(sieve, kept)
			}
		}
	}
	return kept
}

func (s *surveyor) apply(sieve sieve, pictures []picture) []picture {
	matches := func(p picture) bool { return sieve.pattern().MatchString(p.path) }
	kept := slices.DeleteFunc(slices.Clone(pictures), matches)
	// A picture at the top of a project is no sign of art elsewhere, and a drawing may only be the original of some.
	inFolder := func(p picture) bool { return path.Dir(p.path) != "." && !spec.IsDrawing(p.path) }
	if sieve.isGuess && !slices.ContainsFunc(kept, inFolder) {
		return pictures
	}
	for _, p := range pictures {
		if matches(p) {
			s.omit(strings.TrimSuffix(sieve.pattern().FindString(p.path), "/"), sieve.reason)
		}
	}
	return kept
}

func (s *surveyor) omit(file, reason string) {
	if !s.omitted[file] {
		s.omitted[file] = true
		s.LeftOut = append(s.LeftOut, Omission{file, reason})
	}
}

// excludes returns the globs that keep an atlas at root away from everything that was left out.
func (s *surveyor) excludes(root string) []string {
	paths := slices.Clone(s.Skipped)
	for _, o := range s.LeftOut {
		paths = append(paths, o.Path)
	}
	return globsBelow(root, paths)
}

// globsBelow returns a glob for each of the paths that lies below root.
func globsBelow(root string, paths []string) []string {
	var globs []string
	for _, file := range paths {
		rel, inside := draft.Below(root, file)
		if inside && rel != "." {
			globs = append(globs, draft.Literal(rel))
		}
	}
	return globs
}

// omitUntaken records, by folder, the art that no atlas takes. The pages that they replace are not left out.
func (s *surveyor) omitUntaken(sprites []picture) {
	reason, taken := "not in the old settings", map[string]bool{}
	for _, p := range s.proposals {
		for _, file := range p.sources {
			taken[file] = true
		}
		if p.isListed { // Its folder holds the old tool's outputs.
			for _, picture := range below(p.table().Out, s.pictures) {
				taken[picture.path] = true
			}
		}
		for _, sheet := range p.sheets {
			reason = "in none of the game's sheets"
			for _, image := range sheet.Pictures() {
				taken[image] = true
			}
		}
	}
	holdsTaken := map[string]bool{}
	for file, isTaken := range taken {
		for ; isTaken && !holdsTaken[file]; file = path.Dir(file) {
			holdsTaken[file] = true
		}
	}
	var visit func(f *folder)
	visit = func(f *folder) {
		if f.path != "." && !holdsTaken[f.path] {
			s.omit(f.core().path, reason)
			return
		}
		for _, p := range f.pictures {
			s.omit(p.path, reason)
		}
		for _, sub := range f.folders {
			visit(sub)
		}
	}
	visit(tree(slices.DeleteFunc(slices.Clone(sprites), func(p picture) bool { return taken[p.path] })))
	s.LeftOut = slices.DeleteFunc(s.LeftOut, func(o Omission) bool {
		return holdsTaken[o.Path]
	})
}
