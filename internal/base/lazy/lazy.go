// Package lazy puts off work that most runs never need, so that every command starts sooner.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns an expression that is compiled when it is first asked for.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
