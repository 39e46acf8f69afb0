package linefit

// clusters groups each lane's pixels by colour, into two or three sets. It starts from pixels that
// are far apart, and moves each centre to the mean of its group once.
func (m *moments) clusters(lanes Lanes, count int) (sets [3]Words) {
	var keys [16]Words
	var centre Words
	m.group(lanes, &keys, 0, &sets[0], &centre)
	keys = farKeys
	m.claim(lanes, &keys, 0, &centre)
	keys = farKeys
	for c := range count {
		m.claim(lanes, &keys, uint32(c), &centre)
	}
	moved := farKeys
	for c := range count {
		m.group(lanes, &keys, uint32(c), &sets[c], &centre)
		m.claim(lanes, &moved, uint32(c), &centre)
	}
	for c := range count {
		m.group(lanes, &moved, uint32(c), &sets[c], &centre)
	}
	return sets
}

// A pixel's key is four times its distance from the nearest centre, plus the number of that centre.
var farKeys = func() (keys [16]Words) {
	for i := range 16 * Width {
		keys[i/Width][i%Width] = 1 << 30
	}
	return keys
}()

// claim gives a centre the pixels that are nearer to it than to any other so far. It then replaces
// the centre with the pixel that is farthest from them all.
func (m *moments) claim(lanes Lanes, keys *[16]Words, number uint32, centre *Words) {
	if useAVX2 {
		claimAVX2(&m.shown, keys, number, centre)
		return
	}
	for lane := range lanes.Each {
		from, farthest := centre[lane], int32(-1)
		for i := range m.shown {
			c := m.shown[i][lane]
			r, g := channel(c, 0)-channel(from, 0), channel(c, 1)-channel(from, 1)
			b, a := channel(c, 2)-channel(from, 2), channel(c, 3)-channel(from, 3)
			key := min(keys[i][lane], uint32(r*r+g*g+b*b+a*a)<<2|number)
			keys[i][lane] = key
			if int32(key) > farthest {
				farthest, centre[lane] = int32(key), c
			}
		}
	}
}

// group finds the pixels of one centre, and their mean.
func (m *moments) group(lanes Lanes, keys *[16]Words, number uint32, set, mean *Words) {
	if useAVX2 {
		groupAVX2(&m.shown, keys, number, set, mean)
		return
	}
	for lane := range lanes.Each {
		var members, count, redBlue, greenAlpha uint32
		for i := range m.shown {
			var in uint32
			if keys[i][lane]&3 == number {
				in = 1
			}
			c := m.shown[i][lane] & -in
			members, count, redBlue, greenAlpha = members|in<<i, count+in, redBlue+c&0xff00ff, greenAlpha+c>>8&0xff00ff
		}
		count = max(count, 1)
		set[lane] = members
		mean[lane] = redBlue&0xffff/count | greenAlpha&0xffff/count<<8 | redBlue>>16/count<<16 | greenAlpha>>16/count<<24
	}
}
