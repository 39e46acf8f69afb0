//go:build !purego

package multihash

import "golang.org/x/sys/cpu"

func init() { useLanes = cpu.X86.HasAVX2 }
