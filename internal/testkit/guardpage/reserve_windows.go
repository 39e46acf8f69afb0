package guardpage

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

// reserve returns size bytes, a whole number of pages, with a guard on both sides.
func reserve(size int) (usable []byte, release func() error, err error) {
	whole, err := windows.VirtualAlloc(0, uintptr(size+2*guardBytes), windows.MEM_RESERVE, windows.PAGE_NOACCESS)
	if err != nil {
		return nil, nil, err
	}
	release = func() error { return windows.VirtualFree(whole, 0, windows.MEM_RELEASE) }
	start, err := windows.VirtualAlloc(whole+guardBytes, uintptr(size), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, nil, errors.Join(err, release())
	}
	// The address is outside Go's heap, so it is safe to read it as a pointer.
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&start)), size), release, nil
}
