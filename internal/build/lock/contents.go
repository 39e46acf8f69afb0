package lock

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/base/textfile"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/places"
)

const (
	versionLine = "# packrat lock "
	version     = "1"
	header      = versionLine + version + "\n# where each sprite lies. Commit this file; after a merge, `packrat build` settles its conflicts.\n"
)

// Lines is what a lock says of one atlas: sorted, each once, and with plain line ends.
type Lines struct {
	Text []byte
	hash spec.Hash
}

// NewLines returns the lines that package places wrote.
func NewLines(text []byte) Lines {
	if len(text) == 0 {
		return Lines{}
	}
	return Lines{text, spec.Sum(text)}
}

// Hash is zero if there are no lines.
func (l Lines) Hash() spec.Hash { return l.hash }

func (l Lines) equal(other Lines) bool { return l.hash == other.hash }

// contents is one version of the file.
type contents struct {
	data       []byte // nil if there is no file
	atlases    map[string]Lines
	conflicted bool
	err        error
}

// split sorts the lines of a file by atlas. Every build does this, so it copies nothing of a file that is as
// packrat wrote it, and reads only the first line of each atlas. The others wait until that is packed.
func split(data []byte) contents {
	text, err := textOf(data)
	if err != nil {
		return contents{data: data, err: spec.ProblemsOf(places.FileName, err)}
	}
	c := contents{data: data, atlases: map[string]Lines{}}
	var sides conflict
	var versions []string
	runs := map[string][][]byte{}
	for rest := text; len(rest) > 0; {
		line, after, _ := bytes.Cut(rest, []byte("\n"))
		line = bytes.Trim(line, " \t\r")
		switch {
		case len(line) == 0 || sides.hides(line):
		case bytes.HasPrefix(line, []byte(versionLine)):
			versions = append(versions, string(line[len(versionLine):]))
		case line[0] != '#':
			name, bad := places.AtlasOf(line)
			if c.err == nil {
				c.err = c.locate(bad)
			}
			run := sortedRun(rest, []byte(places.Prefix(name)))
			if len(run) > 0 {
				after = rest[len(run):]
			} else {
				run = slices.Concat(line, []byte("\n"))
			}
			runs[name] = append(runs[name], run)
		}
		rest = after
	}
	for name, parts := range runs {
		c.atlases[name] = merge(parts)
	}
	c.conflicted = sides.met
	if err := checkVersions(versions); err != nil && len(c.atlases)+len(versions) > 0 {
		c.err = err
	}
	return c
}

// textOf undoes what an editor or git did to the encoding and the line ends of a file.
func textOf(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte(header)) {
		return data, nil
	}
	text, err := textfile.UTF8(data)
	return bytes.ReplaceAll(disk.WithPlainLineEnds(text), []byte("\r"), []byte("\n")), err
}

// sortedRun returns as much of the start of a text as is tidy lines with a prefix, in order.
func sortedRun(text, prefix []byte) []byte {
	var last []byte
	end := 0
	for line := range bytes.Lines(text) {
		isTidy := bytes.HasPrefix(line, prefix) && line[len(line)-1] == '\n' && line[len(line)-2] > ' '
		if !isTidy || bytes.Compare(last, line) >= 0 {
			break
		}
		last, end = line, end+len(line)
	}
	return text[:end]
}

func merge(runs [][]byte) Lines {
	if len(runs) == 1 {
		return NewLines(runs[0])
	}
	lines := slices.SortedFunc(bytes.Lines(bytes.Join(runs, nil)), bytes.Compare)
	return NewLines(bytes.Join(slices.CompactFunc(lines, bytes.Equal), nil))
}

func checkVersions(versions []string) error {
	if len(versions) == 0 {
		return spec.Problemf(places.FileName, "it lacks its first line, %q; restore the file, or delete it to pack every atlas afresh", versionLine+version)
	}
	for _, v := range versions {
		if v != version {
			return spec.Problemf(places.FileName, "it has version %.20q, and this packrat reads only version %s; upgrade packrat", v, version)
		}
	}
	return nil
}

// locate gives a places.BadLine its file and number, and returns any other error as it is.
func (c *contents) locate(err error) error {
	bad, isBad := err.(places.BadLine) //nolint:errorlint // package places never wraps one
	if !isBad {
		return err
	}
	text, _ := textOf(c.data)
	isIt := func(line string) bool { return strings.Trim(line, " \t\r") == string(bad) }
	return spec.Problem{File: places.FileName, Line: 1 + slices.IndexFunc(strings.Split(string(text), "\n"), isIt), Message: bad.Error()}
}

// format returns the file that has some atlases' lines.
func format(atlases map[string]Lines) []byte {
	parts := [][]byte{[]byte(header)}
	for lines := range maps.Values(atlases) {
		parts = append(parts, lines.Text)
	}
	slices.SortFunc(parts[1:], bytes.Compare)
	return bytes.Join(parts, nil)
}

// conflict follows git's markers through a file. Both sides count, but not the common ancestor that
// the styles diff3 and zdiff3 show, which may hold longer markers of its own.
type conflict struct {
	met      bool
	ancestor int // the length of the marker that began it, while within one
}

// hides reports whether the next line is a marker, or is the ancestor's.
func (c *conflict) hides(line []byte) bool {
	const shortestMarker = 7
	sign := line[0]
	if sign != '<' && sign != '|' && sign != '=' && sign != '>' {
		return c.ancestor > 0
	}
	length := len(line) - len(bytes.TrimLeft(line, string(line[:1])))
	switch {
	case length < shortestMarker:
		return c.ancestor > 0
	case sign == '|' && c.ancestor == 0:
		c.ancestor = length
	case sign == '=' && c.ancestor == length:
		c.ancestor = 0
	}
	c.met = true
	return true
}

// AreOf reports whether lines from elsewhere can be read, and are all about one atlas.
func (l Lines) AreOf(atlas string) bool {
	_, err := places.Parse(l.Text)
	return err == nil && split([]byte(header + string(l.Text))).atlases[atlas].equal(l)
}
