//go:build !amd64 || purego

package multihash

import "github.com/packrat-build/packrat/internal/spec"

func sumSideBySide(files [][]byte, _ []spec.Hash) []int { return everyPosition(files) }
