package spec

// Manifest is the native format, atlas.json.
type Manifest struct {
	Format        string      `json:"format"`                  // always "packrat"
	Version       int         `json:"version"`                 // always 1
	Scale         float64     `json:"scale,omitempty"`         // left out when 1
	Density       float64     `json:"density,omitempty"`       // of the sources, which Scale includes; left out when 1
	Premultiplied bool        `json:"premultiplied,omitempty"` // the pages hold premultiplied alpha
	Filter        string      `json:"filter,omitempty"`        // "nearest" or "linear"; left out when the config does not say
	Wrap          string      `json:"wrap,omitempty"`          // "x", "y" or "xy": the axes on which pages repeat
	Mipmaps       bool        `json:"mipmaps,omitempty"`
	Pages         []Page      `json:"pages"`
	Frames        []Frame     `json:"frames"`
	Animations    []Animation `json:"animations"`
	Fonts         []Font      `json:"fonts,omitempty"`
}

// Page is one image of an atlas.
type Page struct {
	Image  string            `json:"image"` // relative to the manifest
	Width  int               `json:"width"`
	Height int               `json:"height"`
	Maps   map[string]string `json:"maps,omitempty"` // companion suffix to an image with the same layout
	// Images maps each encoding to its file, when the atlas has a list of them. Image is the fallback.
	Images map[string]string `json:"images,omitempty"`
	// MapImages is the same for the suffix of each companion map.
	MapImages map[string]map[string]string `json:"mapImages,omitempty"`
	Sampling  Sampling                     `json:"-"` // only libGDX has one for each page
}

// Frame says where one sprite lies.
type Frame struct {
	Key       string     `json:"key"`
	Name      string     `json:"name"`
	Index     int        `json:"index"`
	Page      int        `json:"page"`
	Frame     Rect       `json:"frame"` // as it lies on the page: sides are swapped when Rotated
	Rotated   bool       `json:"rotated"`
	Source    Size       `json:"source"` // before trimming
	Offset    Point      `json:"offset"` // of the upright, trimmed picture within Source
	Trimmed   bool       `json:"trimmed"`
	Pivot     *Pivot     `json:"pivot,omitempty"`
	NineSlice *NineSlice `json:"nineSlice,omitempty"`
	Padding   *NineSlice `json:"padding,omitempty"` // from each edge of a nine-patch to its content
	Slices    *Slices    `json:"slices,omitempty"`  // a pointer, so that frames can be compared with ==
	Points    *Points    `json:"points,omitempty"`
	Unmarked  Unmarked   `json:"-"` // only libGDX tells a missing guide from one that spans its side
}

// Slices are named rectangles in the untrimmed picture, such as hit boxes.
type Slices map[string]Rect

// Points are named places in the untrimmed picture, such as the hand that holds a sword.
type Points map[string]Position

// Position is a place in pixels from the top left. It may lie between pixels, or outside the picture.
type Position struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Upright returns the size of the trimmed picture before rotation.
func (f *Frame) Upright() Size {
	if f.Rotated {
		return Size{f.Frame.Height, f.Frame.Width}
	}
	return Size{f.Frame.Width, f.Frame.Height}
}

// Animation lists frame keys in the order they play. A static frame has a list of one.
type Animation struct {
	Name      string   `json:"name"`
	Frames    []string `json:"frames"`
	FPS       float64  `json:"fps,omitempty"`
	Loop      *bool    `json:"loop,omitempty"`
	Next      string   `json:"next,omitempty"`
	Durations []int    `json:"durations,omitempty"` // milliseconds, one for each frame; they win over FPS
	// Passes says how Frames was unrolled from a shorter list, for formats that can say so too.
	Passes *Passes `json:"-"`
	// Timelines are those of the files that its frames come from, if Options.NeedsTimelines.
	Timelines []*Timeline `json:"-"`
}

// Passes describes an animation that plays its first frames several times.
type Passes struct {
	Length int  // the frames of one pass
	Repeat int  // the passes after the first; -1 for ever
	Yoyo   bool // every other pass runs backwards, and each end shows once
}

// DefaultFPS is the speed of an animation that has neither fps nor durations.
const DefaultFPS = 12

// Rect is a rectangle measured from the top left.
type Rect struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Size is a width and a height in pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Point is a position in pixels from the top left.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Pivot is a point as fractions of the untrimmed size, from the top left.
type Pivot struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// NineSlice gives the widths of the edges that do not stretch, in pixels of the untrimmed picture.
type NineSlice struct {
	Left   int `json:"left"`
	Top    int `json:"top"`
	Right  int `json:"right"`
	Bottom int `json:"bottom"`
}
