package export

import (
	"go/token"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

var golang = format{spec.Format{Name: "go", Files: map[string]string{"go": ".go"}, NamesOnly: true}, writeGo}

// writeGo avoids every construct that gofmt aligns in columns, so its output needs no formatting.
func writeGo(j *job) {
	keys, animations := frameKeys(j.Manifest), played(j.Manifest)
	names := animationNames(animations)
	frameIDs, animationIDs := identifiers("Frame", keys), identifiers("Animation", names)

	var t text
	t.addf("// %s\n\n// Package %s names the frames and animations of a sprite atlas.\npackage %[2]s\n", generated, goPackage(j.Options.Name))
	t.add("\n// Frame is the key of a frame.\ntype Frame string\n")
	t.goConstants("Frame", keys, frameIDs)
	t.add("\n// Animation is the name of an animation.\ntype Animation string\n")
	t.goConstants("Animation", names, animationIDs)
	t.add("\n// Frames returns the frames of a in the order they play.\nfunc (a Animation) Frames() []Frame {\n")
	if len(animations) > 0 {
		t.add("\tswitch a {\n")
		for _, a := range animations {
			t.addf("\tcase %s:\n\t\treturn []Frame{%s}\n", animationIDs[a.Name], list(a.Frames, func(key string) string { return frameIDs[key] }))
		}
		t.add("\t}\n")
	}
	t.add("\treturn nil\n}\n")
	j.emit(wholeAtlas, t)
}

func (t *text) goConstants(kind string, names []string, ids map[string]string) {
	if len(names) > 0 {
		t.add("\n")
	}
	for _, name := range names {
		t.addf("const %s %s = %q\n", ids[name], kind, name)
	}
	t.addf("\n// %ss lists every %[1]s.\nvar %[1]ss = []%[1]s{", kind)
	for _, name := range names {
		t.addf("\n\t%s,", ids[name])
	}
	t.end(len(names), "", "}\n")
}

// goPackage turns an atlas's name into the name of a package that can be imported.
func goPackage(atlas string) string {
	name := strings.ToLower(camel(atlas))
	if !token.IsIdentifier(name) || name == "main" || name == "init" || name == "documentation" {
		return "atlas" + name
	}
	return name
}
