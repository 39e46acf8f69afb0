package spec

// Answer is what /follow tells a game: all that it must apply to get from its cursor to this one.
type Answer struct {
	Protocol int           `json:"protocol"`
	Cursor   string        `json:"cursor"`
	Atlases  []AtlasChange `json:"atlases"`
	Files    []FileNews    `json:"files"`
	Problems []Trouble     `json:"problems"` // all that stand
	// Complete names the groups of which Files lists every file.
	Complete []string `json:"complete,omitempty"`
}

// AtlasChange brings one scale of an atlas up to date.
type AtlasChange struct {
	Atlas    string             `json:"atlas"`
	Want     string             `json:"want"`
	Manifest string             `json:"manifest,omitempty"` // empty if it is as it was
	Native   string             `json:"native,omitempty"`   // likewise; only for libGDX, whose own manifest has no fonts
	Images   []Image            `json:"images"`
	Maps     map[string][]Image `json:"maps,omitempty"` // by suffix
}

// Image is a PNG that is a whole page, or replaces the rectangle at X, Y of one.
type Image struct {
	Patch
	Whole bool `json:"whole"`
}

// FileNews says that an output of a group is new, different or gone.
type FileNews struct {
	Group   string `json:"group"`
	Path    string `json:"path"` // below the group's out, without any hash
	URL     string `json:"url,omitempty"`
	Removed bool   `json:"removed,omitempty"`
}

// Trouble is a build error, or the reason why a game cannot have what it wants.
type Trouble struct {
	Atlas   string `json:"atlas,omitempty"`
	Group   string `json:"group,omitempty"`
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}
