package assetpack

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

// MaxBytes is the size of the largest config file that is read.
const MaxBytes = 256 << 10

// maxDepth bounds the length of a setting's path.
const maxDepth = 32

// computed stands for a value that only running the script would give.
const computed = "\x00"

// script holds the settings of a config file by their path, such as "manifest.output". The
// arguments of a pipe lie under its name, wherever it is called.
type script struct {
	values map[string]string
	calls  map[string]bool
	used   map[string]bool
}

var plainScalar = lazy.Regexp(`^(true|false|\d+|\d*\.\d+)$`)

// sections gives one name to the settings that pixiPipes and the single pipes spell differently.
// An empty name is no part of a path.
var sections = map[string]string{
	"pipes": "", "pixiPipes": "", "AssetPack": "", "mipmap": "", "spineAtlasMipmap": "",
	"pixiManifest": "manifest", "spineAtlasManifestMod": "manifest", "texturePackerManifestMod": "manifest",
	"compress": "compression", "texturePackerCompress": "compression", "spineAtlasCompress": "compression",
}

// tokensOf returns the tokens of a script, without its comments. It uses the lexer alone, since
// the parser refuses TypeScript.
func tokensOf(text string) ([]string, error) {
	if strings.HasPrefix(text, "#!") {
		text = "//" + text
	}
	lexer := js.NewLexer(parse.NewInputString(text))
	var tokens []string
	for last := js.SemicolonToken; ; {
		kind, token := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && precedesValue(last) {
			kind, token = lexer.RegExp()
		}
		switch kind {
		case js.ErrorToken:
			if syntax, ok := errors.AsType[*parse.Error](lexer.Err()); ok {
				return nil, fmt.Errorf("line %d is not JavaScript (%s); correct it", syntax.Line, syntax.Message)
			}
			return tokens, nil
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
		default:
			last = kind
			tokens = append(tokens, string(token))
		}
	}
}

// precedesValue reports whether a slash after such a token starts a regular expression.
func precedesValue(kind js.TokenType) bool {
	switch kind {
	case js.CloseParenToken, js.CloseBracketToken, js.IncrToken, js.DecrToken:
		return false
	case js.ReturnToken, js.TemplateStartToken, js.TemplateMiddleToken:
		return true
	}
	return js.IsPunctuator(kind)
}

// readScript finds the properties of object literals, and runs nothing.
func readScript(tokens []string) *script {
	at := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return tokens[i]
	}
	s := &script{values: map[string]string{}, calls: map[string]bool{}, used: map[string]bool{}}
	var open []string // the name of each open bracket
	for i, t := range tokens {
		switch t {
		case "(":
			name := ""
			if js.AsIdentifierName([]byte(at(i - 1))) {
				name = at(i - 1)
				s.calls[name] = true
			}
			open = append(open, name)
		case "{", "[":
			name := ""
			if at(i-1) == ":" {
				name = unquote(at(i - 2))
			}
			open = append(open, name)
		case ")", "}", "]":
			open = open[:max(len(open)-1, 0)]
		case ":":
			isProperty := at(i-2) == "{" || at(i-2) == ","
			if isProperty && len(open) <= maxDepth && at(i+1) != "{" {
				s.values[pathOf(open, unquote(at(i-1)))] = scalar(at(i+1), at(i+2))
			}
		}
	}
	return s
}

func pathOf(open []string, key string) string {
	var parts []string
	for _, name := range open {
		if section, known := sections[name]; known {
			name = section
		}
		if name != "" {
			parts = append(parts, name[:min(len(name), 100)])
		}
	}
	return strings.Join(append(parts, key), ".")
}

// scalar returns the value of a token that is a whole value by itself, or computed.
func scalar(t, next string) string {
	isString := len(t) > 1 && strings.ContainsAny(t[:1], "\"'`") && !strings.Contains(t, "${")
	if (next == "," || next == "}") && (isString || plainScalar().MatchString(t)) {
		return unquote(t)
	}
	return computed
}

func unquote(t string) string { return strings.Trim(t, "\"'`") }

// text returns a literal setting, and marks it as carried over.
func (s *script) text(path, otherwise string) string {
	value, given := s.values[path]
	if !given || value == computed {
		return otherwise
	}
	s.used[path] = true
	return value
}

func (s *script) flag(path string, otherwise bool) bool {
	return s.text(path, strconv.FormatBool(otherwise)) != "false"
}

func (s *script) number(path string, otherwise float64) float64 {
	if !plainScalar().MatchString(s.values[path]) {
		return otherwise
	}
	v, err := strconv.ParseFloat(s.text(path, ""), 64)
	if err != nil || v > 1<<20 {
		return otherwise
	}
	return v
}

// under returns the paths of the settings within an object, in order.
func (s *script) under(object string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.values)), func(path string) bool { return !strings.HasPrefix(path, object) })
}
