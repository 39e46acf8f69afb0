package parallel

import (
	"sync"
	"testing"
)

func TestPanicOfAnyWorkerReachesTheCaller(t *testing.T) {
	const workers = 4
	for culprit := range workers {
		var started sync.WaitGroup
		started.Add(workers)
		got := func() (value any) {
			defer func() { value = recover() }()
			Limit(workers, workers, func(i int) {
				// Each item waits for the others, so each has a goroutine of its own.
				started.Done()
				started.Wait()
				if i == culprit {
					panic(i)
				}
			})
			return nil
		}()
		if got != culprit {
			t.Errorf("recovered %v, want %d", got, culprit)
		}
	}
}
