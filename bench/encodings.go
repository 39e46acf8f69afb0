//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// rival is the program that people use for an encoding.
type rival struct {
	// encode and decode are commands, in which IN and OUT stand for files. A PNG needs no decoding.
	encode, decode string
	ending         string
	// premultiplied says that the pages' colour is multiplied by alpha, as is usual for GPUs.
	premultiplied bool
}

var (
	pngquant      = rival{encode: "pngquant --nofs --force --output OUT IN", ending: ".png"}
	cwebpLossless = rival{encode: "cwebp -quiet -lossless IN -o OUT", decode: "dwebp -quiet IN -o OUT", ending: ".webp"}
	cwebpLossy    = rival{encode: "cwebp -quiet -q 90 IN -o OUT", decode: cwebpLossless.decode, ending: ".webp"}
	astcenc       = rival{encode: "astcenc -cl IN OUT 4x4 -fastest -j 1 -silent", decode: "astcenc -dl IN OUT -silent", ending: ".astc", premultiplied: true}
)

// contests pairs each encoding with its rival. No distribution has a usual program for BC7.
var contests = []struct {
	encoding string
	rival    rival
}{{"png8", pngquant}, {"webp", cwebpLossless}, {"webp-lossy", cwebpLossy}, {"astc", astcenc}, {"bc7", astcenc}}

// encoded is the outcome for one atlas.
type encoded struct {
	cost
	bytes, psnr float64
}

// measureEncodings compares a cold build of each atlas with a rival that is handed its finished lossless pages.
func (b *bench) measureEncodings() {
	dir := b.checkout("encodings")
	theirs := map[rival][]encoded{}
	for _, c := range contests {
		if !installed(strings.Fields(c.rival.encode)[0]) {
			continue
		}
		var ours []encoded
		for i, atlas := range b.atlases() {
			ours = append(ours, b.encodeOurs(dir, atlas, c.encoding, c.rival))
			if i == len(theirs[c.rival]) {
				theirs[c.rival] = append(theirs[c.rival], b.encodeTheirs(dir, atlas, c.rival))
			}
			log.Printf("%s: %s: packrat %+v, and its rival %+v", c.encoding, atlas, ours[i], theirs[c.rival][i])
		}
		b.recordContest("`"+c.encoding+"`, ", ours, theirs[c.rival])
	}
}

// configure leaves one atlas in a project, with the same pages whatever the encoding.
func (r rival) configure(dir, atlas, encoding string) {
	settings := bareEdges
	if r.premultiplied {
		settings = "alpha = 'premultiply'\nextrude = 0\nalign = 4\nmultiple_of = 4\n"
	}
	writeFile(dir, "packrat.toml", fmt.Sprintf("[[atlas]]\nroot = 'art/%s'\nrotate = true\nimage = '%s'\n%s", atlas, encoding, settings))
}

func (b *bench) encodeOurs(dir, atlas, encoding string, r rival) encoded {
	r.configure(dir, atlas, encoding)
	c := repeat(b.runs, forgetting(dir), dir, b.packrat, "build")
	var report struct {
		Atlases []struct {
			Encodings []struct{ Bytes, PSNR float64 }
		}
	}
	_, text := capture(dir, b.packrat, "build", "--json")
	check(json.Unmarshal(text, &report))
	made := report.Atlases[0].Encodings[0]
	return encoded{c, made.Bytes, cmp.Or(made.PSNR, math.Inf(1))}
}

func (b *bench) encodeTheirs(dir, atlas string, r rival) (sum encoded) {
	r.configure(dir, atlas, "png")
	forgetting(dir)()
	run(dir, b.packrat, "build")
	var lost loss
	for _, page := range pngFiles(filepath.Join(dir, "dist")) {
		out := filepath.Join(dir, "out"+r.ending)
		c := run(dir, withFiles(r.encode, page, out)...)
		sum.cpu += c.cpu
		sum.bytes += float64(must[fs.FileInfo](os.Stat(out)).Size())
		shown := filepath.Join(dir, "out.png")
		if r.decode != "" {
			run(dir, withFiles(r.decode, out, shown)...)
		}
		lost.add(must(decode(page)), must(decode(shown)), r.premultiplied)
	}
	sum.psnr = lost.psnr()
	return sum
}

func withFiles(command, in, out string) (words []string) {
	for word := range strings.FieldsSeq(command) {
		words = append(words, cmp.Or(map[string]string{"IN": in, "OUT": out}[word], word))
	}
	return words
}

// recordContest records the sums over all atlases, and the worst atlas on each count.
func (b *bench) recordContest(row string, ours, theirs []encoded) {
	for _, side := range []struct {
		column  string
		atlases []encoded
	}{{"packrat", ours}, {"usual encoder", theirs}} {
		var cpu, bytes float64
		for _, e := range side.atlases {
			cpu, bytes = cpu+e.cpu, bytes+e.bytes
		}
		b.table.set(side.column, row+"CPU time", seconds, cpu)
		b.table.set(side.column, row+"bytes", whole, bytes)
	}
	var speeds, sizes, cores, leads []float64
	for i, e := range ours {
		speeds = append(speeds, theirs[i].cpu/e.cpu)
		sizes = append(sizes, e.bytes/theirs[i].bytes)
		cores = append(cores, e.cpu/e.seconds)
		if lead := e.psnr - theirs[i].psnr; !math.IsNaN(lead) { // both are exact
			leads = append(leads, lead)
		}
	}
	b.table.set("packrat", row+"least lead in speed", factor, slices.Min(speeds))
	b.table.set("packrat", row+"largest share of the bytes", percent, slices.Max(sizes))
	b.table.set("packrat", row+"fewest cores used", ratio, slices.Min(cores))
	if len(leads) > 0 {
		b.table.set("packrat", row+"least lead in fidelity", decibels, slices.Min(leads))
		b.table.set("packrat", row+"greatest lead in fidelity", decibels, slices.Max(leads))
	}
}
