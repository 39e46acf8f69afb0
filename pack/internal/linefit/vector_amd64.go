//go:build !purego

package linefit

import (
	"golang.org/x/sys/cpu"

	"github.com/packrat-build/packrat/pack/internal/texel"
)

// The vector routines work on every lane. What they leave in one that is not in use means nothing.

var useAVX2 = cpu.X86.HasAVX2

//go:noescape
func surveyAVX2(p *pixels, straight bool)

//go:noescape
func fitAVX2(l *Line, p *pixels)

//go:noescape
func solveAVX2(l *Line)

//go:noescape
func senseAVX2(l *Line)

//go:noescape
func roundAVX2(l *Line, s *LaneSteps, margins, lowMargin float32)

//go:noescape
func stepErrorAVX2(l *Line, s *Steps, sum *Floats)

//go:noescape
func placeAVX2(l *Line, s *LaneSteps, lanes Lanes)

//go:noescape
func snapAVX2(l *Line, grids *Grids, least *Floats)

//go:noescape
func chooseAVX2(t *Terms, choices []Choice, scaled *Floats, best *[2][Width]Ranked)

//go:noescape
func showAVX2(m *moments, p *pixels, straight bool)

//go:noescape
func addErrorAVX2(planes *[4]*[8]Words, sets, black, held *Words, sum *Floats)

//go:noescape
func claimAVX2(shown, keys *[16]Words, number uint32, centre *Words)

//go:noescape
func groupAVX2(shown, keys *[16]Words, number uint32, set, mean *Words)

//go:noescape
func compareAVX2(sheets []sheet, first, second Set, three bool, best *shortlist)

//go:noescape
func paintAVX2(p *Painting, dst *texel.Block, wide bool)
