//go:build !amd64 || purego

package pngread

func (*Unfilterer) unfilterVector(_, _ []byte, _, _, _ int) bool { return false }

func widenRGBVector(_, _ []byte) int { return 0 }
