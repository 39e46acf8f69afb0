//go:build !purego

package vp8

import "golang.org/x/sys/cpu"

// run holds the kernels in use.
var run = plain

func init() {
	if cpu.X86.HasAVX2 {
		run = kernels{
			gatherAVX2, scatterAVX2, pickAVX2, takeLeastAVX2, addEdgesAVX2, predictBlockAVX2, transformAVX2, restoreAVX2,
			guessAVX2, quantiseAVX2, smoothAVX2, toSamplesAVX2, spreadAVX2, sharpenAVX2, toColoursAVX2,
		}
	}
}

func gatherAVX2(n int, to []lanes, o *order, from []byte, at *starts)

func scatterAVX2(n int, from []lanes, o *order, to []byte, at *starts)

func pickAVX2(n int, out *block, options []block, which *lanes)

func takeLeastAVX2(n int, which *lanes, scores []lanes)

func addEdgesAVX2(n int, out *block, above, left *[4]lanes)

func predictBlockAVX2(n int, out *[blockModes]block, e *edge)

func transformAVX2(n int, out, source, predicted *block)

func restoreAVX2(n int, out, predicted, levels *block, dc *lanes, steps *[2]int16)

func guessAVX2(n int, score *lanes, coefficients *block, scale *lanes)

func quantiseAVX2(n int, levels *block, out *outcome, coefficients *block, q *quantiser, scale, above, left *lanes)

func smoothAVX2(n int, line []lanes, across, along int, limit *lanes, f *filter)

func toSamplesAVX2(luma, chroma samples, stride int, upper, lower []byte, leastAlpha int)

func spreadAVX2(to, from samples, stride, step int)

func sharpenAVX2(to []byte, from samples, stride int)

func toColoursAVX2(to, alphas, luma, near, far []byte)
