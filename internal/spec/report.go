package spec

import "time"

// Values of Report.Status.
const (
	StatusBuilt    = "built"
	StatusFresh    = "fresh"
	StatusRestored = "restored"
	StatusStale    = "stale"
	StatusFailed   = "failed"
)

// Report says what one pass did for one atlas. It is an item of `build --json`.
type Report struct {
	Name          string           `json:"name"`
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
	Millis        float64          `json:"ms"`
	Live          bool             `json:"live,omitempty"`    // the outputs are not the canonical bytes
	Pending       bool             `json:"pending,omitempty"` // games have it, but slow encodings keep it from the disk
	Reasons       []string         `json:"reasons,omitempty"`
	Warnings      Problems         `json:"warnings,omitempty"`
	Notes         Problems         `json:"notes,omitempty"` // advice, which never fails a build
	Errors        Problems         `json:"errors,omitempty"`
}

// Overview is the body of GET /inspect.
type Overview struct {
	Project string   `json:"project"` // the name of the project's folder
	Version string   `json:"version"`
	Atlases []Report `json:"atlases"` // the latest report of each
	Builds  []Build  `json:"builds"`  // newest first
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
}
