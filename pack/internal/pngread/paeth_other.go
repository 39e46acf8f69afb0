//go:build !(amd64 || arm64) || purego

package pngread

func undoPaeth(row, above []byte, step int) {
	undoPaethFrom(row, above, step, 0)
}
