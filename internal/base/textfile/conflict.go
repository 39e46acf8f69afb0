package textfile

import "bytes"

// ConflictLine returns the number of the first line at which git has marked a merge conflict, or 0.
func ConflictLine(text []byte) int {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if bytes.HasPrefix(line, []byte("<<<<<<< ")) {
			return number
		}
	}
	return 0
}
