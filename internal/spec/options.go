package spec

import "slices"

// Values of the options that take one word from a list.
const (
	LayoutPacked = "packed"
	LayoutGrid   = "grid"
	LayoutFixed  = "fixed"

	AlphaClear       = "clear"
	AlphaKeep        = "keep"
	AlphaBleed       = "bleed"
	AlphaPremultiply = "premultiply"

	FilterSmooth  = "smooth"  // of ScaleFilter
	FilterLinear  = "linear"  // of Filter
	FilterNearest = "nearest" // of both

	AnimationsNumbered = "numbered"
	AnimationsFolders  = "folders"
	AnimationsNone     = "none"

	KeysIndexed  = "indexed"
	KeysPath     = "path"
	KeysFilename = "filename"
	KeysRegion   = "region" // as KeysPath, and a PNG stays beside the nine-patch of its name
)

// TwinMark ends the key of a picture that, under KeysRegion, has the name of a nine-patch.
const TwinMark = ".png"

// Options is every atlas setting that can change the output's bytes, checked and with defaults
// filled in. It is part of cache keys, so it holds no absolute path and no line number that
// JSON encoding would see.
type Options struct {
	Name        string
	Basename    string            // {atlas} already replaced
	Formats     []string          // names of built-in formats
	Filenames   map[string]string // Format.Files key to the file name that replaces the usual one
	Templates   []Template
	Fonts       []FontOptions
	HashedNames Hashing
	// DefoldFolder is the output folder's path in a Defold project, in which {atlas} stands for
	// the atlas's name. Without it the format "defold" writes no animations.
	DefoldFolder string
	// NoAnchors keeps json-hash and json-array from giving each pivot as "anchor" too, which PixiJS follows.
	NoAnchors bool

	// DataFolder goes before the name of each manifest, and PageFolder before that of each page. Each
	// is empty or ends in a slash. Both are empty unless the pages have a folder of their own.
	DataFolder, PageFolder string
	PagesPath              string // what manifests put before a page's file name
	// ScaleSuffixes has one for each of Scales, and PageSuffixes one for each page, of which the last
	// serves all later ones. Where they are nil, files have the usual marks.
	ScaleSuffixes, PageSuffixes []string

	MaxWidth, MaxHeight int
	Multipack           bool
	Padding, Border     int
	PowerOfTwo, Square  bool
	MultipleOf          int // 1 when off
	Layout              string
	Columns             int // cells in a row of the grid layout; 0 leaves it to the packer
	Align               int // sprites start at multiples of this; 0 when off

	Rotation      Rotation // the direction all formats agree on; NoRotation when they cannot
	WholeRuns     bool     // some format needs an animation on one page with its `next`
	TrimThreshold int
	TrimMargin    int // transparent pixels that trimming leaves on each side
	Dedupe        bool
	Alpha         string

	Encodings   []string // of pages, most wanted first; the last is the fallback
	Container   string   // of block encodings; empty means ContainerKTX
	Compression string
	Quality     int  // of lossy pages, 1 to 100
	QualitySet  bool // Quality was asked for, and is not merely the default
	Dither      bool

	Mipmaps bool
	Filter  string // FilterNearest or FilterLinear; empty leaves it to each format
	// LibGDXFilter, if set, is the pair of filters that libGDX's formats give in place of those for Filter and Mipmaps.
	LibGDXFilter string
	Wrap         string // "x", "y" or "xy"; empty when pages do not repeat

	Scales      []float64 // distinct; the first is the main variant, and is 1 when 1 is listed
	ScaleFilter string
	Maps        []string // suffixes of companion maps

	Animations     string
	Keys           string
	AnimationRules []AnimationRule
	SourceOptions
}

