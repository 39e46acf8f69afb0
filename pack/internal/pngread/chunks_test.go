package pngread

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"hash/crc32"
	"image/png"
	"strings"
	"testing"
)

func chunk(name, body string) string {
	b := append(be.AppendUint32(nil, uint32(len(body))), name+body...)
	return string(be.AppendUint32(b, crc32.ChecksumIEEE(b[4:])))
}

func ihdr(w, h uint32, depth, colourType, interlace byte) string {
	return chunk("IHDR", string(append(be.AppendUint32(be.AppendUint32(nil, w), h), depth, colourType, 0, 0, interlace)))
}

var compressor, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed)

func compress(rows string) string {
	var b strings.Builder
	compressor.Reset(&b)
	_, _ = compressor.Write([]byte(rows))
	_ = compressor.Close()
	return b.String()
}

func idat(rows string) string { return chunk("IDAT", compress(rows)) }

func build(chunks ...string) []byte {
	return []byte(signature + strings.Join(chunks, "") + chunk("IEND", ""))
}

func spoil(chunk string) string { return chunk[:len(chunk)-4] + "oops" }

var (
	grey8   = ihdr(1, 1, 8, grey, 0)
	greyDot = idat("\x00\x80")
)

func TestPixels(t *testing.T) {
	const midGrey = "\x80\x80\x80\xff"
	z := compress("\x00\x80")
	for _, c := range []struct {
		name    string
		data    []byte
		want    string
		indexed bool
	}{
		{"grey", build(grey8, greyDot), midGrey, true},
		{"16-bit grey", build(ihdr(1, 1, 16, grey, 0), idat("\x00\x80\xff")), midGrey, false},
		{"gamma", build(grey8, chunk("gAMA", "\x00\x01\x86\xa0"), greyDot), midGrey, true},
		{"bytes after the end", append(build(grey8, greyDot), "more"...), midGrey, true},
		{"damaged comment", build(grey8, spoil(chunk("tEXt", "a\x00b")), greyDot), midGrey, true},
		{"animation", build(grey8, chunk("acTL", "12345678"), greyDot, chunk("fdAT", "1234")), midGrey, true},
		{"split data", build(grey8, chunk("IDAT", ""), chunk("IDAT", z[:1]), chunk("IDAT", z[1:]), chunk("IDAT", "")), midGrey, true},
		{"hidden colour", build(ihdr(1, 1, 8, rgba, 0), idat("\x00\xc8\x64\x32\x00")), "\xc8\x64\x32\x00", false},
		{"colour key", build(ihdr(2, 1, 8, rgb, 0), chunk("tRNS", "\x00a\x00b\x00c"), idat("\x00abcabd")), "abc\x00abd\xff", false},
		{"key with unused bits", build(ihdr(1, 1, 4, grey, 0), chunk("tRNS", "\xff\xf3"), idat("\x00\x30")), "333\x00", true},
		{"16-bit key", build(ihdr(2, 1, 16, grey, 0), chunk("tRNS", "ab"), idat("\x00abac")), "aaa\x00aaa\xff", false},
		{"index past the palette", build(ihdr(2, 1, 8, paletted, 0), chunk("PLTE", "abc"), idat("\x00\x00\x09")), "abc\xff\x00\x00\x00\xff", true},
	} {
		m, err := new(Decoder).Decode(c.data)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := string(m.RGBA().Pix); got != c.want || (m.Palette != nil) != c.indexed {
			t.Errorf("%s: %x, want %x; indexed should be %v", c.name, got, c.want, c.indexed)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		data []byte
		want string
	}{
		{[]byte("GIF89a"), "not a PNG"},
		{build(greyDot), "one header"},
		{build(grey8, grey8, greyDot), "one header"},
		{build(chunk("IHDR", "short")), "5 bytes instead of 13"},
		{build(ihdr(0, 1, 8, grey, 0), greyDot), "size is 0x1"},
		{build(ihdr(16385, 1, 8, grey, 0), greyDot), "limit of 16384"},
		{build(ihdr(1, 1<<31, 8, grey, 0), greyDot), "limit of 16384"},
		{build(ihdr(16384, 16384, 16, rgba, 0), greyDot), "too little data for 16384x16384"},
		{build(ihdr(1, 1, 3, grey, 0), greyDot), "colour type 0 of depth 3"},
		{build(ihdr(1, 1, 8, grey, 2), greyDot), "method is unknown"},
		{build(grey8), "no pixel data"},
		{build(grey8, spoil(greyDot)), `checksum of its "IDAT"`},
		{build(grey8, spoil(chunk("tRNS", "ab")), greyDot), `checksum of its "tRNS"`},
		{build(grey8, chunk("tRNS", "a"), greyDot), "transparency chunk"},
		{build(grey8, chunk("WHAT", ""), greyDot), `non-standard "WHAT"`},
		{build(ihdr(1, 1, 8, paletted, 0), greyDot), "palette is missing"},
		{build(grey8, idat("\x05\x80")), "unknown filter 5"},
		{build(grey8, idat("\x00")), "ends too soon"},
		{build(grey8, chunk("IDAT", "\x78\x9c\x07")), "not valid"},
	} {
		var d Decoder
		if _, err := d.Decode(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
		if len(d.rows) > 100 {
			t.Errorf("%q: took %d bytes first", c.want, len(d.rows))
		}
	}
}

func TestCutOff(t *testing.T) {
	data := build(grey8, greyDot)
	var d Decoder
	for n := range data {
		want := fmt.Sprintf("the PNG is cut off after %d bytes; save or export it again", n)
		if _, err := d.Decode(data[:n]); err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHugeBuffersAreNotKept(t *testing.T) {
	const w, h = 16384, maxScratch/16384 + 1
	var d Decoder
	m, err := d.Decode(build(ihdr(w, h, 8, grey, 0), idat(string(make([]byte, (w+1)*h)))))
	if err != nil || len(m.Pix) != w*h {
		t.Fatal(err)
	}
	if kept := len(d.rows) + len(d.pixels); kept > maxScratch {
		t.Errorf("kept %d bytes", kept)
	}
}

// FuzzDecode checks that whatever image/png reads is read the same.
func FuzzDecode(f *testing.F) {
	f.Add(build(grey8, greyDot))
	f.Add(build(ihdr(2, 1, 4, paletted, 0), chunk("PLTE", "abcdef"), chunk("tRNS", "a"), idat("\x00\x01")))
	f.Add(build(ihdr(2, 2, 8, rgb, 1), idat("\x00abc\x01def\x04ghijkl")))
	var d Decoder
	f.Fuzz(func(t *testing.T, data []byte) {
		// Checksums are put right, or few changes would get past them.
		data = bytes.Clone(data)
		for at := len(signature); at+chunkOverhead <= len(data) && int64(be.Uint32(data[at:])) <= int64(len(data)-at-chunkOverhead); {
			_, _, next := chunkAt(data, at)
			be.PutUint32(data[next-4:], crc32.ChecksumIEEE(data[at+4:next-4]))
			at = next
		}
		_, err := d.Decode(data)
		if c, err := png.DecodeConfig(bytes.NewReader(data)); err != nil || c.Width > 1024 || c.Height > 1024 {
			return
		}
		// image/png passes over unknown critical chunks, and over data chunks that follow the picture.
		if err != nil && strings.Contains(err.Error(), "non-standard") || bytes.Count(data, []byte("IDAT")) > 1 && err != nil {
			return
		}
		// Nor does it mask the unused bits of a grey key, as the standard asks.
		if f, _ := d.parse(data); f.colourType == grey && len(f.transparency) == 2 && f.transparency[1]>>f.depth != 0 {
			return
		}
		if _, err := png.Decode(bytes.NewReader(data)); err == nil {
			checkAgainstStandard(t, &d, sample{"input", data})
		}
	})
}

// FuzzSamples makes valid files of every layout from any bytes.
func FuzzSamples(f *testing.F) {
	layouts := [][2]byte{
		{1, grey}, {2, grey}, {4, grey}, {8, grey}, {16, grey}, {8, rgb}, {16, rgb}, {1, paletted}, {2, paletted},
		{4, paletted}, {8, paletted}, {8, greyAlpha}, {16, greyAlpha}, {8, rgba}, {16, rgba},
	}
	for i := range byte(4 * len(layouts)) {
		f.Add(i/4, 5*i, i, i&1 == 0, i&2 == 0, "\x00\x01\x00\x01\x00\x01\xff\x80 some bytes")
	}
	var d Decoder
	f.Fuzz(func(t *testing.T, layout, w, h byte, interlaced, transparent bool, noise string) {
		noise += "\x00"
		next := 0
		take := func(n int) string {
			b := make([]byte, n)
			for i := range b {
				b[i] = noise[next%len(noise)]
				next++
			}
			return string(b)
		}
		var interlace byte
		if interlaced {
			interlace = 1
		}
		l := layouts[int(layout)%len(layouts)]
		head := ihdr(uint32(w%80)+1, uint32(h%20)+1, l[0], l[1], interlace)
		hd, err := parseHeader([]byte(head[8:21]))
		if err != nil {
			t.Fatal(err)
		}
		if hd.colourType == paletted {
			head += chunk("PLTE", take(3<<hd.depth))
		}
		if transparent && hd.channels%2 == 1 {
			key := []byte(take(2 * hd.channels))
			for i := 0; hd.depth < 16 && hd.colourType != paletted && i < len(key); i += 2 {
				be.PutUint16(key[i:], be.Uint16(key[i:])&(1<<hd.depth-1))
			}
			head += chunk("tRNS", string(key))
		}
		var rows strings.Builder
		for _, p := range hd.passes() {
			for w, h := p.size(&hd); w > 0 && h > 0; h-- {
				rows.WriteByte(take(1)[0] % 5)
				rows.WriteString(take(hd.rowBytes(w)))
			}
		}
		checkAgainstStandard(t, &d, sample{"input", build(head, idat(rows.String()))})
	})
}
