package daemon

import (
	"net"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

// These bound the work that one request can cause.
const (
	mostFolders = 8
	mostHeld    = 1024
)

// evidence is what a game says of itself, so that a daemon can tell whether it is its project's.
type evidence struct {
	project string   // the ID of the project that it has followed so far, if any
	guessed bool     // nobody gave it this address
	wants   []string // the names of the atlases and groups that it follows
	held    []heldFile
	folders []string // real paths, the most telling first
}

// heldFile is an output that a game has loaded.
type heldFile struct {
	target string // the name of its atlas or group, if the game knows that
	mark   mark
	hash   spec.Hash // zero if the game gave only its start
}

func evidenceOf(r *http.Request) evidence {
	query := r.URL.Query()
	e := evidence{project: query.Get("project"), guessed: query.Has("guessed")}
	for _, text := range query["want"] {
		e.wants = append(e.wants, text, parseWant(text, false).name)
	}
	if e.project == "" && (e.guessed || query.Has("has") || query.Has("in")) {
		e.project = string(parseCursor(query.Get("since"))[projectPart])
	}
	for _, value := range query["has"] {
		digits, target, _ := strings.Cut(value, ":")
		if m, ok := parseMark(digits); ok && len(e.held) < mostHeld {
			hash, _ := spec.ParseHash(digits)
			e.held = append(e.held, heldFile{target, m, hash})
		}
	}
	if !isLocalProgram(r) {
		return e
	}
	for _, folder := range query["in"] {
		if filepath.IsAbs(folder) && len(e.folders) < mostFolders {
			e.folders = append(e.folders, disk.Real(filepath.Clean(folder)))
		}
	}
	return e
}

// isLocalProgram keeps web pages and other computers from having the daemon look at a path.
func isLocalProgram(r *http.Request) bool {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return isLoopback(host) && r.Header.Get("Origin") == "" && r.Header.Get("Sec-Fetch-Site") == ""
}
