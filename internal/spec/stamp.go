package spec

// Stamp is what the file system says about a file without its being read. The zero Stamp vouches
// for nothing.
type Stamp struct {
	Size              int64
	Modified, Changed int64 // nanoseconds since 1970
	Inode             uint64
}

// Vouches reports whether a file that had stamp s when it was hashed, and has stamp now today,
// still has that hash.
func (s Stamp) Vouches(now Stamp) bool { return s.Trusted() && s == now }

// Trusted reports whether a stamp can vouch for anything.
func (s Stamp) Trusted() bool { return s.Changed != 0 }

// Doubted returns a stamp that vouches for nothing, and still tells which file it was taken from.
func (s Stamp) Doubted() Stamp {
	s.Changed = 0
	return s
}

// SameFile reports whether two stamps are of one file, which may have been moved in between.
func (s Stamp) SameFile(now Stamp) bool { return s != Stamp{} && s.Doubted() == now.Doubted() }
