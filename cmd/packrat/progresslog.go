package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

const (
	// firstLineAfter keeps the lines away from all but long builds.
	firstLineAfter = 5 * time.Second
	lineInterval   = 10 * time.Second
	// breakAfter is a silence that ends a stretch of work, since work that goes on reports far more often.
	breakAfter = 2 * time.Second
	// pauseAfter is one that ends it when all its targets are done, since a build goes straight on to the next.
	pauseAfter = 500 * time.Millisecond
	// maxNamed is the most targets that one line names.
	maxNamed = 4
)

// progressLog tells of long work by a line now and then, where a bar would be in the way.
type progressLog struct {
	running      map[string]float64 // by target
	finished     map[string]bool
	began, heard time.Time
	due          time.Duration // since began
}

// add returns the line to print, if one is due.
func (l *progressLog) add(target string, done float64, now time.Time) string {
	if l.isOver(target, done, now) {
		*l = progressLog{running: map[string]float64{}, finished: map[string]bool{}, began: now, due: firstLineAfter}
	}
	if done >= 1 {
		if _, ran := l.running[target]; ran {
			l.heard = now
		}
		delete(l.running, target)
		l.finished[target] = true
		return ""
	}
	l.running[target], l.heard = done, now
	age := now.Sub(l.began)
	if age < l.due {
		return ""
	}
	l.due = age + lineInterval
	return fmt.Sprintf("still building after %d s: %s", int(age.Seconds()), percentages(l.running))
}

// isOver reports whether a word of progress belongs to other work than the earlier ones.
func (l *progressLog) isOver(target string, done float64, now time.Time) bool {
	silence := now.Sub(l.heard)
	if len(l.running) > 0 {
		return silence > breakAfter
	}
	return silence > pauseAfter || l.finished[target] && done < 1
}

// percentages says how far some targets are, as in "hero 40%, world 5%".
func percentages(done map[string]float64) string {
	var parts []string
	for _, target := range slices.Sorted(maps.Keys(done)) {
		parts = append(parts, fmt.Sprintf("%s %d%%", target, int(100*done[target])))
	}
	if more := len(parts) - maxNamed; more > 0 {
		parts = append(parts[:maxNamed], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, ", ")
}
