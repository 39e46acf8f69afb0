package build

import (
	"slices"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/build/publish"
	"github.com/packrat-build/packrat/internal/build/scan"
)

// Inputs is graph.Inputs with its files in a list that a save need not copy. The embedded one has none.
type Inputs struct {
	graph.Inputs
	Files scan.Files
}

// Record is a graph.Record as it is held in memory, with its files as in Inputs.
type Record struct {
	graph.Record
	Files scan.Files
}

func loadRecord(stored *graph.Record) *Record {
	r := &Record{*stored, paged.Of(stored.Files)}
	r.Inputs.Files = nil
	return r
}

// doubtStamps has each file of a record that was just read hashed once more.
func doubtStamps(r *graph.Record) {
	for i, stamp := range r.Stamps {
		r.Stamps[i] = stamp.Doubted()
	}
	for _, files := range [][]graph.File{r.Files, r.Extras} {
		for i := range files {
			files[i].Stamp = files[i].Stamp.Doubted()
		}
	}
}

// published returns the outputs, each with its stamp.
func (r *Record) published() []publish.File {
	files := make([]publish.File, len(r.Outputs))
	for i, o := range r.Outputs {
		files[i] = publish.File{Name: o.Name, Hash: o.Hash, Size: o.Size, Stamp: r.Stamps[i]}
	}
	return files
}

// stored returns r as the graph keeps it.
func (r *Record) stored() *graph.Record {
	whole := r.Record
	whole.Files = r.Files.Slice()
	return &whole
}

// orEarlier returns was in place of a record that says the same, so that a build which changed
// nothing writes nothing.
func orEarlier(now, was *Record) *Record {
	same := was != nil && was.Key == now.Key && was.State == now.State && was.Live == now.Live && was.Out == now.Out &&
		slices.Equal(was.Reasons, now.Reasons) && slices.Equal(was.Outputs, now.Outputs) && slices.Equal(was.Stamps, now.Stamps) &&
		slices.Equal(was.Files.Without(now.Files), now.Files.Without(was.Files)) && slices.Equal(was.Extras, now.Extras)
	if same {
		return was
	}
	return now
}
