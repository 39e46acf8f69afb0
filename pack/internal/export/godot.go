package export

import (
	"fmt"
	"slices"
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
	id         string // how a resource's number is written
	namePrefix string
	// steps returns the items of an animation's "frames", and its speed.
	steps func(a *spec.Animation, ids map[string]int) (items []string, fps float64)
}

var godot4Dialect = godotDialect{
	format: 3, texture: "Texture2D", id: `"%d"`, namePrefix: "&",
	steps: func(a *spec.Animation, ids map[string]int) ([]string, float64) {
		ms, fps := durations(a), frameRate(a)
		beat := slices.Min(ms)
		if uneven(a) {
			fps = 1000 / beat
		}
		items := make([]string, len(a.Frames))
		for i, key := range a.Frames {
			items[i] = fmt.Sprintf(`{"duration": %s, "texture": SubResource("%d")}`, godotFloat(ms[i]/beat), ids[key])
		}
		return items, fps
	},
}

var godot3Dialect = godotDialect{
	format: 2, texture: "Texture", id: "%d",
	steps: func(a *spec.Animation, ids map[string]int) ([]string, float64) {
		keys, fps := steady(a)
		items := make([]string, len(keys))
		for i, key := range keys {
			items[i] = fmt.Sprintf("SubResource(%d)", ids[key])
		}
		return items, fps
	},
}

func (d godotDialect) write(j *job) {
	m := j.Manifest
	id := func(n int) string { return fmt.Sprintf(d.id, n) }
	var t text
	t.addf("[gd_resource type=\"SpriteFrames\" load_steps=%d format=%d]\n\n", len(m.Pages)+len(m.Frames)+1, d.format)
	for i, p := range m.Pages {
		t.addf("[ext_resource type=%q path=%s id=%s]\n\n", d.texture, godotString(p.Image), id(i+1))
	}
	ids := make(map[string]int, len(m.Frames))
	for i := range m.Frames {
		f := &m.Frames[i]
		ids[f.Key] = i + 1
		t.addf("[sub_resource type=\"AtlasTexture\" id=%s]\nresource_name = %s\natlas = ExtResource(%s)\nregion = Rect2(%d, %d, %d, %d)\n",
			id(i+1), godotString(f.Key), id(f.Page+1), f.Frame.X, f.Frame.Y, f.Frame.Width, f.Frame.Height)
		if f.Trimmed {
			t.addf("margin = Rect2(%d, %d, %d, %d)\n", f.Offset.X, f.Offset.Y, f.Source.Width-f.Frame.Width, f.Source.Height-f.Frame.Height)
		}
		t.add("\n")
	}
	t.add("[resource]\nanimations = [")
	for i := range m.Animations {
		a := &m.Animations[i]
		items, fps := d.steps(a, ids)
		t.item(i, "")
		t.addf(`{"name": %s%s, "speed": %s, "loop": %t, "frames": [%s]}`,
			d.namePrefix, godotString(a.Name), godotFloat(fps), loops(a), strings.Join(items, ", "))
	}
	t.end(len(m.Animations), "", "]\n")
	j.emit(wholeAtlas, t)
}

// godotString leaves all but ASCII as it is: Godot 3 garbles \u escapes above it.
func godotString(s string) string {
	t := text(`"`)
	for _, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\':
			t = append(t, '\\', c)
		case c < ' ':
			t.addf(`\u%04x`, c)
		default:
			t = append(t, c)
		}
	}
	return string(t) + `"`
}

func godotFloat(v float64) string {
	s := rounded(v)
	if !strings.Contains(s, ".") {
		s += ".0"
	}
	return s
}
