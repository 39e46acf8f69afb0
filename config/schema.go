package config

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// Schema returns the JSON Schema of a config file, given the declarations of the built-in
// formats. It is for editors: it describes each key alone and in its usual spelling, whereas Load
// also checks keys against each other, and forgives other spellings.
func Schema(formats []spec.Format) []byte {
	manifests := map[string]shape{}
	for _, name := range manifestKeys(formats) {
		manifests[name] = someText
	}
	s := topKeys.shape(&sections{})
	s.Dialect = "http://json-schema.org/draft-07/schema#"
	s.Title = FileName
	s.Description = "The configuration of a packrat project. Paths are relative to the file."
	s.Definitions = map[string]shape{
		"atlas":     blockKeys.shape(newBlock()),
		"sprite":    spriteKeys.shape(&spriteRule{}),
		"grid":      gridKeys.shape(&spec.Grid{}),
		"rename":    renameKeys.shape(&spec.Rename{}),
		"animation": animationKeys.shape(&animationRule{}),
		"template":  templateKeys.shape(newTemplate()),
		"font":      fontKeys.shape(newFont()),
		"files":     groupKeys.shape(newGroupBlock()),
		"index":     indexKeys.shape(newIndex()),
		"serve":     serveKeys.shape(new(defaultServe)),
		"cache":     cacheKeys.shape(new(defaultCache)),
		"format":    oneWord(formatNames(formats)...),
		"filenames": tableOf(manifests),
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(s)
	if err != nil {
		panic(err) // A shape holds only text, finite numbers and other shapes.
	}
	return text.Bytes()
}

// shape describes a table of these keys. Their defaults are found in blank.
func (keys keyTable[T]) shape(blank *T) shape {
	table := tableOf(map[string]shape{})
	for _, k := range keys {
		s := k.takes
		if s.Ref != "" {
			// Draft 7 ignores whatever stands beside a reference.
			s = shape{AllOf: []shape{s}}
		}
		s.Description = strings.ToUpper(k.help[:1]) + k.help[1:] + "."
		s.Default = k.defaultIn(blank)
		table.Properties[k.name] = s
		if k.missing != "" {
			table.Required = append(table.Required, k.name)
		}
	}
	return table
}
