package spec

// Listing is the outputs of every target as they are on disk. Times are milliseconds since 1970.
type Listing struct {
	Project string         `json:"project"`
	Now     int64          `json:"now"`
	Targets []ListedTarget `json:"targets"`
}

// ListedTarget is one atlas, group or index of a Listing.
type ListedTarget struct {
	Kind    string         `json:"kind,omitempty"` // as in a Report
	Name    string         `json:"name"`
	Outputs []ListedOutput `json:"outputs"`
	// Revision is an atlas's newest. Outputs are of an earlier one while it is not published.
	Revision *Revision `json:"revision,omitempty"`
	// CounterClockwise says that rotated frames lie that way on the outputs' pages, unlike the revision's.
	CounterClockwise bool `json:"counterClockwise,omitempty"`
}

// ListedOutput is one file of a ListedTarget. The fields after Written are those of its OutputRole.
type ListedOutput struct {
	Path    string `json:"path"` // relative to the project or, outside it, to the parent of the output folder
	Hash    string `json:"hash"`
	Written int64  `json:"written"`

	IsPage   bool    `json:"isPage,omitempty"`
	Format   string  `json:"format,omitempty"`
	Scale    float64 `json:"scale,omitempty"`
	Page     int     `json:"page,omitempty"`
	Map      string  `json:"map,omitempty"`
	Encoding string  `json:"encoding,omitempty"`
}
