package config

import "slices"

// key is all that is known of one key in a table that is read into a T. The parser, the JSON
// Schema and the flags of `packrat pack` are all made from these.
type key[T any] struct {
	name  string
	help  string // a phrase, with no capital and no full stop
	takes shape
	read  func(*decoder, *value, *T)

	// initial finds the default in a T that nothing has been read into. It is nil, or returns
	// nil, if no single value is the default.
	initial  func(*T) any
	missing  string // the mistake of a table that lacks the key; empty if it may be left out
	fileOnly bool   // it is no flag of `packrat pack`
}

func newKey[T any](name, help string, takes shape, read func(*decoder, *value, *T)) key[T] {
	return key[T]{name: name, help: help, takes: takes, read: read}
}

func (k key[T]) withDefault(initial func(*T) any) key[T] {
	k.initial = initial
	return k
}

func (k key[T]) required(mistake string) key[T] {
	k.missing = mistake
	return k
}

func (k key[T]) withoutFlag() key[T] {
	k.fileOnly = true
	return k
}

func (k key[T]) withHelp(help string) key[T] {
	k.help = help
	return k
}

func (k key[T]) defaultIn(blank *T) any {
	if k.initial == nil {
		return nil
	}
	return k.initial(blank)
}

func boolKey[T any](name, help string, field func(*T) *bool) key[T] {
	read := func(d *decoder, v *value, t *T) { d.boolean(v, field(t)) }
	return newKey(name, help, onOrOff, read).withDefault(func(t *T) any { return *field(t) })
}

// intKey has no default if its field starts below low, which is how a field says "not set".
func intKey[T any](name, help string, low, high int, field func(*T) *int) key[T] {
	read := func(d *decoder, v *value, t *T) { d.integer(v, field(t), low, high) }
	return newKey(name, help, wholeNumber(low, high), read).withDefault(func(t *T) any {
		if *field(t) < low {
			return nil
		}
		return *field(t)
	})
}

func numberKey[T any](name, help string, low, high float64, set func(*T, float64)) key[T] {
	return newKey(name, help, anyNumber(low, high), func(d *decoder, v *value, t *T) {
		var n float64
		if d.number(v, &n, low, high) {
			set(t, n)
		}
	})
}

func sizeKey[T any](name, help string, low int64, field func(*T) *int64) key[T] {
	read := func(d *decoder, v *value, t *T) { d.byteSize(v, field(t), low) }
	return newKey(name, help, sizeFrom(low), read).withDefault(func(t *T) any { return *field(t) })
}

// wordKey describes a key that takes one of words, of which the first is the default.
func wordKey[T any](name, help string, field func(*T) *string, words ...string) key[T] {
	read := func(d *decoder, v *value, t *T) { d.choice(v, field(t), words...) }
	return newKey(name, help, oneWord(words...), read).withDefault(func(*T) any { return words[0] })
}

// tablesKey describes a key that holds [[tables]] of the kind that Schema defines under its name.
func tablesKey[T any](name, help string, read func(*decoder, *value, *T)) key[T] {
	return newKey(name, help, tablesOf(name), func(d *decoder, v *value, t *T) {
		for _, table := range v.list() {
			read(d, table, t)
		}
	})
}

// keyTable holds every key of one kind of TOML table.
type keyTable[T any] []key[T]

func (keys keyTable[T]) find(name string) *key[T] {
	for i := range keys {
		if keys[i].name == name {
			return &keys[i]
		}
	}
	return nil
}

func (keys keyTable[T]) only(names ...string) keyTable[T] {
	return slices.DeleteFunc(slices.Clone(keys), func(k key[T]) bool { return !slices.Contains(names, k.name) })
}

func (keys keyTable[T]) sortedNames() []string {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	slices.Sort(names)
	return names
}

// read reads each key of table into to, and reports those that are unknown or missing. It
// returns false if table is not a table at all.
func (keys keyTable[T]) read(d *decoder, table *value, where string, to *T) bool {
	if table.kind != kindTable {
		d.fail(table, "must be a table of keys, not %s", table)
		return false
	}
	for _, item := range table.items {
		k := keys.find(item.key)
		if k == nil {
			d.unknown(item, where, keys.sortedNames())
			continue
		}
		k.read(d, item, to)
	}
	for _, k := range keys {
		if k.missing != "" {
			d.needs(table, k.name, k.missing)
		}
	}
	return true
}
