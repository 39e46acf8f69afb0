package pack

import (
	"fmt"

	"github.com/packrat-build/packrat/internal/spec"
)

// advice is what a step has to say about art that it could build.
type advice struct{ warnings, notes spec.Problems }

// adviseOnFrames gathers what decoding and naming had to say.
func adviseOnFrames(r *request, frames *frameSet) advice {
	var said advice
	transparent := false
	for _, s := range frames.sources.All() {
		for _, w := range s.Warnings {
			said.warnings = append(said.warnings, spec.Problem{File: r.path(s.path), Message: w})
		}
		for _, note := range s.Notes {
			said.notes = append(said.notes, spec.Problem{File: r.path(s.path), Message: note})
		}
		if !s.Opaque && !transparent {
			transparent = true
			said.warnings = append(said.warnings, spec.Problemf(r.path(s.path),
				`it has transparent pixels, which JPEG pages turn black; set image = "png" or "webp" to keep them`))
		}
	}
	said.notes = Fold(said.notes)
	said.warnings = append(said.warnings, frames.plan.Warnings...)
	if len(frames.plan.Frames) == 0 {
		said.warnings = append(said.warnings, spec.Problemf(r.Root,
			"the atlas %q has no sprites; add some here, or check its `include` and `exclude`", r.Options.Name))
	}
	return said
}

// Fold keeps the first file of each message, and counts the others, since a whole folder may have one colour profile.
func Fold(problems spec.Problems) (folded spec.Problems) {
	files := map[string]int{}
	for _, p := range problems {
		if files[p.Message] == 0 {
			folded = append(folded, p)
		}
		files[p.Message]++
	}
	for i, p := range folded {
		folded[i].Message += likewise(files[p.Message])
	}
	return folded
}

// likewise ends a note that stands for so many files.
func likewise(files int) string {
	if files == 1 {
		return ""
	}
	return fmt.Sprintf(" (files like this: %d)", files)
}
