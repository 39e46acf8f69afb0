//go:build !amd64 || purego

package vp8

// run holds the kernels in use.
var run = plain
