package config

import (
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/spritename"
)

// Explain says, a sentence a line, why the file at rel is taken or skipped. A skipped file has
// one line. For any other, the sprite rules that apply follow, and then each step from its path
// to its name.
func (a *Atlas) Explain(rel string) []string {
	v, g := a.judge(rel)
	if v != taken {
		return []string{a.whySkipped(rel, v, g)}
	}
	lines := []string{"included: it is a picture inside the atlas's root folder" + a.where(a.block.lineOf("root", "each"))}
	if g != nil {
		lines[0] = "included: it matches " + a.cite("include", g)
	}
	for _, rule := range a.rules {
		g := firstFit(rule.match, norm.NFC.String(rel))
		if g != nil {
			lines = append(lines, fmt.Sprintf("%s sets %s", a.cite("sprite rule", g), strings.Join(rule.keys, ", ")))
		}
	}
	return append(lines, a.explainName(rel)...)
}

func (a *Atlas) whySkipped(rel string, v verdict, g *glob) string {
	switch v {
	case inHiddenFolder:
		return fmt.Sprintf("skipped: it is in %q, a hidden or system folder", hiddenPart(rel))
	case isHidden:
		return "skipped: it is a hidden file"
	case isSideFile:
		return fmt.Sprintf("skipped: its name is that of a backup, a lock or a save in progress; if it is wanted, add a pattern that spells out %q to `include`", sideMark(path.Base(rel)))
	case notItsFile:
		if len(a.Files) == 0 {
			return "skipped: the atlas has only fonts"
		}
		return "skipped: the atlas is made of " + a.Files[0] + " alone"
	case excluded:
		return "skipped: it matches " + a.cite("exclude", g)
	case notIncluded:
		return "skipped: it matches nothing in " + a.cite("include", a.include...)
	}
	advice := a.PassedOver(rel)
	if advice != "" {
		return "skipped: " + advice
	}
	if otherArt[strings.ToLower(path.Ext(rel))].alsoRead == spec.ReadSheets {
		return fmt.Sprintf("skipped: it is no picture; if it describes another tool's sheet, add %q to %s", spec.ReadSheets, label(a.file, "also_read"))
	}
	return "skipped: packrat reads only files that end in " + strings.Join(spec.SourceExtensions, ", ")
}

// partWords stand for the name of a part, which only the file's content can give.
var partWords = map[string]string{spec.SplitLayers: "LAYER", spec.SplitSlices: "SLICE"}

// explainName says nothing of a file that goes by its path, since that holds no surprise.
func (a *Atlas) explainName(rel string) []string {
	part := partWords[a.Sprite(rel).Split]
	if otherArt[strings.ToLower(path.Ext(rel))].alsoRead == spec.ReadSheets {
		part = "REGION"
	}
	steps := a.nameSteps(rel, part)
	switch {
	case part != "":
		return append([]string{fmt.Sprintf("it is split into parts, whose names start as %q", spritename.Stem(rel)+"/"+part)}, steps...)
	case len(steps) > 0:
		return append([]string{fmt.Sprintf("its name starts as %q, the path without its extension", spritename.Stem(rel))}, steps...)
	}
	return nil
}

// ExplainPart gives each step from the path of a file to the name of one of its layers, slices
// or regions, a sentence a line. Explain shows the same steps with a stand-in for the part.
func (a *Atlas) ExplainPart(rel, part string) []string {
	start := fmt.Sprintf("the name of its part %q starts as %q", part, spritename.Stem(rel)+"/"+part)
	return append([]string{start}, a.nameSteps(rel, part)...)
}

func (a *Atlas) nameSteps(rel, part string) (lines []string) {
	spritename.Trace(&a.SourceOptions, rel, part, func(s spritename.Step) {
		setting := label(a.file, s.Key) + a.where(a.block.lineOf(s.Key))
		switch s.Key {
		case "rename":
			lines = append(lines, fmt.Sprintf("a rename rule%s changes the name to %q", a.where(s.Line), s.Result))
		case "nine_patches":
			lines = append(lines, fmt.Sprintf("the name ends in .9, so %s makes it the nine-patch %q", setting, s.Result))
		default:
			lines = append(lines, fmt.Sprintf("%s changes the name to %q", setting, s.Result))
		}
	})
	return lines
}

func (a *Atlas) cite(key string, globs ...*glob) string {
	return fmt.Sprintf(`%s "%s"%s`, label(a.file, key), strings.Join(texts(globs), `", "`), a.where(globs[0].line))
}

func (a *Atlas) where(line int) string {
	if a.file == "" {
		return ""
	}
	return fmt.Sprintf(" (%s:%d)", a.file, line)
}
