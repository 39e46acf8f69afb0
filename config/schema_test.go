package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/packrat-build/packrat/internal/spec"
)

// probes lie on and beside the bounds of every key. They are spelt alike in TOML and in JSON.
var probes = []string{
	"-270", "-90", "-1", "0", "0.001", "0.01", "0.5", "1", "16", "17", "45", "90", "100", "101", "254", "255", "360",
	"1000", "1001", "1024", "1025", "10000", "10001", "16383", "16384", "16385", "65535", "65536", "250001", "604801",
	"[1]", "[1, 2]", "[-2, 3]", "[-3, 1]", "[1, 4]", "[1, 2, 3]", "[1, 2, 3, 4]", "[1, 2, 3, 4, 5]", "true", "false",
}

func asJSON(t *testing.T, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	must(t, err)
	return string(data)
}

func compile(t *testing.T, s shape) *jsonschema.Schema {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(asJSON(t, s)))
	must(t, err)
	compiler := jsonschema.NewCompiler()
	must(t, compiler.AddResource("key.json", document))
	schema, err := compiler.Compile("key.json")
	must(t, err)
	return schema
}

// agree checks each key that holds no table: its reader takes whatever its shape takes, and its
// shape takes its default, its words, and any number that the reader takes as a number.
func agree[T any](t *testing.T, keys keyTable[T], blank func() *T) {
	for _, k := range keys {
		described := asJSON(t, k.takes)
		if strings.Contains(described, "$ref") || k.name == "run" { // run also needs an {out}.
			continue
		}
		schema := compile(t, k.takes)
		judge := func(literal string) (byShape, byReader bool) {
			document, err := jsonschema.UnmarshalJSON(strings.NewReader(literal))
			must(t, err)
			d := &decoder{file: FileName, formats: formats}
			k.read(d, d.parse(fmt.Appendf(nil, "%s = %s", k.name, literal)).items[0], blank())
			return schema.Validate(document) == nil, d.err() == nil
		}
		var good []string
		for _, word := range k.takes.words {
			good = append(good, asJSON(t, word))
		}
		initial := k.defaultIn(blank())
		if initial != nil {
			good = append(good, asJSON(t, initial))
		}
		for _, literal := range good {
			byShape, byReader := judge(literal)
			if !byShape || !byReader {
				t.Errorf("%s = %s: the shape takes it: %t; the reader: %t", k.name, literal, byShape, byReader)
			}
		}
		// Readers of text forgive a bare number, which the schema need not.
		forgives := !strings.Contains(described, "minimum") && strings.Contains(described, "string")
		for _, literal := range probes {
			byShape, byReader := judge(literal)
			if byShape != byReader && (byShape || !forgives) {
				t.Errorf("%s = %s: the shape takes it: %t; the reader: %t", k.name, literal, byShape, byReader)
			}
		}
	}
}

func zero[T any]() *T { return new(T) }

func TestShapesAgreeWithTheirReaders(t *testing.T) {
	agree(t, blockKeys, newBlock)
	agree(t, groupKeys, newGroupBlock)
	agree(t, spriteKeys, zero[spriteRule])
	agree(t, gridKeys, zero[spec.Grid])
	agree(t, renameKeys, zero[spec.Rename])
	agree(t, animationKeys, zero[animationRule])
	agree(t, templateKeys, newTemplate)
	agree(t, indexKeys, newIndex)
	agree(t, serveKeys, func() *Serve { return new(defaultServe) })
	agree(t, cacheKeys, func() *Cache { return new(defaultCache) })
}

func TestTheSchemaAndTheFlagsGiveDefaults(t *testing.T) {
	var s shape
	must(t, json.NewDecoder(bytes.NewReader(Schema(formats))).Decode(&s))
	atlas := s.Definitions["atlas"].Properties
	equal(t, atlas["padding"].Default, any(float64(spec.DefaultOptions("").Padding)))
	equal(t, atlas["rotate"].Default, any(false))
	equal(t, atlas["columns"].Default, nil)
	equal(t, s.Definitions["sprite"].Properties["extrude"].Default, nil)
	mentions(t, Keys(), "pixels between sprites (default 2)", "packed, grid, fixed (default packed)", "formats to write (default packrat)")
}
