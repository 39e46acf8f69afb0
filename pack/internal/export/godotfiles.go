package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/filename"
)

// Scenes refer to resources by path, so these formats give each frame, and each folder of
// animations, a file of its own. Their Files name folders.
var (
	godot4Files = format{
		spec.Format{Name: "godot-files", Files: map[string]string{"godot-files": ".sprites", "godot-files-anims": ".animations"}, Trim: true},
		godot4Dialect.writeFiles,
	}
	godot3Files = format{
		spec.Format{Name: "godot3-files", Files: map[string]string{"godot3-files": ".godot3.sprites", "godot3-files-anims": ".godot3.animations"}, Trim: true},
		godot3Dialect.writeFiles,
	}
)

const godotExtension = ".tres"

func (d godotDialect) writeFiles(j *job) {
	m := j.Manifest
	textureFolder := j.fileName(j.format.Name, wholeAtlas)
	animationFolder := j.fileName(j.format.Name+"-anims", wholeAtlas)
	// From any one file, the add-on can tell where every other is or will be.
	folders := fmt.Sprintf(`, "sprites": %s, "animations": %s`, godotString(textureFolder), godotString(animationFolder))
	textureFile := func(key string) string { return textureFolder + "/" + key + godotExtension }
	for i := range m.Frames {
		f := &m.Frames[i]
		checkPath(j, "frame", f.Key, f.Key)
		file := textureFile(f.Key)
		t := d.header("AtlasTexture", 1)
		d.external(&t, seenFrom(file, m.Pages[f.Page].Image), d.id(1))
		t.add("[resource]\n")
		d.atlasTexture(&t, m, f, d.id(1))
		d.origin(&t, j, file, folders)
		j.add(file, t)
	}

	groups, ids := animationGroups(j), d.frameIDs(m.Frames)
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		// The animations that are in no folder lie beside the folder, where no group can clash with them.
		file := animationFolder
		if group != "" {
			file += "/" + group
		}
		file += godotExtension

		var externals text
		textures := map[string]string{}
		for _, a := range groups[group] {
			for _, key := range a.Frames {
				if textures[key] == "" {
					textures[key] = "ExtResource(" + ids[key] + ")"
					d.external(&externals, seenFrom(file, textureFile(key)), ids[key])
				}
			}
		}
		t := append(d.header("SpriteFrames", len(textures)), externals...)
		d.spriteFrames(&t, groups[group], textures)
		d.origin(&t, j, file, folders)
		j.add(file, t)
	}
}

// animationGroups sorts the played animations by the folder in their names, which they lose.
func animationGroups(j *job) map[string][]spec.Animation {
	groups := map[string][]spec.Animation{}
	for _, a := range played(j.Manifest) {
		member, group := *a, ""
		if slash := strings.LastIndexByte(a.Name, '/'); slash >= 0 {
			group, member.Name = a.Name[:slash], a.Name[slash+1:]
			checkPath(j, "animation", a.Name, group)
		}
		groups[group] = append(groups[group], member)
	}
	return groups
}

// checkPath refuses a name whose path could not be written on every system, or would lead out of
// the format's folder.
func checkPath(j *job, kind, name, path string) {
	for part := range strings.SplitSeq(path, "/") {
		// Godot's paths are not URLs, so these two are safe.
		fault := filename.Fault(strings.NewReplacer("#", "_", "%", "_").Replace(part))
		if part == "" {
			fault = "is empty"
		}
		if fault != "" {
			j.refuse(kind, name, fmt.Sprintf("it names a file, and %q %s; rename it", part, fault))
			return
		}
	}
}

// seenFrom returns the path of target relative to file. Both are relative to the output folder,
// unless pages_path has made the target absolute.
func seenFrom(file, target string) string {
	if strings.HasPrefix(target, "/") {
		return target
	}
	return strings.Repeat("../", strings.Count(file, "/")) + target
}
