package pack

import "github.com/packrat-build/packrat/internal/spec"

// These aliases let other modules name every type that this package's API mentions.
type (
	// Hash names bytes: it is their SHA-256.
	Hash = spec.Hash
	// Problem is an error, a warning or a note about one file.
	Problem = spec.Problem
	// Problems is everything wrong with one thing. It is the type of errors about input.
	Problems = spec.Problems
	// Options is every atlas setting that can change the outputs.
	Options = spec.Options
	// SourceOptions is the part of Options that chooses and names sources.
	SourceOptions = spec.SourceOptions
	// Rename replaces a part of a name.
	Rename = spec.Rename
	// Renames are rename rules in the order in which they apply.
	Renames = spec.Renames
	// PageOptions is the part of Options that shapes pages.
	PageOptions = spec.PageOptions
	// EngineOptions is the part of Options that only manifests express.
	EngineOptions = spec.EngineOptions
	// SpriteOptions is what the settings say about one source file.
	SpriteOptions = spec.SpriteOptions
	// Switch is a sprite setting together with who chose it.
	Switch = spec.Switch
	// Rotation is the way a rotated sprite is turned on its page.
	Rotation = spec.Rotation
	// Template is a user's own output format.
	Template = spec.Template
	// AnimationRule times or defines animations.
	AnimationRule = spec.AnimationRule
	// Grid cuts a source into equal cells.
	Grid = spec.Grid
	// Format declares what an output format can express.
	Format = spec.Format
	// Encoding declares one kind of page.
	Encoding = spec.Encoding
	// EncodingReport gives the bytes and fidelity of an atlas in one encoding.
	EncodingReport = spec.EncodingReport
	// OutputRole says what one output file is.
	OutputRole = spec.OutputRole
	// Manifest is the native format, which View.Manifest holds as JSON.
	Manifest = spec.Manifest
	// Page is one image in a Manifest.
	Page = spec.Page
	// Animation lists frame keys in the order they play.
	Animation = spec.Animation
	// Frame says where one sprite lies.
	Frame = spec.Frame
	// Rect is a rectangle measured from the top left.
	Rect = spec.Rect
	// Size is a width and a height in pixels.
	Size = spec.Size
	// Point is a position in pixels from the top left.
	Point = spec.Point
	// Pivot is a point as fractions of the untrimmed size.
	Pivot = spec.Pivot
	// NineSlice gives the widths of the edges that do not stretch.
	NineSlice = spec.NineSlice
	// Unmarked says along which sides a nine-patch has no guide.
	Unmarked = spec.Unmarked
	// Points are named places in the untrimmed picture.
	Points = spec.Points
	// Position is one of Points.
	Position = spec.Position
	// Passes describes an animation that plays its first frames several times.
	Passes = spec.Passes
	// Slices are named rectangles in the untrimmed picture.
	Slices = spec.Slices
)

// The states of a Switch.
const (
	Off       = spec.Off
	OnDefault = spec.OnDefault // on for the atlas as a whole
	On        = spec.On        // asked for by a sprite rule
)

// The values of a Rotation.
const (
	NoRotation       = spec.NoRotation
	Clockwise        = spec.Clockwise
	CounterClockwise = spec.CounterClockwise
)

// DefaultOptions returns the options of an atlas whose config sets nothing.
func DefaultOptions(name string) Options { return spec.DefaultOptions(name) }

// DefaultSpriteOptions returns the options of a file in such an atlas.
func DefaultSpriteOptions() SpriteOptions { return SpriteOptions{Trim: OnDefault} }
