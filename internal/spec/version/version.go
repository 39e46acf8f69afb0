// Package version says which code is running.
package version

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/packrat-build/packrat/internal/spec"
)

// release is set by the linker for release archives.
var release string

// String returns the release, or for any other build a name derived from the executable. It is
// part of every cache key, so two builds that could give different bytes never share it.
var String = sync.OnceValue(func() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && downloaded(info) != "" {
		return downloaded(info)
	}
	return "dev-" + spec.Sum(identity()).String()[:16]
})

const module = "github.com/packrat-build/packrat"

// decoders are the modules whose versions can change what a source decodes to or is named.
var decoders = []string{"github.com/klauspost/compress", "golang.org/x/image", "golang.org/x/text"}

// downloaded names packrat's own module, whether it is the program or a library in another. It is
// empty for a checkout, which has no checksum and may differ from the tag it is at.
func downloaded(info *debug.BuildInfo) string {
	if info.Main.Path == module && info.Main.Sum != "" {
		return info.Main.Version + "+" + info.GoVersion
	}
	var own, libraries string
	for _, dep := range info.Deps {
		used := cmp.Or(dep.Replace, dep)
		matters := dep.Path == module || slices.Contains(decoders, dep.Path)
		if matters && used.Sum == "" {
			return ""
		}
		if dep.Path == module {
			own = used.Version
		}
		if matters {
			libraries += used.Sum
		}
	}
	if own == "" {
		return ""
	}
	// A host may choose newer libraries than packrat's own command has.
	return own + "+" + info.GoVersion + "." + spec.Sum([]byte(libraries)).String()[:8]
}

// identity returns the executable's build ID or, failing that, all its bytes.
func identity() []byte {
	path, err := os.Executable()
	if err != nil {
		return []byte(rand.Text())
	}
	f, err := os.Open(path)
	if err != nil {
		return []byte(rand.Text())
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 32<<10))
	if id := findBuildID(head); id != nil {
		return id
	}
	rest, err := io.ReadAll(f)
	if err != nil {
		return []byte(rand.Text())
	}
	return append(head, rest...)
}

// findBuildID returns the ID that the linker puts near the start of a program: in a note for ELF,
// and in the text for the others. It is four words with slashes between them.
func findBuildID(head []byte) []byte {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_/"
	for _, mark := range []string{"Go\x00\x00", ` Go build ID: "`} {
		for _, after := range bytes.Split(head, []byte(mark))[1:] {
			end := bytes.IndexFunc(after, func(r rune) bool { return !strings.ContainsRune(letters, r) })
			if end > 0 && bytes.Count(after[:end], []byte("/")) == 3 {
				return after[:end]
			}
		}
	}
	return nil
}
