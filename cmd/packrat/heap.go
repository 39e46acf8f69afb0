package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The least garbage that may gather between two collections. Most builds never make that much.
const (
	buildSlack  = 80 << 20
	daemonSlack = 24 << 20
)

// paceCollector lets garbage grow to slack bytes or 40% of the live heap, whichever is more, unless
// the user has set GOGC. Go's own pace would collect a small heap all the time, and let a large
// one, which is mostly pixels and cheap to collect, double.
func paceCollector(slack uint64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	const smallest = 4 << 20 // the runtime takes no heap for less
	debug.SetGCPercent(int(max(40, 100*slack/max(live[0].Value.Uint64(), smallest))))
	runtime.AddCleanup(new(*int), paceCollector, slack) // runs after the next collection
}
