// Package manual checks the README, the pages under docs/ and the config's schema against each
// other and against packrat.
package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"testing"
)

var repository = os.DirFS("../..")

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// pages returns the path of every Markdown file that users read, from the repository's root.
func pages(t *testing.T) []string {
	t.Helper()
	names := []string{"README.md", "CHANGELOG.md", "examples/README.md", "client/js/README.md"}
	err := fs.WalkDir(repository, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

var fence = regexp.MustCompile("(?ms)^```(\\w*)\r?\n(.*?)^```")

// blocks returns the text of each code block in a language.
func blocks(page, language string) []string {
	var texts []string
	for _, match := range fence.FindAllStringSubmatch(page, -1) {
		if match[1] == language {
			texts = append(texts, match[2])
		}
	}
	return texts
}
