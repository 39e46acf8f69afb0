package build

import (
	"bytes"
	"html"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
)

// spellings are the ways in which a text may write a path that has forward slashes.
var spellings = []func(string) string{
	func(s string) string { return s },
	html.EscapeString,
	strings.NewReplacer("/", `\/`).Replace,
	strings.NewReplacer("/", `\`).Replace,
	strings.NewReplacer("/", `\\`).Replace,
}

// relocate returns a text that a program wrote at rel in outdir as it would be, had outdir been the folder of the
// source. A path from outdir to the project tells where both lie on this machine, and so does outdir's own.
func relocate(data []byte, outdir, rel, sourceDir string) []byte {
	if bytes.IndexByte(data, 0) >= 0 || !bytes.Contains(data, []byte("..")) && !bytes.Contains(data, []byte(filepath.Base(outdir))) {
		return data
	}
	home := disk.Absolute(sourceDir, path.Dir(rel))
	var starts []string // the longest first
	better := map[string]string{}
	add := func(start, folder string) {
		now := strings.TrimPrefix(disk.Relative(home, folder)+"/", "./")
		for _, spell := range spellings {
			if was := spell(start + "/"); bytes.Contains(data, []byte(was)) {
				starts, better[was] = append(starts, regexp.QuoteMeta(was)), spell(now)
			}
		}
	}
	for _, dir := range []string{outdir, disk.Real(outdir)} {
		add(filepath.ToSlash(dir), sourceDir)
		// The way to a folder that holds outdir too is only "..", which may as well have been copied from the source.
		for folder := sourceDir; !disk.Within(folder, dir) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			add(disk.Relative(disk.Absolute(dir, path.Dir(rel)), folder), folder)
		}
	}
	if starts == nil {
		return data
	}
	pattern := regexp.MustCompile(`(?:^|[^\w./\\-])(` + strings.Join(starts, "|") + ")")
	return pattern.ReplaceAllFunc(data, func(match []byte) []byte {
		at := pattern.FindSubmatchIndex(match)[2]
		return append(match[:at:at], better[string(match[at:])]...)
	})
}
