package switching_test

import "testing"

func TestWhatTheOldToolWasToldToLeaveUndoneStaysSo(t *testing.T) {
	t.Parallel()
	const off = `<key>alphaHandling</key><enum>ClearTransparentPixels</enum>` +
		`<key>globalSpriteSettings</key><struct><key>extrude</key><uint>0</uint></struct>`
	for more, want := range map[string][]string{off: {"extrude = 0", `alpha = "clear"`}, "": {"!extrude", "!alpha"}} {
		sources, frames := art("art", "one", "two", "three")
		g := switched(t, sources, plain.pack(frames), text("s.tps", tps(plain.data, "art", more)))
		g.wantVerdicts(verdict{File: plain.data, Verdict: "same"})
		g.wantConfig(want...)
	}
}
