//go:build bevy

package desktop_test

func init() { engines["bevy"] = bevyStage }
