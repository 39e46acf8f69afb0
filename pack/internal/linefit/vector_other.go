//go:build !amd64 || purego

package linefit

import "github.com/packrat-build/packrat/pack/internal/texel"

// With no vector routines, none of these is called.
const useAVX2 = false

func surveyAVX2(*pixels, bool)                                    {}
func fitAVX2(*Line, *pixels)                                      {}
func senseAVX2(*Line)                                             {}
func solveAVX2(*Line)                                             {}
func roundAVX2(*Line, *LaneSteps, float32, float32)               {}
func stepErrorAVX2(*Line, *Steps, *Floats)                        {}
func placeAVX2(*Line, *LaneSteps, Lanes)                          {}
func snapAVX2(*Line, *Grids, *Floats)                             {}
func chooseAVX2(*Terms, []Choice, *Floats, *[2][Width]Ranked)     {}
func showAVX2(*moments, *pixels, bool)                            {}
func addErrorAVX2(*[4]*[8]Words, *Words, *Words, *Words, *Floats) {}
func claimAVX2(*[16]Words, *[16]Words, uint32, *Words)            {}
func groupAVX2(*[16]Words, *[16]Words, uint32, *Words, *Words)    {}
func compareAVX2([]sheet, Set, Set, bool, *shortlist)             {}
func paintAVX2(*Painting, *texel.Block, bool)                     {}
