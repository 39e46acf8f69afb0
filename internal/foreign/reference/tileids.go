package reference

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/lazy"
	"github.com/packrat-build/packrat/internal/foreign/outline"
)

// IsIdle reports whether the reference at a position is to a tileset from which the map surely takes no tile.
// The first call reads every layer.
func (d *Document) IsIdle(position int) bool {
	return d.idleTilesets != nil && d.idleTilesets()[d.references[position].firstID]
}

// findIdleTilesets returns nil if a layer cannot be read.
func (d *Document) findIdleTilesets(root *outline.Node) map[float64]bool {
	var firsts []float64
	idle := map[float64]bool{}
	for _, tileset := range append(slices.Collect(root.All("tileset")), root.Get("tilesets").Items()...) {
		if first := tileset.Get("firstgid").Float(); first > 0 {
			firsts, idle[first] = append(firsts, first), true
		}
	}
	slices.Sort(firsts)
	var from, to float64 // the IDs of the tileset that was used last, which most cells share
	use := func(cell uint32) {
		const flips = 0xf << 28
		id := float64(cell &^ flips)
		if id == 0 || from <= id && id < to {
			return
		}
		if next, _ := slices.BinarySearch(firsts, id+1); next > 0 {
			delete(idle, firsts[next-1])
			if from, to = firsts[next-1], math.Inf(1); next < len(firsts) {
				to = firsts[next]
			}
		}
	}
	if !d.visitTiles(root, "", "", use) {
		return nil
	}
	return idle
}

// visitTiles gives use the ID of each tile and object below a node, and reports whether it could read them all.
func (d *Document) visitTiles(n *outline.Node, encoding, compression string, use func(uint32)) bool {
	encoding, compression = cmp.Or(n.Get("encoding").Value(), encoding), cmp.Or(n.Get("compression").Value(), compression)
	switch n.Name {
	case "properties", "tileset", "tilesets":
		return true
	case "gid":
		return visitNumbers(n.Text, use)
	case "data":
		return visitCells(d.cellsOf(n), encoding, compression, use)
	}
	return !slices.ContainsFunc(n.Children, func(child *outline.Node) bool { return !d.visitTiles(child, encoding, compression, use) })
}

// tagOfCells matches what XML may have among a layer's cells, but for the ID in it.
var tagOfCells = lazy.Regexp(`<[^>]*?(?:gid=["'](\d+)[^>]*)?>`)

// cellsOf returns the text of a layer's cells, with a comma between chunks. An outline leaves most of them out.
func (d *Document) cellsOf(data *outline.Node) string {
	if rest := d.text[data.At:]; strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "{") {
		return rest[1:max(1, strings.IndexAny(rest, "]}"))]
	}
	return tagOfCells().ReplaceAllString(data.Value(), "$1,")
}

func visitNumbers(list string, use func(uint32)) bool {
	for at := 0; at < len(list); at++ {
		id, start := uint64(0), at
		for ; at < len(list) && list[at]-'0' <= 9 && id <= math.MaxUint32; at++ {
			id = 10*id + uint64(list[at]-'0')
		}
		if id > math.MaxUint32 || at < len(list) && list[at] != ',' && list[at] > ' ' {
			return false
		}
		if at > start {
			use(uint32(id))
		}
	}
	return true
}

func visitCells(cells, encoding, compression string, use func(uint32)) bool {
	if encoding != "base64" {
		return visitNumbers(cells, use)
	}
	for chunk := range strings.FieldsFuncSeq(strings.Join(strings.Fields(cells), ""), func(r rune) bool { return r == ',' }) {
		ids := unpackCells(chunk, compression)
		if len(ids) == 0 || len(ids)%4 != 0 {
			return false
		}
		for id := range slices.Chunk(ids, 4) {
			use(binary.LittleEndian.Uint32(id))
		}
	}
	return true
}

// unpackCells returns nil for a chunk that is damaged, too large, or compressed in another way.
func unpackCells(chunk, compression string) []byte {
	data, err := base64.StdEncoding.DecodeString(chunk)
	var r io.Reader = bytes.NewReader(data)
	switch {
	case err != nil, compression == "":
	case compression == "zlib":
		r, err = zlib.NewReader(r)
	case compression == "gzip":
		r, err = gzip.NewReader(r)
	default:
		return nil
	}
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, maxBytes))
	}
	if err != nil || len(data) == maxBytes {
		return nil
	}
	return data
}
