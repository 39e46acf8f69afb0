// Package owners finds who holds a key, among owners that each hold many.
//
// A target of 10,000 files says what it holds on every build, and mostly nobody asks. So the work
// of indexing is put off until somebody does.
package owners

import (
	"iter"
	"slices"
)

// Holding is an owner's value for a key.
type Holding[V any] struct {
	Owner string
	Value V
}

// Index is ready to use as it is. It is not safe for concurrent use, even by Find alone.
type Index[K comparable, V any] struct {
	pending  map[string]iter.Seq2[K, V] // what owners hold now, where the tables below are behind
	keysOf   map[string][]K
	holdings map[K][]Holding[V]
}

// Set replaces all that an owner holds. held must give the same items whenever it is run. Of
// several with one key, the first counts.
func (x *Index[K, V]) Set(owner string, held iter.Seq2[K, V]) {
	if x.pending == nil {
		x.pending = map[string]iter.Seq2[K, V]{}
		x.keysOf = map[string][]K{}
		x.holdings = map[K][]Holding[V]{}
	}
	x.pending[owner] = held
}

// Exchange has an owner hold some keys in place of as many others, with the same values. It reports false,
// and does nothing, if the owner's keys have yet to be indexed or Set would be quicker.
func (x *Index[K, V]) Exchange(owner string, gone, come []K) bool {
	const few = 32
	keys := x.keysOf[owner]
	if x.pending[owner] != nil || len(gone) > few {
		return len(gone) == 0
	}
	places, held := make([]int, len(gone)), make([]Holding[V], len(gone))
	for i, key := range gone {
		if places[i] = slices.Index(keys, key); places[i] < 0 {
			return false
		}
	}
	for i, key := range gone {
		held[i] = x.release(owner, key)
	}
	for i, key := range come {
		keys[places[i]], x.holdings[key] = key, append(x.holdings[key], held[i])
	}
	return true
}

// Find yields the holdings of a key, but for that of one owner, whose items it does not index.
// The index must not be used until the loop has ended.
func (x *Index[K, V]) Find(key K, except string) iter.Seq[Holding[V]] {
	for owner, held := range x.pending {
		if owner != except {
			x.remove(owner)
			x.add(owner, held)
			delete(x.pending, owner)
		}
	}
	return func(yield func(Holding[V]) bool) {
		for _, h := range x.holdings[key] {
			if h.Owner != except && !yield(h) {
				return
			}
		}
	}
}

// Owners returns the owners that Find would yield.
func (x *Index[K, V]) Owners(key K, except string) (owners []string) {
	for h := range x.Find(key, except) {
		owners = append(owners, h.Owner)
	}
	return owners
}

// release takes away one of an owner's holdings, and returns it.
func (x *Index[K, V]) release(owner string, key K) Holding[V] {
	all := x.holdings[key]
	at := slices.IndexFunc(all, func(h Holding[V]) bool { return h.Owner == owner })
	held := all[at]
	if x.holdings[key] = slices.Delete(all, at, at+1); len(all) == 1 {
		delete(x.holdings, key)
	}
	return held
}

func (x *Index[K, V]) remove(owner string) {
	for _, key := range x.keysOf[owner] {
		x.release(owner, key)
	}
	delete(x.keysOf, owner)
}

func (x *Index[K, V]) add(owner string, held iter.Seq2[K, V]) {
	var keys []K
	for key, value := range held {
		others := x.holdings[key]
		if len(others) > 0 && others[len(others)-1].Owner == owner {
			continue
		}
		x.holdings[key] = append(others, Holding[V]{owner, value})
		keys = append(keys, key)
	}
	if keys != nil {
		x.keysOf[owner] = keys
	}
}
