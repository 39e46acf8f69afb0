package progress

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// watch runs some tasks one after another on a false clock, and returns what was reported. Each is of size 1,
// and is expected to take a second.
func watch(t *testing.T, tasks ...time.Duration) (reports []float64) {
	synctest.Test(t, func(*testing.T) {
		m := Start(func(done float64) { reports = append(reports, done) }, int64(len(tasks)), time.Second)
		for _, length := range tasks {
			end := m.Begin(1)
			time.Sleep(length)
			end()
		}
		m.Stop()
		time.Sleep(time.Minute)
	})
	return reports
}

func TestQuickWorkReportsNothing(t *testing.T) {
	if reports := watch(t, interval/3, interval/3); len(reports) > 0 {
		t.Errorf("got %v", reports)
	}
}

func TestOneLongTaskKeepsMoving(t *testing.T) {
	reports := watch(t, 20*time.Second+interval/2)
	if len(slices.Compact(reports)) != 200 || !slices.IsSorted(reports) || reports[0] > 0.2 || reports[199] >= 1 {
		t.Errorf("got %v", reports)
	}
}

func TestSlowTasksCorrectTheEstimate(t *testing.T) {
	const long = 100 * time.Second
	reports := watch(t, long, long)
	early := reports[(long+long/10)/interval] // a tenth of the way through the second
	if !slices.IsSorted(reports) || early < 0.55 || early > 0.6 {
		t.Errorf("at 55%% it says %v", early)
	}
}
