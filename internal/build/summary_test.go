package build

import (
	"fmt"
	"slices"
	"testing"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/paged"
)

func TestAnEditedSummaryIsLikeANewOne(t *testing.T) {
	list := make([]graph.File, 2*paged.PageSize+5)
	for i := range list {
		list[i].Path = fmt.Sprintf("%04d", i)
	}
	files := paged.Of(list)
	s := summarise(files, nil)
	recolour := func(_ int, f *graph.File) { f.Hash[0]++ }
	rename := func(_ int, f *graph.File) { f.Path += "b" }
	for _, positions := range [][]int{{0}, {paged.PageSize - 1, paged.PageSize}, {len(list) - 1}} {
		for _, edit := range []func(int, *graph.File){recolour, rename} {
			before := new(graph.Inputs).SumOfParts(s.parts)
			files = files.Edit(positions, edit)
			s = summarise(files, s)
			whole := graph.Inputs{Files: files.Slice()}
			key := new(graph.Inputs).SumOfParts(s.parts)
			if key != whole.Sum() || key == before || !slices.Equal(s.paths, PathsOf(whole.Files)) {
				t.Errorf("the summary is wrong after an edit at %v", positions)
			}
		}
	}
}
