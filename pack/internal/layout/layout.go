// Package layout decides where rectangles lie on pages.
//
// Every result depends on the input alone: arithmetic is integer, ties break by item index and
// search effort is counted in steps.
//
// Pack places large sets by a best-fit skyline, and small ones also by MaxRects. It tries several orders
// and page shapes, shrinks each page, and deals pairs of pages out again. Each page chooses among a bounded
// sample of the items left, so the time grows about linearly. Items of one size go side by side where they can.
package layout

import (
	"errors"
	"fmt"

	"github.com/packrat-build/packrat/internal/spec"
)

// Item is a rectangle to place.
type Item struct {
	W, H   int  // upright and at least 1; extrusion is included and padding is not
	Rotate bool // may be turned
	Group  int  // items of one group should share a page; 0 is no group
	Class  int  // items of two classes never share a page, except in a grid
}

// Rules constrain the pages.
type Rules struct {
	MaxW, MaxH int // no page is larger, whatever the size rules ask
	Padding    int // between items only
	Border     int // from items to the page edge

	PowerOfTwo, Square bool
	MultipleOf         int

	Columns int // cells in a row, for Grid; 0 leaves the number to it

	// Align is what every place is a multiple of, or 0. Padding, Border and all sizes must be multiples too.
	Align int
	// Fixed keeps Adjust from moving an item, and from changing the width or the number of a page.
	Fixed bool
	// KeepHeights keeps Adjust from taking spare rows off a page.
	KeepHeights bool

	Multipack    bool // more than one page is allowed
	StrictGroups bool // a group that cannot share a page is an error; otherwise it is split
}

// Place is the top left corner of an item as it lies on its page.
type Place struct {
	Page, X, Y int
	Rotated    bool
}

// Layout is a set of pages and one place per item.
type Layout struct {
	Pages  []spec.Size
	Places []Place
}

// Area returns that of all the pages.
func (l Layout) Area() (sum int64) {
	for _, size := range l.Pages {
		sum += area(size.Width, size.Height)
	}
	return sum
}

// HintKind says how much an item's earlier place counts.
type HintKind uint8

// The kinds of hint. Where two items want the same pixels, the later kind has them.
const (
	None      HintKind = iota // it has no earlier place
	Inherited                 // an item of its size has left the place
	Resized                   // the place is its own, but it had another size
	Same                      // the place is its own
)

// Hint is what Adjust knows of an item's earlier place.
type Hint struct {
	Place
	Kind  HintKind
	Users int // how many frames show the item
}

// ErrNoRoom says that the items cannot be added to a layout, although they may fit a new one.
var ErrNoRoom = errors.New("an item fits no page")

// StuckError reports the items that cannot stay in their places under Rules.Fixed.
type StuckError struct{ Items []int }

func (e *StuckError) Error() string { return fmt.Sprintf("the items %v would have to move", e.Items) }

// TooLargeError reports the first item that fits no page, turned or not.
type TooLargeError struct {
	Item int
	Room spec.Size // the largest page, less its border
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("item %d is larger than the %dx%d pixels a page has room for", e.Item, e.Room.Width, e.Room.Height)
}

// ColumnsError reports that a row of Rules.Columns cells is wider than the largest page.
type ColumnsError struct{ Need, Have int } // in pixels

func (e *ColumnsError) Error() string {
	return fmt.Sprintf("a row needs %d pixels, and a page has %d", e.Need, e.Have)
}

// GroupError reports a group that must share a page and cannot.
type GroupError struct{ Group int }

func (e *GroupError) Error() string {
	return fmt.Sprintf("group %d does not fit on one page", e.Group)
}

// OverflowError reports that one page is allowed and more are needed.
type OverflowError struct{ Pages int }

func (e *OverflowError) Error() string {
	return fmt.Sprintf("the items need %d pages, and only one is allowed", e.Pages)
}
