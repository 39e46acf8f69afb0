package export

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// A SpriteFrames resource reaches its textures only through animations, so static frames keep
// their one-item lists.
var (
	godot4 = format{spec.Format{Name: "godot", Files: map[string]string{"godot": ".tres"}, Trim: true}, godot4Dialect.write}
	godot3 = format{spec.Format{Name: "godot3", Files: map[string]string{"godot3": ".godot3.tres"}, Trim: true}, godot3Dialect.write}
)

// godotDialect is what differs between the text resources of two Godot versions.
type godotDialect struct {
	format     int
	texture    string // the type of a page
	idQuote    string // around a resource's id
	idBits     int    // how much of a key's hash fits in an id
	metadata   string // the line that gives a resource the metadata "packrat"
	namePrefix string
	hasFlags   bool // a texture says how it is sampled; otherwise the node that draws it does
	// steps returns the items of an animation's "frames", and its speed.
	steps func(a *spec.Animation, textures map[string]string) (items []string, fps float64)
}

var godot4Dialect = godotDialect{
	format: 3, texture: "Texture2D", idQuote: `"`, idBits: 63, metadata: "metadata/packrat = %s\n", namePrefix: "&",
	steps: func(a *spec.Animation, textures map[string]string) ([]string, float64) {
		ms, fps := durations(a), frameRate(a)
		beat := slices.Min(ms)
		if uneven(a) {
			fps = 1000 / beat
		}
		items := make([]string, len(a.Frames))
		for i, key := range a.Frames {
			items[i] = fmt.Sprintf(`{"duration": %s, "texture": %s}`, godotFloat(ms[i]/beat), textures[key])
		}
		return items, fps
	},
}

var godot3Dialect = godotDialect{
	// An id is an int32, and the editor counts on from the highest when it saves a copy in a scene.
	format: 2, texture: "Texture", idBits: 29, metadata: "__meta__ = {\"packrat\": %s}\n", hasFlags: true,
	steps: func(a *spec.Animation, textures map[string]string) ([]string, float64) {
		keys, fps := steady(a)
		items := make([]string, len(keys))
		for i, key := range keys {
			items[i] = textures[key]
		}
		return items, fps
	},
}

func (d godotDialect) write(j *job) {
	m := j.Manifest
	t := d.header("SpriteFrames", len(m.Pages)+len(m.Frames))
	for i, p := range m.Pages {
		d.external(&t, p.Image, d.id(uint64(i+1)))
	}
	ids := d.frameIDs(m.Frames)
	textures := make(map[string]string, len(m.Frames))
	for i := range m.Frames {
		f := &m.Frames[i]
		textures[f.Key] = "SubResource(" + ids[f.Key] + ")"
		t.addf("[sub_resource type=\"AtlasTexture\" id=%s]\n", ids[f.Key])
		d.atlasTexture(&t, m, f, d.id(uint64(f.Page+1)))
		t.add("\n")
	}
	d.spriteFrames(&t, m.Animations, textures)
	unhashed := *j
	unhashed.HashMarks = nil // a file cannot hold its own hash
	d.origin(&t, j, unhashed.fileName(j.format.Name, wholeAtlas), "")
	j.emit(wholeAtlas, t)
}

func (d godotDialect) id(n uint64) string { return d.idQuote + strconv.FormatUint(n, 10) + d.idQuote }

// frameIDs gives each key an id that follows from it. Godot finds a loaded sub-resource by its id, so
// one that passed to another key would show the wrong picture. For that reason, when keys collide none
// keeps the id, and each is hashed again. No id is low enough to be taken for a position.
func (d godotDialect) frameIDs(frames []spec.Frame) map[string]string {
	var waiting []string
	for i := range frames {
		waiting = append(waiting, frames[i].Key)
	}
	slices.Sort(waiting)
	waiting = slices.Compact(waiting)

	ids, claims := map[string]string{}, map[string]int{}
	for round := 0; len(waiting) > 0; round++ {
		for _, key := range waiting {
			sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", round, key))
			ids[key] = d.id(1<<d.idBits | binary.BigEndian.Uint64(sum[:])>>(64-d.idBits))
			claims[ids[key]]++
		}
		waiting = slices.DeleteFunc(waiting, func(key string) bool { return claims[ids[key]] == 1 })
	}
	return ids
}

// origin ends a resource with the metadata by which the add-on knows its atlas. The file's name tells it
// from a copy that the user has made to edit. More holds further items.
func (d godotDialect) origin(t *text, j *job, file, more string) {
	t.addf(d.metadata, fmt.Sprintf(`{"atlas": %s, "scale": %s, "file": %s%s}`,
		godotString(j.Options.Name), godotFloat(j.scale()), godotString(file), more))
}

// header starts a resource that loads the given number of others.
func (d godotDialect) header(kind string, others int) text {
	return fmt.Appendf(nil, "[gd_resource type=%q load_steps=%d format=%d]\n\n", kind, others+1, d.format)
}

// external refers to the texture in a file, which is relative to the one being written.
func (d godotDialect) external(t *text, file, id string) {
	t.addf("[ext_resource type=%q path=%s id=%s]\n\n", d.texture, godotString(file), id)
}

// atlasTexture writes the properties of f, whose page is the external resource pageID.
func (d godotDialect) atlasTexture(t *text, m *spec.Manifest, f *spec.Frame, pageID string) {
	t.addf("resource_name = %s\natlas = ExtResource(%s)\nregion = Rect2(%d, %d, %d, %d)\n",
		godotString(f.Key), pageID, f.Frame.X, f.Frame.Y, f.Frame.Width, f.Frame.Height)
	if f.Trimmed {
		t.addf("margin = Rect2(%d, %d, %d, %d)\n", f.Offset.X, f.Offset.Y, f.Source.Width-f.Frame.Width, f.Source.Height-f.Frame.Height)
	}
	// Flags replace those that the page was imported with, so they are written only on request.
	if d.hasFlags && (m.Filter != "" || m.Wrap != "" || m.Mipmaps) {
		t.addf("flags = %d\n", godotFlags(m))
	}
}

// godotFlags returns Godot 3's texture flags. It filters unless told not to, and cannot repeat
// on one axis alone.
func godotFlags(m *spec.Manifest) int {
	const mipmaps, repeat, filter = 1, 2, 4
	flags := 0
	if m.Mipmaps {
		flags |= mipmaps
	}
	if m.Wrap != "" {
		flags |= repeat
	}
	if m.Filter != spec.FilterNearest {
		flags |= filter
	}
	return flags
}

// spriteFrames writes the main part of a SpriteFrames resource. Textures says how it refers to each frame.
func (d godotDialect) spriteFrames(t *text, animations []spec.Animation, textures map[string]string) {
	t.add("[resource]\nanimations = [")
	for i := range animations {
		a := &animations[i]
		items, fps := d.steps(a, textures)
		t.item(i, "")
		t.addf(`{"name": %s%s, "speed": %s, "loop": %t, "frames": [%s]}`,
			d.namePrefix, godotString(a.Name), godotFloat(fps), loops(a), strings.Join(items, ", "))
	}
	t.end(len(animations), "", "]\n")
}

// godotString leaves all but ASCII as it is: Godot 3 garbles \u escapes above it.
func godotString(s string) string { return escapedString(s, `\u%04x`) }

func godotFloat(v float64) string {
	s := rounded(v)
	if !strings.Contains(s, ".") {
		s += ".0"
	}
	return s
}
