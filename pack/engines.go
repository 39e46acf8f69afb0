package pack

import (
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/export"
)

// engineAdvice says what the engines behind the atlas's formats cannot do with it. It is apart
// from writing the manifests, which a build may reuse.
func engineAdvice(r *request, s *state) advice {
	main := &s.variants[0]
	warnings, notes := export.Advise(r.Options, s.plan.Animations, func(key string) int {
		return main.Places[main.slotOf[s.plan.Position[key]]].Page
	})
	var said advice
	for _, message := range warnings {
		said.warnings = append(said.warnings, spec.Problem{File: r.Root, Message: message})
	}
	for _, message := range notes {
		said.notes = append(said.notes, spec.Problem{File: r.Root, Message: message})
	}
	return said
}
