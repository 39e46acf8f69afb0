package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/packrat-build/packrat/internal/spec"
)

// fullManifest sets every optional property.
func fullManifest() *spec.Manifest {
	m := sample().Manifest
	m.Scale, m.Premultiplied = 0.55, true
	m.Density = 2
	m.Filter, m.Wrap, m.Mipmaps = "linear", "xy", true
	m.Pages[0].Images = map[string]string{"webp": "atlas_1.webp", "png": "atlas_1.png"}
	m.Pages[0].MapImages = map[string]map[string]string{"_n": {"webp": "atlas_1_n.webp", "png": "atlas_1_n.png"}}
	m.Frames[2].Padding = &spec.NineSlice{Left: 4, Top: 3, Right: 2, Bottom: 1}
	m.Frames[2].Slices = &spec.Slices{"hit": {X: -1, Y: 2, Width: 3, Height: 4}, "feet": {Width: 1, Height: 1}}
	m.Frames[2].Points = &spec.Points{"hand": {X: 1.5, Y: -2}}
	m.Animations[0].FPS = 12.5
	glyph := spec.Glyph{ID: 'A', Page: 1, Frame: spec.Rect{X: 1, Y: 2, Width: 3, Height: 4}, Offset: spec.Point{X: -1, Y: 5}, Advance: 6}
	m.Fonts = []spec.Font{{
		Name: "body", File: "body.fnt", Field: spec.FieldMSDF, Range: 4, Size: 32, LineHeight: 39, Base: 31,
		Glyphs: []spec.Glyph{glyph, {ID: 'V'}}, Kerning: [][3]int{{'A', 'A', 1}, {'A', 'V', -2}, {'V', 'A', -2}},
	}}
	rotate(&m.Frames[2])
	trim(&m.Frames[2])
	return m
}

// plainNative is what Native must equal, white space aside.
func plainNative(t *testing.T, m *spec.Manifest) string {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(m); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(b.String())
}

func compact(t *testing.T, data []byte) string {
	var b bytes.Buffer
	if err := json.Compact(&b, data); err != nil {
		t.Fatalf("%v in\n%s", err, data)
	}
	return b.String()
}

func FuzzNativeEqualsEncodingJSON(f *testing.F) {
	for i, name := range append(awkwardNames, "\x00\b\f\x1f\x7f", "\u2028\u2029\ufffd", "\xff\xe6\x97") {
		f.Add(name, i-3)
	}
	f.Fuzz(func(t *testing.T, name string, n int) {
		m := fullManifest()
		m.Pages[0].Image, m.Pages[0].Maps[name] = name, name
		m.Frames[0].Key, m.Frames[0].Name, m.Frames[0].Frame.X = name, name, n
		m.Animations[0].Name, m.Animations[0].Frames[1], m.Animations[0].Next = name, name, name
		wantEqual(t, compact(t, Native(m)), plainNative(t, m))
	})
}

// A property added to spec.Manifest must reach fullManifest, or Native could leave it out unseen.
func TestFullManifestSetsEveryField(t *testing.T) {
	m := fullManifest()
	m.Frames[2].Index = 1
	for _, value := range []any{*m, m.Pages[0], m.Frames[2], m.Animations[0], m.Fonts[0], m.Fonts[0].Glyphs[0]} {
		for field, v := range reflect.ValueOf(value).Fields() {
			if v.IsZero() && field.Tag.Get("json") != "-" {
				t.Errorf("%T.%s is not set", value, field.Name)
			}
		}
	}
}

func TestNativeLines(t *testing.T) {
	wantEqual(t, string(Native(&spec.Manifest{})), `{
  "format": "packrat",
  "version": 1,
  "pages": [],
  "frames": [],
  "animations": []
}
`)
	one, three := Native(stills("a").Manifest), Native(stills("a", "b", "c").Manifest)
	wantEqual(t, bytes.Count(three, []byte("\n"))-bytes.Count(one, []byte("\n")), 4)
}

func TestSchema(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../../docs/packrat.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	validate := func(document string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	for _, m := range []*spec.Manifest{fullManifest(), stills(awkwardNames...).Manifest, {}} {
		if err := validate(string(Native(m))); err != nil {
			t.Error(err)
		}
	}

	// Every property that is written is described: the schema refuses null in its place.
	var document any
	if err := json.Unmarshal(Native(fullManifest()), &document); err != nil {
		t.Fatal(err)
	}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				walk(path+"[]", item)
			}
		case map[string]any:
			for key, item := range value {
				value[key] = nil
				if schema.Validate(document) == nil {
					t.Errorf("the schema does not describe %s.%s", path, key)
				}
				value[key] = item
				walk(path+"."+key, item)
			}
		}
	}
	walk("", document)

	if validate(strings.Replace(string(Native(fullManifest())), `"rotated":false,`, "", 1)) == nil {
		t.Error("a frame without rotated is valid")
	}
}

func BenchmarkNative(b *testing.B) {
	keys := make([]string, 6000)
	for i := range keys {
		keys[i] = fmt.Sprintf("dungeon/wall/stone_brick_%04d", i)
	}
	m := stills(keys...).Manifest
	b.ReportAllocs()
	for b.Loop() {
		b.SetBytes(int64(len(Native(m))))
	}
}
