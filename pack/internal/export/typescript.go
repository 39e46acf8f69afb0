package export

import "github.com/packrat-build/packrat/internal/spec"

// Names are the properties of constant objects, so they need no respelling and cannot collide.
var typescript = format{spec.Format{Name: "typescript", Files: map[string]string{"typescript": ".ts"}, NamesOnly: true}, writeTypeScript}

func writeTypeScript(j *job) {
	animations := played(j.Manifest)
	var t text
	t.addf("// %s\n", generated)
	t.add("\n/** The key of every frame. */\n")
	t.typeScriptNames("Frames", "FrameKey", frameKeys(j.Manifest))
	t.add("\n/** The name of every animation. */\n")
	t.typeScriptNames("Animations", "AnimationName", animationNames(animations))
	t.add("\n/** The frames of each animation, in the order they play. */\n")
	t.add("export const AnimationFrames: Readonly<Record<AnimationName, readonly FrameKey[]>> = {")
	for _, a := range animations {
		t.addf("\n  %s: [%s],", property(a.Name), list(a.Frames, quote))
	}
	t.end(len(animations), "", "};\n")
	j.emit(wholeAtlas, t)
}

func (t *text) typeScriptNames(object, union string, names []string) {
	t.addf("export const %s = {", object)
	for _, name := range names {
		t.addf("\n  %s: %s,", property(name), quote(name))
	}
	t.end(len(names), "", "} as const;\n")
	t.addf("export type %s = keyof typeof %s;\n", union, object)
}

// property spells the name of a property in an object literal, where a plain "__proto__" would
// set the prototype instead.
func property(name string) string {
	if name == "__proto__" {
		return "[" + quote(name) + "]"
	}
	return quote(name)
}
