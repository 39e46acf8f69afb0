package build

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
)

var (
	someStep  = partStep(stepKey("some"), false)
	someBytes = []byte("what the step makes")
	someFile  = spec.Output{Name: ".bin", Hash: spec.Sum(someBytes), Size: int64(len(someBytes))}
)

// takeSome has a job take someStep, and reports whether it had to be done.
func (f *fixture) takeSome(j *Job) (done bool) {
	f.Helper()
	outputs, err := j.take(f.Context(), someStep, func() ([]spec.Output, error) {
		done = true
		j.stash.Put(someFile.Hash, someBytes)
		return []spec.Output{someFile}, nil
	}, func(r *graph.Result) { j.session.Store.LinkResult(r) })
	f.must(err)
	if len(outputs) != 1 || outputs[0] != someFile {
		f.Errorf("the step gave %+v", outputs)
	}
	return done
}

func TestWhereAStepIsTakenFrom(t *testing.T) {
	type outcome struct{ done, restored bool }
	fromRecord, fromCache, done := outcome{}, outcome{restored: true}, outcome{done: true}
	for name, c := range map[string]struct {
		trust                  trust
		recorded, cached, lost bool
		want                   outcome
	}{
		"new":                         {want: done},
		"recorded":                    {recorded: true, want: fromRecord},
		"cached":                      {cached: true, want: fromCache},
		"recorded and cached":         {recorded: true, cached: true, want: fromRecord},
		"lost, but not looked at":     {cached: true, lost: true, want: fromCache},
		"checked, and cached":         {trust: trustChecked, cached: true, want: fromCache},
		"checked, and recorded":       {trust: trustChecked, recorded: true, cached: true, want: fromRecord},
		"checked, and lost":           {trust: trustChecked, cached: true, lost: true, want: done},
		"checked, and only on record": {trust: trustChecked, recorded: true, want: done},
		"forced":                      {trust: trustNothing, recorded: true, cached: true, want: done},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, heroAtlas)
			if c.cached {
				f.takeSome(f.job())
			}
			if c.lost {
				f.remove(f.cacheFile(someFile.Hash))
			}
			j := f.job()
			j.plan.trust = c.trust
			if c.recorded {
				whole := spec.Output{Name: "a.bin", Hash: someFile.Hash, Size: someFile.Size, Origin: spec.Origin{Step: someStep.key, Ending: ".bin"}}
				j.steps.learnParts(&graph.Result{Outputs: []spec.Output{whole}})
			}
			got := outcome{f.takeSome(j), j.steps.restored.Load()}
			if got != c.want || j.steps.worked.Load() != got.done {
				t.Errorf("got %+v and worked = %v, want %+v", got, j.steps.worked.Load(), c.want)
			}
		})
	}
}

func TestAStepIsNotDoneAgainByALaterJob(t *testing.T) {
	f := newFixture(t, heroAtlas)
	if !f.takeSome(f.job()) {
		t.Fatal("a new step was not done")
	}
	if f.takeSome(f.job()) {
		t.Error("the next job did it again")
	}
}

func TestAStepThatFailsLeavesNothing(t *testing.T) {
	f, failure := newFixture(t, heroAtlas), errors.New("no")
	j := f.job()
	_, err := j.take(t.Context(), someStep, func() ([]spec.Output, error) { return []spec.Output{someFile}, failure },
		func(*graph.Result) { t.Error("its result was linked") })
	if !errors.Is(err, failure) || j.steps.worked.Load() || !f.takeSome(j) {
		t.Errorf("got %v; want the failure, no work counted, and the step still to do", err)
	}
}

func TestABadCachedResultIsRefusedAndReplaced(t *testing.T) {
	for name, spoil := range map[string]func(*graph.Result){
		"damaged":           nil,
		"of another step":   func(r *graph.Result) { r.Key = stepKey("other") },
		"empty":             func(r *graph.Result) { r.Outputs = nil },
		"in another folder": func(r *graph.Result) { r.Outputs[0].Name = "/../a.bin" },
		"with a backslash":  func(r *graph.Result) { r.Outputs[0].Name = `\..\a.bin` },
		"too large":         func(r *graph.Result) { r.Outputs[0].Size = maxOutputBytes + 1 },
		"with a source":     func(r *graph.Result) { r.Outputs[0].Source = "../secret" },
	} {
		t.Run(name, func(t *testing.T) {
			f, r := newFixture(t, heroAtlas), &graph.Result{Key: someStep.key, Outputs: []spec.Output{someFile}}
			if spoil != nil {
				spoil(r)
			}
			f.session().Store.LinkResult(r, someStep.key)
			if data := graph.EncodeResult(r); spoil == nil {
				f.write(f.cacheFile(spec.Sum(data)), make([]byte, len(data)))
			}
			if !f.takeSome(f.job()) || f.takeSome(f.job()) || len(f.warnings) != 1 {
				t.Errorf("want the step done just once, and one warning; got %d", len(f.warnings))
			}
		})
	}
}

func TestStepsOf(t *testing.T) {
	one, two := stepKey(1), stepKey(2)
	out := func(step spec.Key, source, ending string) spec.Output {
		return spec.Output{Name: "stem" + ending, Origin: spec.Origin{Step: step, Source: source, Ending: ending}}
	}
	result := func(key spec.Key, names ...string) *graph.Result {
		r := &graph.Result{Key: key}
		for _, name := range names {
			r.Outputs = append(r.Outputs, spec.Output{Name: name})
		}
		return r
	}
	page := spec.Output{Hash: spec.Hash{1}, Size: 2, OutputRole: spec.OutputRole{Page: 3}, Origin: spec.Origin{Loss: spec.Loss{Visible: 4}}}
	published := page
	published.Name, published.Step = "atlas.png", one
	for name, c := range map[string]struct {
		outputs []spec.Output
		want    []*graph.Result
	}{
		"a copy":      {[]spec.Output{out(spec.Key{}, "a", ".txt")}, nil},
		"two outputs": {[]spec.Output{out(one, "a", ".png"), out(one, "a", "@2x.png")}, []*graph.Result{result(one, ".png", "@2x.png")}},
		"two steps":   {[]spec.Output{out(one, "", ".png"), out(two, "", ".webp")}, []*graph.Result{result(one, ".png"), result(two, ".webp")}},
		"equal files": {[]spec.Output{out(one, "a", ".png"), out(one, "b", ".png")}, []*graph.Result{result(one, ".png"), result(one, ".png")}},
		"a page":      {[]spec.Output{published}, []*graph.Result{{Key: one, Outputs: []spec.Output{page}}}},
	} {
		if got := stepsOf(&graph.Result{Outputs: c.outputs}); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, show(got), show(c.want))
		}
	}
}

func show(results []*graph.Result) (text string) {
	for _, r := range results {
		text += fmt.Sprintf("\n%+v", *r)
	}
	return text
}

func TestAJobDoesAStepOnce(t *testing.T) {
	f := newFixture(t, heroAtlas)
	j := f.job()
	if !f.takeSome(j) || f.takeSome(j) {
		t.Error("want the step done the first time, and only then")
	}
}
