package manual

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose returns a page without its code blocks, in which # and ]( mean other things.
func prose(t *testing.T, page string) string {
	t.Helper()
	return fence.ReplaceAllString(read(t, page), "")
}

// anchors spells each heading of a page as GitHub does in a link.
func anchors(t *testing.T, page string) []string {
	t.Helper()
	var names []string
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

// target is where a relative link leads, from the repository's root.
type target struct{ file, anchor string }

func targets(t *testing.T, page string) []target {
	t.Helper()
	var found []target
	for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
		file, anchor, _ := strings.Cut(match[1], "#")
		switch {
		case strings.Contains(file, "://"):
		case file == "":
			found = append(found, target{page, anchor})
		default:
			found = append(found, target{path.Join(path.Dir(page), file), anchor})
		}
	}
	return found
}

func TestEveryRelativeLinkLeadsSomewhere(t *testing.T) {
	headings := map[string][]string{}
	for _, page := range pages(t) {
		headings[page] = anchors(t, page)
	}
	for _, page := range pages(t) {
		for _, to := range targets(t, page) {
			_, err := fs.Stat(repository, to.file)
			switch {
			case err != nil:
				t.Errorf("%s links to %s, which does not exist", page, to.file)
			case to.anchor != "" && !slices.Contains(headings[to.file], to.anchor):
				t.Errorf("%s links to #%s, which is no heading of %s", page, to.anchor, to.file)
			}
		}
	}
}

func TestTheREADMELinksToEveryPage(t *testing.T) {
	linked := targets(t, "README.md")
	for _, page := range pages(t) {
		if strings.HasPrefix(page, "docs/") && !slices.Contains(linked, target{file: page}) {
			t.Errorf("README.md does not link to %s", page)
		}
	}
}
