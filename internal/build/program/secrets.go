package program

import (
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// withheld are the variables that no program inherits. The daemon's URL may hold its token.
var withheld = append([]string{"PACKRAT_URL"}, spec.Credentials...)

// secretWords are in the names of other tools' credentials, which a program may need.
var secretWords = []string{"TOKEN", "SECRET", "PASS", "CREDENTIAL", "_KEY", "APIKEY"}

// shortestSecret keeps a value such as 1 or true from being hidden wherever it is printed.
const shortestSecret = 6

// screen returns the part of an environment that a program inherits, and the values that are
// hidden if it prints them. Its output reaches games, the viewer and the log.
func screen(environ []string) (inherited, secrets []string) {
	inherited = make([]string, 0, len(environ)) // to exec, nil would mean all of it
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		name, value = strings.ToUpper(name), strings.TrimSpace(value)
		isOurs := slices.Contains(withheld, name)
		if !isOurs {
			inherited = append(inherited, entry)
		}
		isSecret := isOurs || slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(name, word) })
		if isSecret {
			secrets = append(append(secrets, value), strings.Fields(value)...) // a shell may print it rewrapped
		}
	}
	return inherited, slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortestSecret })
}
