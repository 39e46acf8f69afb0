package daemon

import (
	"path/filepath"
	"time"

	"github.com/packrat-build/packrat/internal/disk"
	"github.com/packrat-build/packrat/internal/pipeline"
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
	configHash   spec.Hash     // of the text that was last read
	configErrors spec.Problems // standing; the last good config is in use
	warned       spec.Problems
}

func (d *daemon) configChanged() { d.configDue = time.Now().Add(configSettle) }

// reloadConfig follows the config file, unless it is broken. With patience, a mistake is
// reported only when the same text is read twice.
func (d *daemon) reloadConfig(patience bool) {
	old := d.project.Load()
	d.configDue = time.Time{}
	text, _, _ := disk.Read(old.File, spec.MaxConfigBytes)
	hash := spec.Sum(text)
	unchanged := hash == d.configHash
	d.configHash = hash
	project, err := pipeline.Load(old.File)
	if err != nil && patience && !unchanged {
		d.configDue = time.Now().Add(configGrace)
		return
	}
	if d.configErrors = spec.ProblemsOf(filepath.Base(old.File), err); err == nil {
		if project.Serve.Addr != old.Serve.Addr || project.Serve.Poll != old.Serve.Poll {
			d.ears.notice("a new `addr` or `poll` takes effect when the daemon is started again")
		}
		d.project.Store(project)
		d.pipeline.Reconfigure(project)
	}
	d.reconcile()
}
