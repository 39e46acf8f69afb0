// Package paged has a list that is cheap to edit although it never changes. An edited copy shares
// all other pages with the original, and comparing the two passes over what they share. So a save
// among 60,000 sprites copies and compares about as much as one among a hundred.
package paged

import (
	"iter"
	"slices"
	"sort"
)

// PageSize is how many items each page but the last holds.
const PageSize = 128

// List is a sequence of items that must not be changed. The zero value is empty.
type List[T any] struct {
	whole  []T   // the items, until one is edited
	pages  [][]T // the items from then on
	length int
}

// Of returns a list that takes items over.
func Of[T any](items []T) List[T] { return List[T]{whole: items, length: len(items)} }

// Len returns the number of items.
func (l List[T]) Len() int { return l.length }

// At returns the item at position i.
func (l List[T]) At(i int) *T {
	if l.pages == nil {
		return &l.whole[i]
	}
	return &l.pages[i/PageSize][i%PageSize]
}

// PageCount returns the number of pages.
func (l List[T]) PageCount() int { return (l.length + PageSize - 1) / PageSize }

// Page returns the items of page n.
func (l List[T]) Page(n int) []T {
	if l.pages == nil {
		return l.whole[n*PageSize : min((n+1)*PageSize, l.length)]
	}
	return l.pages[n]
}

// All yields each item with its position.
func (l List[T]) All() iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		for i := range l.length {
			if !yield(i, l.At(i)) {
				return
			}
		}
	}
}

// Slice returns the items, to be read only. It copies them if the list has been edited.
func (l List[T]) Slice() []T {
	if l.pages == nil {
		return l.whole
	}
	return slices.Concat(l.pages...)
}

// Search returns the position of the first item of a sorted list that does not come before what is
// sought, and whether it is that.
func (l List[T]) Search(compare func(*T) int) (int, bool) {
	return sort.Find(l.length, func(i int) int { return -compare(l.At(i)) })
}

// Edit returns a list in which edit has changed the item at each of some positions. It is told
// the index in positions.
func (l List[T]) Edit(positions []int, edit func(n int, item *T)) List[T] {
	if len(positions) == 0 {
		return l
	}
	edited := List[T]{pages: make([][]T, l.PageCount()), length: l.length}
	for n := range edited.pages {
		edited.pages[n] = l.Page(n)
	}
	for n, i := range positions {
		if page := i / PageSize; edited.Shares(l, page) {
			edited.pages[page] = slices.Clone(l.Page(page))
		}
		edit(n, edited.At(i))
	}
	return edited
}

// Shares reports whether page n of l is also that of other, and so is sure to hold the same items.
func (l List[T]) Shares(other List[T], n int) bool {
	if n >= other.PageCount() {
		return false
	}
	ours, theirs := l.Page(n), other.Page(n)
	return len(ours) == len(theirs) && &ours[0] == &theirs[0]
}

// Unshared yields the only positions of l whose items can differ from those of other.
func (l List[T]) Unshared(other List[T]) iter.Seq[int] {
	return func(yield func(int) bool) {
		for n := range l.PageCount() {
			if l.Shares(other, n) {
				continue
			}
			for i := range l.Page(n) {
				if !yield(n*PageSize + i) {
					return
				}
			}
		}
	}
}

// Without returns the items of l, to be read only, less the pages that it shares with other.
func (l List[T]) Without(other List[T]) []T {
	var rest [][]T
	for n := range l.PageCount() {
		if !l.Shares(other, n) {
			rest = append(rest, l.Page(n))
		}
	}
	if len(rest) == l.PageCount() {
		return l.Slice()
	}
	return slices.Concat(rest...)
}
