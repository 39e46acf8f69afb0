package config

// shape describes the values that a key takes. As JSON it is a JSON Schema of draft 7, the
// newest that TOML editors read.
type shape struct {
	Dialect     string `json:"$schema,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Default     any    `json:"default,omitempty"`

	Ref   string  `json:"$ref,omitempty"`
	AllOf []shape `json:"allOf,omitempty"`
	AnyOf []shape `json:"anyOf,omitempty"`
	Type  string  `json:"type,omitempty"`
	Enum  []any   `json:"enum,omitempty"`

	Minimum   *float64 `json:"minimum,omitempty"`
	Maximum   *float64 `json:"maximum,omitempty"`
	MinLength int      `json:"minLength,omitempty"`
	Pattern   string   `json:"pattern,omitempty"`

	Items    *shape `json:"items,omitempty"`
	MinItems int    `json:"minItems,omitempty"`
	MaxItems int    `json:"maxItems,omitempty"`

	Required    []string         `json:"required,omitempty"`
	Properties  map[string]shape `json:"properties,omitempty"`
	OtherKeys   *bool            `json:"additionalProperties,omitempty"`
	Definitions map[string]shape `json:"definitions,omitempty"`

	flag  flagKind
	words []string // the choices, for the help of a flag
}

// flagKind says how a key behaves as a flag of `packrat pack`.
type flagKind uint8

const (
	flagValue  flagKind = iota // the last one given counts
	flagSwitch                 // true when it is given alone
	flagList                   // a repeated flag adds to it
)

// unbounded stands for the greatest length of a list that has none.
const unbounded = 0

var (
	onOrOff     = shape{Type: "boolean", flag: flagSwitch}
	someText    = shape{Type: "string", MinLength: 1}
	textOrEmpty = shape{Type: "string"}
	// textOrIndex is for names of frames, which may be bare numbers.
	textOrIndex = either(someText, shape{Type: "integer"})
	anyGlobs    = oneOrList(someText, 0, unbounded)
	someGlobs   = oneOrList(someText, 1, unbounded)
)

// onOffOr is a switch that also takes one word.
func onOffOr(word string) shape {
	return shape{Enum: []any{true, false, word}, flag: flagSwitch}
}

func wholeNumber(low, high int) shape {
	return shape{Type: "integer", Minimum: new(float64(low)), Maximum: new(float64(high))}
}

func anyNumber(low, high float64) shape {
	return shape{Type: "number", Minimum: &low, Maximum: &high}
}

func textLike(pattern string) shape { return shape{Type: "string", Pattern: pattern} }

// sizeFrom is a number of bytes, or text such as "8 MiB".
func sizeFrom(low int64) shape {
	bytes := shape{Type: "integer", Minimum: new(float64(low))}
	return either(bytes, textLike(`^[0-9.]+ *([kKmMgGtT][iI]?[bB]|[bB])?$`))
}

func oneWord(words ...string) shape {
	s := shape{Type: "string", words: words}
	for _, word := range words {
		s.Enum = append(s.Enum, word)
	}
	return s
}

func either(shapes ...shape) shape { return shape{AnyOf: shapes} }

func listOf(item shape, least, most int) shape {
	return shape{Type: "array", Items: &item, MinItems: least, MaxItems: most}
}

// oneOrList is a list for which a lone item may stand.
func oneOrList(item shape, least, most int) shape {
	s := either(listOf(item, least, most), item)
	s.flag = flagList
	s.words = item.words
	return s
}

// tableOf is a table that has no keys but those given.
func tableOf(properties map[string]shape) shape {
	return shape{Type: "object", Properties: properties, OtherKeys: new(false)}
}

// defined refers to one of the definitions in Schema.
func defined(name string) shape { return shape{Ref: "#/definitions/" + name} }

// tablesOf is any number of [[tables]] of a defined kind. The parser also takes a lone [table],
// but given that choice an editor would blame the whole list for a mistake in one key.
func tablesOf(name string) shape { return listOf(defined(name), 0, unbounded) }