// DefaultOptions returns the options of an atlas whose config sets nothing.
func DefaultOptions(name string) Options {
	return Options{
		Name: name, Basename: "atlas", Formats: []string{"packrat"},
		MaxWidth: 2048, MaxHeight: 2048, Multipack: true, Padding: 2, MultipleOf: 1, Layout: LayoutPacked,
		Rotation: Clockwise, Dedupe: true, Alpha: AlphaBleed,
		Encodings: []string{ImagePNG}, Compression: CompressionFast, Quality: 90,
		Scales: []float64{1}, ScaleFilter: FilterSmooth,
		Animations: AnimationsNumbered, Keys: KeysIndexed,
	}
}

// Hashing says which outputs have a hash of their content in their names.
type Hashing uint8

// The choices. Each covers more than the one before.
const (
	HashNone Hashing = iota
	HashPages
	HashAll // the files of formats and templates too, but for source code
)

// Template is a user's own output format, written in Go's text/template.
type Template struct {
	Source  string // the template file, relative to the project, with forward slashes
	File    string // the output's name; {atlas} already replaced
	PerPage bool   // run once for each page, numbering the files like the pages
}

// TrimMode says what becomes of a sprite's transparent edges.
type TrimMode uint8

// The modes.
const (
	TrimNone  TrimMode = iota
	TrimEdges          // they are cut off, and the sprite keeps its size
	TrimCrop           // they are cut off, and the untrimmed size is forgotten
)

// SpriteOptions is what the atlas and its sprite rules say about one source file.
type SpriteOptions struct {
	Trim   TrimMode
	Rotate bool
	// These say that a sprite rule chose the setting, and not the atlas. Only then does a nine-slice follow it.
	TrimByRule, RotateByRule bool

	Extrude   int
	Ring      bool // `extrude` is not set: edges that are the source's own are repeated into the padding
	Pivot     *Pivot
	NineSlice *NineSlice
	Grid      *Grid
	Layers    []string // Aseprite layers to draw, as globs on "group/layer"; none means the visible ones
	Split     string   // SplitLayers, SplitSlices or empty
	Scale     float64  // by which it is resized, besides the atlas's scales; 0 is 1
	Density   float64  // overrules what the file states; 0 when not set
	Turn      int      // degrees clockwise: 0, 90, 180 or 270
	Sampling  Sampling
	Numbered  bool // its frames are numbered even if there is only one
}

// Sampling is a sprite's own filter and wrap, for which it needs pages of its own. It is 0 for those of the atlas.
type Sampling uint8

var (
	samplingFilters = []string{"", FilterNearest, FilterLinear}
	samplingWraps   = []string{"", "none", "x", "y", "xy"}
)

// NewSampling takes "" for a value that is the atlas's.
func NewSampling(filter, wrap string) Sampling {
	return Sampling(slices.Index(samplingFilters, filter)*len(samplingWraps) + slices.Index(samplingWraps, wrap))
}

// Values undoes NewSampling.
func (s Sampling) Values() (filter, wrap string) {
	return samplingFilters[int(s)/len(samplingWraps)%len(samplingFilters)], samplingWraps[int(s)%len(samplingWraps)]
}

// Grid cuts a sheet into equal cells. Zero means "not given". Each axis needs its cell size or
// its count; the other follows from the image.
type Grid struct {
	FrameWidth  int `json:"frameWidth,omitempty"`
	FrameHeight int `json:"frameHeight,omitempty"`
	Columns     int `json:"columns,omitempty"`
	Rows        int `json:"rows,omitempty"`
	Margin      int `json:"margin"`
	Spacing     int `json:"spacing"`
	Count       int `json:"count,omitempty"`
}

// AnimationRule sets the timing of the animations whose name Match (a glob) fits, or, with
// Name and Frames, defines one. Later rules win.
type AnimationRule struct {
	Match  string
	Name   string
	Frames []string // frame keys, or numbers and ranges such as "4-7" of the frames inside a file
	Source string   // the name or path of the file that those numbers count in; may be empty
	FPS    float64  // 0 when not given
	Loop   *bool
	Next   string
	Line   int `json:"-"` // in the config file
}
