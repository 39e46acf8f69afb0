package main

import (
	"fmt"
	"unicode/utf8"

	"github.com/packrat-build/packrat/internal/bytesize"
	"github.com/packrat-build/packrat/internal/spec"
)

// summaries prints a line for each atlas, in columns.
func (t *terminal) summaries(reports []spec.Report) {
	width := 0
	for _, r := range reports {
		width = max(width, utf8.RuneCountInString(r.Name))
	}
	for _, r := range reports {
		t.say("%-*s  %s", width, r.Name, figures(r))
		if r.Status == spec.StatusStale {
			for _, reason := range r.Reasons {
				t.say("  - %s", reason)
			}
		}
	}
}

func figures(r spec.Report) string {
	switch {
	case r.Status == spec.StatusFailed && r.Bytes > 0:
		return "failed    its outputs are left as they were"
	case r.Status == spec.StatusFailed:
		return r.Status
	}
	return fmt.Sprintf("%-8s %13s %9s %4.0f%% full %10s %8s", r.Status,
		count(r.Frames, "frame ", "frames"), count(r.Pages, "page ", "pages"), r.Fill*100, bytesize.Format(r.Bytes), duration(r.Millis))
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func duration(millis float64) string {
	switch {
	case millis < 10:
		return fmt.Sprintf("%.1f ms", millis)
	case millis < 1000:
		return fmt.Sprintf("%.0f ms", millis)
	}
	return fmt.Sprintf("%.1f s", millis/1000)
}
