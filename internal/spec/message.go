package spec

// Protocol is the version of the messages below.
const Protocol = 1

// Hello is the daemon's whole state. It opens every stream, is sent again whenever errors clear
// in a way no Update says, and always replaces what a client knew.
type Hello struct {
	Type     string     `json:"type"` // "hello"
	Protocol int        `json:"protocol"`
	Project  string     `json:"project"` // an opaque ID, which survives a restart
	Atlases  []Revision `json:"atlases"`
	Errors   []Failure  `json:"errors"`
	Files    []File     `json:"files,omitempty"`
}

// Verdict says whether a game is of a daemon's project.
type Verdict struct {
	Project string `json:"project"`
	Fit     Fit    `json:"fit"`
	// Neighbours are the other usual ports that are in use.
	Neighbours []int `json:"neighbours"`
	// Samples holds the path of one page of each atlas, relative to the project.
	Samples map[string]string `json:"samples"`
}

// Fit is how well a game's evidence fits a project.
type Fit string

// The fits, best first.
const (
	FitCurrent Fit = "current" // the game is this project's
	FitEarlier Fit = "earlier" // it has loaded outputs of this project, but not just the current ones
	FitUnknown Fit = "unknown" // it has shown nothing
	FitForeign Fit = "foreign" // it is another project's
)

// Revision is one state of one atlas. Its URLs name their content and never change.
type Revision struct {
	Atlas    string `json:"atlas"`
	Revision string `json:"revision"` // follows from the content, so it survives a restart
	Sheet
	Variants []Variant `json:"variants,omitempty"`
	// Published is false while slow encodings keep the outputs on disk behind this revision.
	Published *bool    `json:"published,omitempty"`
	Warnings  Problems `json:"warnings,omitempty"`
}

// Sheet is a native manifest and the pages that stand in for its pages[i].image.
type Sheet struct {
	Manifest string   `json:"manifest"`
	Pages    []string `json:"pages"`
	// Patches turn the pages of Update.Previous into these. Without them a client fetches the
	// pages whose URL changed.
	Patches []Patch `json:"patches,omitempty"`
}

// Variant is another scale of an atlas, or a companion map.
type Variant struct {
	Scale float64 `json:"scale"`
	Map   string  `json:"map,omitempty"`
	Sheet
}

// Patch is a PNG that replaces, alpha included, the rectangle at X, Y of a page.
type Patch struct {
	Page int    `json:"page"`
	X    int    `json:"x"`
	Y    int    `json:"y"`
	URL  string `json:"url"`
}

// Update announces a revision once its files are on disk, unless Published says otherwise. It
// clears the atlas's errors, and is sent with Previous equal to the revision when that is all that happened.
type Update struct {
	Type string `json:"type"` // "atlas"
	Revision
	Previous string   `json:"previous"` // empty for a new atlas
	Added    []string `json:"added"`
	Changed  []string `json:"changed"` // other pixels, size, trim, pivot or nine-slice
	Moved    []string `json:"moved"`   // the same picture at another place
	Removed  []string `json:"removed"`

	Sources   *FileChanges `json:"sources,omitempty"`
	Repointed []Repointed  `json:"repointed,omitempty"`
}

// FileChanges lists source files, relative to the project, by what happened to them.
type FileChanges struct {
	Added   []string `json:"added"`
	Changed []string `json:"changed"`
	Removed []string `json:"removed"`
}

// Repointed says that a frame key now shows another source file, as when frames are renumbered.
type Repointed struct {
	Key string `json:"key"`
	Was string `json:"was"`
	Now string `json:"now"`
}

// Publication says that the outputs of a revision are on disk, in every encoding.
type Publication struct {
	Type     string `json:"type"` // "published"
	Atlas    string `json:"atlas"`
	Revision string `json:"revision"`
}

// Failure says why an atlas stays at its last good revision. Atlas is empty for a mistake in
// the config file, and for a group or an index.
type Failure struct {
	Type    string `json:"type"` // "error"
	Atlas   string `json:"atlas"`
	Group   string `json:"group,omitempty"`
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// File is one output of a group.
type File struct {
	Group    string `json:"group"`
	Path     string `json:"path"`               // below the group's out
	Unhashed string `json:"unhashed,omitempty"` // Path without its hash, if it has one
	URL      string `json:"url,omitempty"`
}

// FileChange says that an output of a group is new, different or gone.
type FileChange struct {
	Type string `json:"type"` // "file"
	File
	Removed bool `json:"removed,omitempty"`
}

// Removal says that an atlas, and its errors, are gone.
type Removal struct {
	Type  string `json:"type"` // "removed"
	Atlas string `json:"atlas"`
}
