package graph

import (
	"fmt"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/internal/base/paged"
)

func TestAnEditedListIsLikeANewOne(t *testing.T) {
	list := make([]File, 2*paged.PageSize+5)
	for i := range list {
		list[i].Path = fmt.Sprintf("%04d", i)
	}
	files := NewFiles(list)
	for _, positions := range [][]int{{0}, {paged.PageSize - 1, paged.PageSize}, {len(list) - 1}} {
		var edited []File
		var want, got []string
		for _, at := range positions {
			f := *files.At(at)
			f.Hash[0]++
			edited, want = append(edited, f), append(want, f.Path+" changed")
		}
		before := files
		files = files.With(edited)
		for f, change := range files.Since(before) {
			got = append(got, f.Path+" "+string(change))
		}
		key, fresh := Inputs{Files: files}.Sum(), NewFiles(slices.Clone(files.Slice()))
		if key != (Inputs{Files: fresh}).Sum() || key == (Inputs{Files: before}).Sum() || !slices.Equal(got, want) || !slices.Equal(files.Paths(), fresh.Paths()) {
			t.Errorf("after an edit at %v, the key is wrong or the changes are %v", positions, got)
		}
	}
}
