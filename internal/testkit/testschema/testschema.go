// Package testschema checks configs against packrat's JSON Schema as an editor would, with a TOML
// parser and a validator that share no rules with packrat.
package testschema

import (
	"bytes"
	"encoding/json"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/pack"
)

var compiled = sync.OnceValues(func() (*jsonschema.Schema, error) {
	const name = "packrat-config.schema.json"
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(config.Schema(pack.Formats())))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	err = compiler.AddResource(name, document)
	if err != nil {
		return nil, err
	}
	return compiler.Compile(name)
})

// Validate returns a *jsonschema.ValidationError if the schema refuses the text of a config.
func Validate(text string) error {
	schema, err := compiled()
	if err != nil {
		return err
	}
	var tables map[string]any
	err = toml.Unmarshal([]byte(text), &tables)
	if err != nil {
		return err
	}
	asJSON, err := json.Marshal(tables)
	if err != nil {
		return err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
	if err != nil {
		return err
	}
	return schema.Validate(document)
}
