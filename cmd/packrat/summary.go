package main

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/internal/spec/bytesize"
)

// summaries prints a line for each target, in columns.
func (t *terminal) summaries(reports []spec.Report) {
	width := 0
	for _, r := range reports {
		width = max(width, utf8.RuneCountInString(r.Name))
	}
	for _, r := range reports {
		t.say("%-*s  %s", width, r.Name, figures(r))
		if len(r.Encodings) > 0 {
			t.say("%-*s  %s", width, "", encodings(r.Encodings))
		}
		if r.Repacked != "" && r.Status != spec.StatusStale {
			t.say("%-*s  packed afresh, because %s", width, "", r.Repacked)
		}
		if r.Status == spec.StatusStale {
			for _, reason := range r.Reasons {
				t.say("  - %s", reason)
			}
		}
	}
}

// encodings gives the bytes and fidelity of an atlas's pages in each encoding.
func encodings(reports []spec.EncodingReport) string {
	parts := make([]string, len(reports))
	for i, e := range reports {
		fidelity := "exact"
		if e.PSNR != nil {
			fidelity = fmt.Sprintf("%.1f dB", *e.PSNR)
		}
		parts[i] = fmt.Sprintf("%s %s (%s)", e.Encoding, bytesize.Format(e.Bytes), fidelity)
	}
	return strings.Join(parts, ", ")
}

func figures(r spec.Report) string {
	switch {
	case r.Status == spec.StatusFailed && r.Bytes > 0:
		return "failed    its outputs are left as they were"
	case r.Status == spec.StatusFailed:
		return r.Status
	case r.Kind != spec.KindAtlas:
		ran := ""
		if r.Ran > 0 {
			ran = count(r.Ran, "run ", "runs")
		}
		return fmt.Sprintf("%-8s %13s %9s %21s %8s", r.Status, count(r.Files, "file  ", "files "), ran, bytesize.Format(r.Bytes), duration(r.Millis))
	}
	size := bytesize.Format(r.Bytes)
	if r.Pending {
		size = "encoding"
	}
	return fmt.Sprintf("%-8s %13s %9s %4.0f%% full %10s %8s", r.Status,
		count(r.Frames, "frame ", "frames"), count(r.Pages, "page ", "pages"), r.Fill*100, size, duration(r.Millis))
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
