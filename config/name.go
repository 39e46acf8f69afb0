package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	atlasMark  = "{atlas}"
	folderMark = "{folder}"

	// maxNameBytes leaves room, in a 255-byte file name, for a scale, a page number, a hash and an ending.
	maxNameBytes = 160
	maxPathBytes = 1024
)

var (
	placeholder = regexp.MustCompile(`\{[A-Za-z_]+\}`)
	deviceName  = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)`)
	driveLetter = regexp.MustCompile(`^[A-Za-z]:/`)
)

// unsafeRune reports whether some file system, or a URL, gives r a meaning of its own.
func unsafeRune(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|#%`, r) }

// nameFault says why name cannot be a file name on every system and part of a URL, or returns "".
func nameFault(name string) string {
	switch i := strings.IndexFunc(name, unsafeRune); {
	case strings.ContainsAny(name, `/\`):
		return "must be a plain name, with no folder"
	case i >= 0:
		return fmt.Sprintf("cannot hold %q, which is not safe in file names and URLs", []rune(name[i:])[0])
	case strings.HasPrefix(name, "."), strings.HasPrefix(name, " "):
		return "cannot start with a dot or a space"
	case strings.HasSuffix(name, "."), strings.HasSuffix(name, " "):
		return "cannot end with a dot or a space"
	case deviceName.MatchString(name):
		return "is the name of a device on Windows; choose another"
	case len(name) > maxNameBytes:
		return fmt.Sprintf("is longer than %d bytes; shorten it", maxNameBytes)
	}
	return ""
}

// nameAfter returns the name of an atlas that is named after a folder. The user did not choose
// it for that, so what is unsafe in it is replaced instead of refused.
func nameAfter(folder string) string {
	name := strings.Map(func(r rune) rune {
		if unsafeRune(r) {
			return '_'
		}
		return r
	}, norm.NFC.String(filepath.Base(folder)))
	name = strings.Trim(strings.ToValidUTF8(name[:min(len(name), maxNameBytes-1)], ""), ". ")
	if name == "" {
		return "atlas"
	}
	return deviceName.ReplaceAllString(name, "${1}_$2")
}

// fold returns what two names or paths share when some file system takes them for the same.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// marked reads text that may hold mark, in any letter case, and no other placeholder.
func (d *decoder) marked(v *value, mark string) (string, bool) {
	text, ok := d.text(v)
	text = placeholder.ReplaceAllStringFunc(text, func(found string) string {
		if !strings.EqualFold(found, mark) {
			d.fail(v, "cannot hold %s; did you mean %s?", brief(found), mark)
			ok = false
		}
		return mark
	})
	return text, ok
}

func (d *decoder) fileName(v *value, to *string, mark string) bool {
	name, ok := d.marked(v, mark)
	if !ok {
		return false
	}
	name = norm.NFC.String(strings.TrimPrefix(name, "./"))
	if fault := nameFault(name); fault != "" || name == "" {
		d.fail(v, "%s %s", v, cmp.Or(fault, "names no file"))
		return false
	}
	*to = name
	return true
}

// path reads a path, and stores it clean and with forward slashes.
func (d *decoder) path(v *value, to *string) bool {
	text, ok := d.text(v)
	if !ok {
		return false
	}
	text = expandHome(strings.ReplaceAll(text, `\`, "/"))
	switch {
	case len(text) > maxPathBytes:
		d.fail(v, "is longer than %d bytes; shorten it", maxPathBytes)
	case runtime.GOOS != "windows" && driveLetter.MatchString(text):
		d.fail(v, "%s is on a Windows drive; write it relative to %s", v, FileName)
	case strings.Contains(text, "*") && v.key == "root":
		d.fail(v, "%s must be one folder; use each for an atlas per folder, or include to choose files", v)
	case strings.Contains(text, "*") && v.key != "each":
		d.fail(v, "%s must be a plain path, with no *", v)
	default:
		*to = filepath.ToSlash(filepath.Clean(text))
		return true
	}
	return false
}

// absolute returns the place that file names when seen from dir.
func absolute(dir, file string) string {
	file = filepath.FromSlash(file)
	switch {
	case filepath.IsAbs(file):
		return filepath.Clean(file)
	case file != "" && os.IsPathSeparator(file[0]): // Windows: on the drive of dir
		return filepath.Clean(filepath.VolumeName(dir) + file)
	}
	return filepath.Join(dir, file)
}

// relative returns file as messages show it.
func relative(dir, file string) string {
	if rel, err := filepath.Rel(dir, file); err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}

func expandHome(file string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(file, "~/") {
		return filepath.ToSlash(home) + file[1:]
	}
	return file
}
