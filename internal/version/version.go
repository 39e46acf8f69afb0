// Package version says which code is running.
package version

import (
	"crypto/rand"
	"io"
	"os"
	"regexp"
	"runtime/debug"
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
	// Only a downloaded module has a checksum. A checkout may differ from the tag it is at.
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		return info.Main.Version + "+" + info.GoVersion
	}
	return "dev-" + spec.Sum(identity()).String()[:16]
})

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
	// The linker puts the ID near the start: in a note for ELF, in the text for the others.
	buildID := regexp.MustCompile(`(?:Go\x00\x00| Go build ID: ")([\w-]+(?:/[\w-]+){3})`)
	head, _ := io.ReadAll(io.LimitReader(f, 32<<10))
	if m := buildID.FindSubmatch(head); m != nil {
		return m[1]
	}
	rest, err := io.ReadAll(f)
	if err != nil {
		return []byte(rand.Text())
	}
	return append(head, rest...)
}
