package colour

// The code points of ITU-T H.273, by which a PNG's cICP chunk names a space.
var (
	codedPrimaries = map[byte]Primaries{
		1: SRGB, 9: rec2020, 12: displayP3,
		5:  {d65, {0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}},            // PAL
		6:  {d65, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}},      // NTSC
		11: {{0.314, 0.351}, displayP3[1], displayP3[2], displayP3[3]}, // cinemas' P3
	}
	codedCurves = map[byte]Curve{
		1: videoCurve, 6: videoCurve, 14: videoCurve, 15: videoCurve,
		4: Gamma(2.2), 5: Gamma(2.8), 8: Gamma(1), 13: SRGBCurve,
	}
)

// videoCurve is how a screen shows Rec. 709 and Rec. 2020 (BT.1886).
var videoCurve = Gamma(2.4)

// Coded returns the space of two code points, or nil if either is unknown, as those of HDR are.
// Without the full range, black is 16 and white 235.
func Coded(primaries, transfer byte, fullRange bool) *Space {
	p, known := codedPrimaries[primaries]
	curve := codedCurves[transfer]
	switch {
	case !known || curve == nil:
		return nil
	case fullRange:
		return NewSpace(p, curve)
	}
	return NewSpace(p, func(x float64) float64 { return curve((times(x, 255) - 16) / 219) })
}
