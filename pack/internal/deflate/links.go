package deflate

const (
	tableBits = 14
	// groupPixels is how many pixels are hashed at once, or passed over as part of a run.
	groupPixels = 8
	groupBytes  = 4 * groupPixels

	pixelHash = 0x9e3779b1 // an odd multiplier with well-mixed bits
	foldBits  = 13         // brings a hash's best bits down to where the next product spreads them
)

// link holds the low bits of the places where the one, two and four pixels that start at some place
// were last seen. Each is only a guess, and a stale one still points into the window.
type link struct {
	one, two, four uint16
	_              uint16 // so that a link takes twice the bytes of its pixel
}

// linker finds the links of every pixel, a row at a time. No step waits for the one before, as it
// would inside the parse, so the processor overlaps the tables' cache misses.
type linker struct {
	seen   recent
	links  [teamRows][]link // of the last rows, the latest first
	groups []uint32
}

// recent holds, by hash, the low bits of the place where each run of pixels was last seen.
type recent struct {
	one, two, four [1 << tableBits]uint16
}

// reset forgets all pixels, and makes room for rows of w.
func (l *linker) reset(w int) {
	l.seen = recent{}
	groups := (w + groupPixels - 1) / groupPixels
	if groups > len(l.groups) {
		l.groups = make([]uint32, groups)
		for i := range l.links {
			l.links[i] = make([]link, groups*groupPixels)
		}
	}
}

// row returns the links of the pixels of src[at:end], which are valid for teamRows calls.
// src must go on for padding bytes after end.
func (l *linker) row(src []byte, at, end int) []link {
	oldest := l.links[teamRows-1]
	copy(l.links[1:], l.links[:])
	l.links[0] = oldest
	busy := l.groups[:hashRow(l.links[0], l.groups, src, at, end)]
	links := l.links[0][:(end-at)/4]
	l.seen.swap(links, busy, at)
	return links
}

// hashRowPortable goes over src[at:end] in whole groups. Inside a run of one colour it links each
// pixel to the one before. Elsewhere it fills links with hashes, and adds the group's first pixel
// to busy. It returns how many groups those are.
func hashRowPortable(links []link, busy []uint32, src []byte, at, end int) int {
	n := 0
	for first := 0; at < end; first, at = first+groupPixels, at+groupBytes {
		group := (*[groupPixels]link)(links[first:])
		// The hashes of a group's last pixel take in three more.
		pixels := (*[groupBytes + 12]byte)(src[at:])
		if first > 0 && *pixels == [groupBytes + 12]byte(src[at-4:]) {
			for i := range group {
				before := uint16(at + 4*i - 4)
				group[i] = link{one: before, two: before, four: before}
			}
			continue
		}
		for i := range group {
			p := pixels[4*i:][:16]
			one := load32(p, 0) * pixelHash
			two := (one>>foldBits + load32(p, 4)) * pixelHash
			rest := load32(p, 8)*pixelHash>>foldBits + load32(p, 12)
			four := (two>>(foldBits-1) + rest) * pixelHash
			const shift = 32 - tableBits
			group[i] = link{one: uint16(one >> shift), two: uint16(two >> shift), four: uint16(four >> shift)}
		}
		busy[n] = uint32(first)
		n++
	}
	return n
}

// swapPortable replaces each hash in the busy groups with the place that it last stood for. The
// first link is that of the place at.
func (r *recent) swapPortable(links []link, busy []uint32, at int) {
	const mask = 1<<tableBits - 1
	for _, first := range busy {
		place := uint16(at + 4*int(first))
		group := links[first:min(int(first)+groupPixels, len(links))]
		for i := range group {
			l := &group[i]
			one, two, four := &r.one[l.one&mask], &r.two[l.two&mask], &r.four[l.four&mask]
			l.one, l.two, l.four = *one, *two, *four
			*one, *two, *four = place, place, place
			place += 4
		}
	}
}
