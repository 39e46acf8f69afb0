package spec

import (
	"cmp"
	"encoding/hex"
	"strings"
)

// Output is one file of an output folder.
type Output struct {
	Name string
	Hash Hash
	Size int64
	OutputRole
	Origin
	// Stamp vouches for the file on this machine's disk. It is zero until the file is there.
	Stamp Stamp
}

// SameAs reports whether two outputs have one name and the same bytes.
func (o *Output) SameAs(other *Output) bool { return o.Name == other.Name && o.Hash == other.Hash }

// HashMark is what a group that hashes names puts before an output's extension.
func (o *Output) HashMark() string {
	hash := o.Hash
	if o.Links != nil {
		hash = cmp.Or(o.Links.Mark, hash)
	}
	if hash == (Hash{}) {
		return ".HASH" // for an output that has yet to be made
	}
	return string(hex.AppendEncode(append(make([]byte, 0, 16), '.'), hash[:6]))
}

// Unhashed returns the name of a group's output without its HashMark.
func (o *Output) Unhashed() string {
	mark := o.HashMark()
	if at := strings.LastIndex(o.Name, mark); at >= 0 {
		return o.Name[:at] + o.Name[at+len(mark):]
	}
	return o.Name
}

// OutputRole says what one output file of an atlas is: a page, or a file of a format, template or font.
type OutputRole struct {
	Format   string // empty for a page or a template's file
	Template int    // position in Options.Templates, from 1; 0 for any other file
	Font     string // the name of the font that it describes, if it does
	Scale    float64
	Page     int    // from 1; 0 for a file about the whole atlas
	Map      string // the suffix of a companion map's page
	// Encoding is that of a page. A format's file has one if it names only the pages of that
	// encoding, in place of the fallback.
	Encoding string
	// Ragged says that a loose picture ends in part of a block of its Encoding, at some scale, or that a
	// file names such a picture. Browsers refuse such a texture.
	Ragged bool
}

// IsPage reports whether the output is an image.
func (r OutputRole) IsPage() bool { return r.Format == "" && r.Template == 0 }

// Origin says how an output was made. These are the graph's stored edges.
type Origin struct {
	Step Key // of the work that made it, if that is cached by itself
	Loss Loss
	// Advice is what a group's step had to say, or nil. It goes with the step's first output, and so wherever that is cached.
	Advice *Advice
	// The rest is set for the output of a group.
	Source string // relative to the root
	Asset  string // what the output would be called with no scale, encoding or hash
	Ending string // what follows the stem in its name, less any hash; or a slash and the path that a program gave it
	Gist   *Gist  // of what a program wrote, if that has one
	Links  *Links // set for a document
}

// Advice is messages about a file that builds. It never changes once made.
type Advice struct{ Warnings, Notes Problems }

// Loss is the difference between a page and what its file shows.
type Loss struct {
	SquaredError int64 // summed over the four channels of every pixel; 0 only for an exact copy
	Visible      int64 // the pixels of the page that are not fully transparent
	PixelArt     bool  // the page looks like pixel art; worked out only when something was lost
}
