//go:build !(amd64 || arm64) || purego

package raster

func expandVector(_, _ []byte, _ *Palette) int { return 0 }

func turnVector(_, _, _, _, _ []byte, _, _ int) int { return 0 }

func transposeVector(_ *[8][turnedRun]byte, _ []byte, _, _, _ int) int { return 0 }

func premultiplyVector([]byte) int { return 0 }

func clearVector([]byte) int { return 0 }

func skipForwardVector(_ []byte, _, _ uint64) int { return 0 }

func skipBackwardVector(_ []byte, _, _ uint64) int { return 0 }
