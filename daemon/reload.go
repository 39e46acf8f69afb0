package daemon

import (
	"path/filepath"
	"time"

	"github.com/packrat-build/packrat/config"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build"
	"github.com/packrat-build/packrat/internal/spec"
)

const (
	// configSettle is waited out before the config is read. Unlike half an image, half a config
	// can be valid, and would remove the atlases it lacks.
	configSettle = 100 * time.Millisecond
	// configGrace is how much longer a config must stay broken before that is reported.
	configGrace = 300 * time.Millisecond
)

// configState is the loop's knowledge of the config file.
type configState struct {
	configDue    time.Time     // when to read it; zero if it has not changed
	lockDue      time.Time     // likewise for the lock
	configHash   spec.Hash     // of the text that was last read
	configErrors spec.Problems // standing; the last good config is in use
}

func (d *daemon) configChanged() {
	d.configDue = d.clock.Now().Add(configSettle)
	d.configSettles.Store(true)
}

// reloadConfig follows the config file, unless it is broken. If patient, a mistake is
// reported only when the same text is read twice.
func (d *daemon) reloadConfig(patient bool) {
	old := d.config.Load()
	d.configDue = time.Time{}
	text, _, _ := disk.Read(old.File, spec.MaxConfigBytes)
	hash := spec.Sum(text)
	unchanged := hash == d.configHash
	d.configHash = hash
	project, err := build.Load(old.File)
	if err != nil && patient && !unchanged {
		d.configDue = d.clock.Now().Add(configGrace)
		return
	}
	d.configErrors = spec.ProblemsOf(filepath.Base(old.File), err)
	if err != nil {
		return
	}
	if project.Serve.Addr != old.Serve.Addr || project.Serve.Poll != old.Serve.Poll {
		d.callbacks.notice("a new `addr` or `poll` takes effect when the daemon is started again")
	}
	d.useConfig(project)
}

// useConfig makes the loop follow a config from its next turn on.
func (d *daemon) useConfig(project *config.Project) {
	old := d.config.Swap(project)
	if d.store.Load() == nil || old.Cache != project.Cache {
		d.store.Store(d.builder.OpenStore(project, d.CacheDir, d.callbacks.warn))
	}
	d.builder.Memory.SetBudget(project.Serve.Memory)
	d.resolveAt = d.clock.Now()
}
