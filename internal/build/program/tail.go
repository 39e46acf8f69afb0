package program

import (
	"bytes"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
)

// How much of the end of a program's output an error shows.
const (
	keptBytes = 1500
	keptLines = 8
)

// tail keeps the end of what is written to it, and shows no secret.
type tail struct {
	secrets []string
	room    int // more than is shown, so that a secret which is cut off is still recognised
	text    []byte
}

func newTail(secrets []string) *tail {
	t := &tail{secrets: secrets, room: 2 * keptBytes}
	for _, secret := range secrets {
		t.room = max(t.room, keptBytes+len(secret))
	}
	return t
}

func (t *tail) Write(data []byte) (int, error) {
	t.text = append(t.text, data[max(0, len(data)-t.room):]...)
	t.text = t.text[max(0, len(t.text)-t.room):]
	return len(data), nil
}

var (
	blanks    = lazy.Regexp("\x00+")
	userInURL = lazy.Regexp(`://([^/@\s]*:[^/\s]*)@`)
)

// String returns the last lines as the end of a sentence, or nothing.
func (t *tail) String() string {
	shown := bytes.Clone(t.text)
	for _, secret := range t.secrets {
		for at := range t.text {
			if bytes.HasPrefix(t.text[at:], []byte(secret)) {
				clear(shown[at : at+len(secret)])
			}
		}
	}
	for _, found := range userInURL().FindAllSubmatchIndex(t.text, -1) {
		clear(shown[found[2]:found[3]])
	}
	text := strings.ToValidUTF8(string(shown[max(0, len(shown)-keptBytes):]), "?")
	lines := strings.FieldsFunc(blanks().ReplaceAllString(text, "***"), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) == 0 {
		return ""
	}
	return "; its output ends: " + strings.Join(lines[max(0, len(lines)-keptLines):], " | ")
}
