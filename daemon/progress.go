package daemon

import (
	"sync"
	"time"
)

// forgetAfter is how long a target counts as under way without a word. A job that is cancelled says none.
const forgetAfter = 2 * time.Second

// underWay holds how far each running job is. The zero value is ready, and it is safe for concurrent use.
type underWay struct {
	mu     sync.Mutex
	latest map[string]heard // by ID
}

type heard struct {
	done float64
	at   time.Time
}

// noteProgress hears of every job in the daemon, whoever asked for it.
func (d *daemon) noteProgress(id string, done float64) {
	d.underWay.set(id, done)
	if d.Progress != nil {
		d.Progress(id, done)
	}
}

func (u *underWay) set(id string, done float64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.latest == nil {
		u.latest = map[string]heard{}
	}
	u.latest[id] = heard{done, time.Now()}
	if done >= 1 {
		delete(u.latest, id)
	}
}

func (u *underWay) all() map[string]float64 {
	u.mu.Lock()
	defer u.mu.Unlock()
	all := map[string]float64{}
	for id, h := range u.latest {
		if time.Since(h.at) < forgetAfter {
			all[id] = h.done
		}
	}
	return all
}
