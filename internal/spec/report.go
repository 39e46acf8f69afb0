package spec

import (
	"slices"
	"time"
)

// Values of Report.Status.
const (
	StatusBuilt    = "built"
	StatusFresh    = "fresh"
	StatusRestored = "restored"
	StatusStale    = "stale"
	StatusFailed   = "failed"
)

// Values of Report.Kind.
const (
	KindAtlas = "" // so JSON leaves it out
	KindFiles = "files"
	KindIndex = "index"
)

// KindWord returns what messages call a kind of target.
func KindWord(kind string) string {
	return map[string]string{KindAtlas: "atlas", KindFiles: "group", KindIndex: "index"}[kind]
}

// Report says what one build did for one target. It is an item of `build --json`.
type Report struct {
	Name          string           `json:"name"`
	Kind          string           `json:"kind,omitempty"`
	Status        string           `json:"status"`
	Decoded       int              `json:"decoded"` // source files
	PagesEncoded  int              `json:"pagesEncoded"`
	Frames        int              `json:"frames"`
	Pages         int              `json:"pages"`                   // of the main variant
	Area          int64            `json:"area"`                    // of those pages, in pixels
	Fill          float64          `json:"fill"`                    // the part of Area that sprites cover, 0 to 1
	Bytes         int64            `json:"bytes"`                   // of all output files
	BlocksEncoded int              `json:"blocksEncoded,omitempty"` // of GPU textures
	Encodings     []EncodingReport `json:"encodings,omitempty"`
	Files         int              `json:"files,omitempty"` // the outputs of a group
	Ran           int              `json:"ran"`             // programs that a group started
	Millis        float64          `json:"ms"`
	Repacked      string           `json:"repacked,omitempty"` // why the places in the lock were given up
	Pending       bool             `json:"pending,omitempty"`  // games have it, but slow encodings keep it from the disk
	Reasons       []string         `json:"reasons,omitempty"`
	Warnings      Problems         `json:"warnings,omitempty"`
	Notes         Problems         `json:"notes,omitempty"` // advice, which never fails a build
	Errors        Problems         `json:"errors,omitempty"`
}

// Reports holds one report for each target, by its kind.
type Reports struct {
	Atlases []Report `json:"atlases"`
	Files   []Report `json:"files,omitempty"`
	Indexes []Report `json:"indexes,omitempty"`
}

// Add puts a report in the list for its kind.
func (rs *Reports) Add(r Report) {
	switch r.Kind {
	case KindFiles:
		rs.Files = append(rs.Files, r)
	case KindIndex:
		rs.Indexes = append(rs.Indexes, r)
	default:
		rs.Atlases = append(rs.Atlases, r)
	}
}

// All returns the reports of every kind.
func (rs *Reports) All() []Report { return slices.Concat(rs.Atlases, rs.Files, rs.Indexes) }

// Overview is the body of GET /inspect.
type Overview struct {
	Project string  `json:"project"` // the name of the project's folder
	Version string  `json:"version"`
	Reports         // the latest of each target
	Builds  []Build `json:"builds"` // newest first
}

// Build is a report with the moment it was made.
type Build struct {
	Time time.Time `json:"time"`
	Report
}

// Origins is the body of GET /inspect/NAME.
type Origins struct {
	Revision string            `json:"revision"`
	Sources  map[string]string `json:"sources"` // frame key to source file, relative to the project
	Root     string            `json:"root"`    // likewise
	Outputs  []string          `json:"outputs"` // the files at /atlas/NAME/, sorted
}

// FailuresOf returns a report's errors as games are told of them.
func FailuresOf(r Report) (list []Failure) {
	for _, p := range r.Errors {
		f := Failure{Type: "error", File: p.File, Line: p.Line, Message: p.Message}
		switch r.Kind {
		case KindFiles:
			f.Group = r.Name
		case KindAtlas:
			f.Atlas = r.Name
		}
		list = append(list, f)
	}
	return list
}
