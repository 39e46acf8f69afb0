package pack

import (
	"sync"
	"testing"
)

func TestBuildsThatShareABudgetAllGetTheirTurn(t *testing.T) {
	for _, size := range []int64{1, 3000, 30_000, 300_000} {
		budget := NewBudget(size)
		var wg sync.WaitGroup
		for n := range 4 {
			in := input(new(memory), 60, 0)
			in.Budget = budget
			if n == 0 {
				in.Files[len(in.Files)-1].Hash[0]++
			}
			wg.Go(func() {
				if _, err := Build(t.Context(), in); (err != nil) != (n == 0) {
					t.Errorf("build %d with a budget of %d: %v", n, size, err)
				}
			})
		}
		wg.Wait()
		if budget.Free() != size || len(budget.filling) > 0 {
			t.Errorf("%d of %d bytes came back, and %d turns did not", budget.Free(), size, len(budget.filling))
		}
	}
}

func TestASmallBuildWaitsForNoTurn(t *testing.T) {
	in := input(new(memory), 60, 0)
	in.Budget = NewBudget(1 << 30)
	in.Budget.filling <- struct{}{}
	if build(t, in); len(in.Budget.filling) != 1 {
		t.Error("it took away another's turn")
	}
}

func TestALargeBuildAsksForItsTurnAndPassesItOn(t *testing.T) {
	in := input(new(memory), 200, 0)
	in.Budget = NewBudget(30_000)
	in.Budget.filling = make(chan struct{}) // so that this test hears of both
	done := make(chan error)
	go func() {
		_, err := Build(t.Context(), in)
		done <- err
	}()
	select {
	case <-in.Budget.filling:
	case err := <-done:
		t.Fatalf("it ended without asking: %v", err)
	}
	select {
	case in.Budget.filling <- struct{}{}:
	case err := <-done:
		t.Fatalf("it ended without passing its turn on: %v", err)
	}
	if err := <-done; err != nil {
		t.Error(err)
	}
}
