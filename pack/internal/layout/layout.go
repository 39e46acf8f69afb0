// Package layout decides where rectangles lie on pages.
//
// Every result depends on the input alone: arithmetic is integer, ties break by item index and
// search effort is counted in steps.
package layout

import (
	"fmt"

	"github.com/packrat-build/packrat/internal/spec"
)

// Item is a rectangle to place.
type Item struct {
	W, H   int  // upright and at least 1; extrusion is included and padding is not
	Rotate bool // may be turned
	Group  int  // items of one group should share a page; 0 is no group
}

// Rules constrain the pages.
type Rules struct {
	MaxW, MaxH int // no page is larger, whatever the size rules ask
	Padding    int // between items only
	Border     int // from items to the page edge

	PowerOfTwo, Square bool
	MultipleOf         int

	Columns int // cells in a row, for Grid; 0 leaves the number to it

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

// HintKind says how much an item's earlier place counts.
type HintKind uint8

// The kinds of hint.
const (
	None  HintKind = iota // new: it has no earlier place
	Fixed                 // unchanged: it stays exactly where it is
	Near                  // changed: its earlier place is tried first
)

// Hint is what Adjust knows of an item's earlier place.
type Hint struct {
	Place
	Kind HintKind
}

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
