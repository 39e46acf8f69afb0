package watch

// maxVisits is how many paths may lead into one folder of one target. Folders that all link to
// each other have too many to follow; past this, a change is reported as the whole target's.
const maxVisits = 32

type scopeKey struct {
	path      string
	recursive bool
}

// scope is all the targets that share a Path and Recursive.
type scope struct {
	scopeKey
	skips []func(string) bool
}

// enters reports whether any of the targets wants the subfolder at path.
func (s *scope) enters(path string) bool {
	if s.recursive {
		for _, skip := range s.skips {
			if skip == nil || !skip(path) {
				return true
			}
		}
	}
	return false
}
