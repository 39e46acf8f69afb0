package huffman

// Writer appends bits to Bytes, lowest bit first.
type Writer struct {
	Bytes   []byte
	Pending uint64 // the bits that do not yet fill a byte
	Count   uint   // how many those are
}

// Put writes v, which must fit in n bits, at most 56.
func (w *Writer) Put(v uint64, n uint) {
	w.Pending |= v << w.Count
	for w.Count += n; w.Count >= 8; w.Count -= 8 {
		w.Bytes = append(w.Bytes, byte(w.Pending))
		w.Pending >>= 8
	}
}

// Align fills the last byte with zeros.
func (w *Writer) Align() {
	w.Put(0, -w.Count&7)
}
