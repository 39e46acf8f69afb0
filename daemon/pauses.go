package daemon

import (
	"time"

	"github.com/packrat-build/packrat/daemon/internal/schedule"
	"github.com/packrat-build/packrat/internal/build"
)

const (
	// longestTidy is how long a program waits for old outputs to go. An index that fails keeps them.
	longestTidy = time.Second
	// A program that changes its own dependency would start itself again at once, for ever. After so
	// many builds of that kind in a row, it rests between them.
	restlessBuilds = 3
	rest           = 2 * time.Second
)

// pauses is the reasons for which a group's program is not started just now.
type pauses struct {
	untidySince time.Time
	restless    int // builds in a row
	restEnds    time.Time
}

// holds reports whether to put a build off. meetsOldOutputs says that the program would see some.
func (p *pauses) holds(meetsOldOutputs bool, now time.Time) bool {
	if !meetsOldOutputs {
		p.untidySince = time.Time{}
		return now.Before(p.restEnds)
	}
	p.untidySince = schedule.Earliest(p.untidySince, now)
	return now.Before(p.restEnds) || now.Sub(p.untidySince) < longestTidy
}

func (p *pauses) note(r *build.Result, now time.Time) {
	p.restless++
	if r.Failure != build.Restless {
		p.restless, p.restEnds = 0, time.Time{}
	}
	if p.restless >= restlessBuilds {
		p.restEnds = now.Add(rest)
	}
}
