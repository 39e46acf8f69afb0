package spec

// Stamp is what the file system says about a file without its being read. It only ever decides
// whether the file must be hashed again. The zero Stamp vouches for nothing.
type Stamp struct {
	Size              int64
	Modified, Changed int64 // nanoseconds since 1970
	Inode             uint64
}

// Vouches reports whether a file that had stamp s when it was hashed, and has stamp now today,
// still has that hash.
func (s Stamp) Vouches(now Stamp) bool { return s != Stamp{} && s == now }
