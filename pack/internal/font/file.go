package font

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"sort"
)

// maxUnpacked bounds the tables of a WOFF file. The largest fonts have a fifth of it.
const maxUnpacked = 256 << 20

var errCutShort = errors.New("the font is cut short; copy or download it again")

func damaged(part string, cause any) error {
	return fmt.Errorf("the font's %s is damaged (%v); export or download the font again", part, cause)
}

// A table is big-endian data that reads as zeros past its end.
type table []byte

func (t table) from(offset int) table { return t[min(uint(offset), uint(len(t))):] }
func (t table) until(end int) table   { return t[:min(uint(end), uint(len(t)))] }

// uint reads a number of up to four bytes.
func (t table) uint(offset, size int) (n int) {
	if size > 4 || offset+size > len(t) {
		return 0
	}
	for _, b := range t[offset : offset+size] {
		n = n<<8 | int(b)
	}
	return n
}

func (t table) uint8(offset int) int  { return t.uint(offset, 1) }
func (t table) uint16(offset int) int { return t.uint(offset, 2) }
func (t table) int16(offset int) int  { return int(int16(t.uint(offset, 2))) }
func (t table) uint32(offset int) int { return t.uint(offset, 4) }

func (t table) tag(offset int) string { return string(t.from(offset).until(4)) }

// follow returns what the 16-bit offset at a place points to. An offset of 0 points to nothing.
func (t table) follow(offset int) table {
	if t.uint16(offset) == 0 {
		return nil
	}
	return t.from(t.uint16(offset))
}

// rangeWith searches sorted records that start with a first and a last glyph. It returns nil if none holds id.
func rangeWith(records table, count, size int, id glyphID) table {
	i := sort.Search(count, func(i int) bool { return records.uint16(i*size+2) >= int(id) })
	if i == count || records.uint16(i*size) > int(id) {
		return nil
	}
	return records.from(i * size)
}

// readTables returns the tables of a file's first font, by tag. The library's loader would copy each of them (15 MB
// for Noto Sans CJK), and would allocate whatever length a damaged file states.
func readTables(file table) (map[string]table, error) {
	switch file.tag(0) {
	case "\x00\x01\x00\x00", "OTTO", "true":
		return readDirectory(file, file)
	case "ttcf":
		return readDirectory(file, file.from(file.uint32(12)))
	case "wOFF":
		return readWOFF(file)
	case "wOF2":
		return nil, errors.New("WOFF2 fonts are not read; use the .ttf or .otf file, which woff2_decompress makes from this one")
	}
	if bytes.HasPrefix(file, []byte("version https://git-lfs")) {
		return nil, errors.New("the file is a Git LFS pointer, not the font itself; install Git LFS and run `git lfs pull`")
	}
	return nil, errors.New("the file is not a TrueType or OpenType font; use a .ttf, .otf, .ttc or .woff file")
}

func readDirectory(file, directory table) (map[string]table, error) {
	const header, entrySize = 12, 16
	count := directory.uint16(4)
	if len(directory) < header+count*entrySize {
		return nil, errCutShort
	}
	found := map[string]table{}
	for i := range count {
		entry := directory[header+i*entrySize:]
		content, err := file.part(entry.uint32(8), entry.uint32(12))
		if err != nil {
			return nil, err
		}
		found[entry.tag(0)] = content
	}
	return found, nil
}

func readWOFF(file table) (map[string]table, error) {
	const header, entrySize = 44, 20
	count := file.uint16(12)
	if len(file) < header+count*entrySize {
		return nil, errCutShort
	}
	found, unpacked := map[string]table{}, 0
	for i := range count {
		entry := file[header+i*entrySize:]
		tag, length := entry.tag(0), entry.uint32(12)
		content, err := file.part(entry.uint32(4), entry.uint32(8))
		if err != nil {
			return nil, err
		}
		if unpacked += length; unpacked > maxUnpacked {
			return nil, damaged("list of tables", "they would take over 256 MB")
		}
		if len(content) < length {
			if content, err = inflate(content, length); err != nil {
				return nil, damaged(fmt.Sprintf("table %q", tag), err)
			}
		}
		found[tag] = content
	}
	return found, nil
}

func (t table) part(offset, length int) (table, error) {
	if t = t.from(offset); length > len(t) {
		return nil, errCutShort
	}
	return t[:length:length], nil
}

func inflate(packed []byte, length int) ([]byte, error) {
	r, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, int64(length)+1))
}
