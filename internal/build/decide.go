package build

import (
	"github.com/packrat-build/packrat/graph"
	"github.com/packrat-build/packrat/internal/spec"
)

// Goal says which outputs are good enough.
type Goal uint8

// The goals.
const (
	// Canonical outputs are the bytes of a cold build.
	Canonical Goal = iota
	// Live outputs keep sprites where they are, and are compressed for speed.
	Live
	// Quick is Live, except that slow encodings, and with them all outputs, may be put off.
	Quick
	// Forced is Canonical, trusting no record and no cache.
	Forced
)

func (g Goal) allowsLive() bool { return g == Live || g == Quick }

// action is the least work that reaches a goal.
type action uint8

const (
	fresh   action = iota // the recorded result stands, and its outputs only need checking
	restore               // a cache may have the result; if none does, build
	rebuild               // build without asking a cache
)

// decision is an action and the reasons for it.
type decision struct {
	action  action
	reasons []string
}

// decide works out what a target needs. record may be nil, key is that of the inputs, and
// inMemory says that an earlier build of the target is at hand to start from.
func decide(record *graph.Record, inputs *graph.Inputs, key spec.Key, goal Goal, inMemory bool) decision {
	if goal == Forced {
		return decision{rebuild, []string{"--force was given"}}
	}
	canAdjust := goal.allowsLive() && inMemory
	switch {
	case record == nil || record.Key != key:
		if canAdjust {
			return decision{rebuild, record.Stale(inputs)}
		}
		return decision{restore, record.Stale(inputs)}
	case !record.Live || canAdjust:
		return decision{fresh, nil}
	}
	// A live result is in no cache, so it is believed only while it is in memory.
	return decision{restore, []string{"its outputs are the daemon's live ones"}}
}
