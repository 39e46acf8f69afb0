//go:build unix

// Bench measures packrat beside other packers, in one run, and prints medians and ratios.
//
//	go run ./bench [-project DIR | -art NAME] [-runs N] [-binary FILE] [-against FILE] [PART...]
//
// DIR holds a packrat.toml and art/, with one atlas for each folder in art/. NAME is painted, mixed or
// shipped: a project of Debian's art, which needs apt-get and dpkg-deb. That art and the npm packers are
// kept in the user's cache folder. The other peers are measured if they are on PATH. -help lists the parts.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// bench is the state of one run.
type bench struct {
	source  string // the project that is copied for each packer
	scratch string
	packrat string // the binary
	runs    int
	edited  []string // the atlases whose sprites are changed
	table   table
}

var parts = map[string]struct {
	measure func(*bench)
	what    string
}{
	"packrat":   {(*bench).measurePackrat, "cold builds, builds after a change, and saves"},
	"spright":   {(*bench).measureSpright, "the same for spright"},
	"npm":       {(*bench).measureNPM, "the same for AssetPack and free-tex-packer, which take minutes"},
	"best":      {(*bench).measureBest, `a cold build with compression = "best"`},
	"edges":     {(*bench).measureEdges, "what the default ring and bleed cost"},
	"encodings": {(*bench).measureEncodings, "each encoding, beside pngquant, cwebp or astcenc"},
	"clone":     {(*bench).measureClone, "a fresh clone with the team's cache, after one sprite is added"},
	"unpack":    {(*bench).measureUnpack, "unpacking, beside packing"},
	"slow":      {(*bench).measureSlow, "saves beside slow encodings"},
	"scale":     {(*bench).measureScale, "ten times the art"},
	"files":     {(*bench).measureFiles, "groups of files, indexes, Tiled maps and depends"},
	"fonts":     {(*bench).measureFonts, "3,000 Chinese characters"},
	"game":      {(*bench).measureGame, "all the assets of Puzzling Potions, beside AssetPack"},
}

func usage() {
	log.Print("usage: go run ./bench [FLAGS] [PART...]")
	flag.PrintDefaults()
	log.Print("The parts are these. The default is packrat and spright.")
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		log.Printf("  %-10s %s", name, parts[name].what)
	}
}

func main() {
	log.SetFlags(0)
	b := new(bench)
	flag.StringVar(&b.source, "project", "../shared", "the folder with packrat.toml and art/")
	flag.IntVar(&b.runs, "runs", 5, "cold builds to take the median of; quicker steps run more often")
	art := flag.String("art", "", "painted, mixed or shipped: a project of Debian's art, in place of -project")
	edited := flag.String("edit", "", "the atlases whose sprites are changed (default toon,tiles, or one of those of -art)")
	flag.StringVar(&b.packrat, "binary", "", "the absolute path of a packrat to measure in place of this checkout")
	against := flag.String("against", "", "the absolute path of another packrat, to measure in turns with this one")
	flag.Usage = usage
	flag.Parse()
	if *art != "" {
		project, known := debianProjects[*art]
		if !known {
			log.Fatalf("%q is no art; choose painted, mixed or shipped", *art)
		}
		b.source = project.assemble(*art)
		*edited = cmp.Or(*edited, project.edited)
	}
	b.edited = strings.Split(cmp.Or(*edited, "toon,tiles"), ",")
	chosen := flag.Args()
	if len(chosen) == 0 && *against == "" {
		chosen = []string{"packrat", "spright"}
	}
	if len(chosen) > 0 && *against != "" {
		log.Fatal("-against has rows of its own, so name no part")
	}
	if i := slices.IndexFunc(chosen, func(name string) bool { return parts[name].measure == nil }); i >= 0 {
		log.Fatalf("%q is no part; -help lists them", chosen[i])
	}
	if _, err := os.Stat(filepath.Join(b.source, "art")); err != nil {
		log.Fatalf("%v; name a project with -project", err)
	}

	b.scratch = must(os.MkdirTemp("", "packrat-bench"))
	defer os.RemoveAll(b.scratch)
	if b.packrat == "" {
		b.packrat = filepath.Join(b.scratch, "packrat")
		run(".", "env", "CGO_ENABLED=0", "go", "build", "-o", b.packrat, "github.com/packrat-build/packrat/cmd/packrat")
	}
	if *against != "" {
		b.measureInTurns(*against)
	}
	for _, name := range chosen {
		parts[name].measure(b)
	}
	fmt.Printf("%s, %d cores, %s/%s, %s\n\n", processor(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
	b.table.print(os.Stdout)
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	_, rest, _ := strings.Cut(string(info), "model name\t: ")
	name, _, _ := strings.Cut(rest, "\n")
	return cmp.Or(name, "unknown processor")
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
