package disk

import (
	"errors"
	"io/fs"
	"os"
)

// RenameNew moves a file to a name that nothing has. If something has it, the error is fs.ErrExist.
func RenameNew(from, to string) error {
	err := renameNew(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// Not every file system has that call, nor links.
	if os.Link(from, to) == nil {
		return os.Remove(from)
	}
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return Rename(from, to)
}

// Displace moves a file over another, which is not destroyed but gets the unused name aside. After
// an error, both are where they were.
func Displace(from, to, aside string) error {
	if err := Rename(from, aside); err != nil {
		return err
	}
	if exchange(to, aside) == nil {
		return nil
	}
	if err := Rename(aside, from); err != nil {
		return err
	}
	return displaceInSteps(from, to, aside)
}

// displaceInSteps is Displace where two files cannot be exchanged. With a link, the name is never
// without a file.
func displaceInSteps(from, to, aside string) error {
	if os.Link(to, aside) == nil {
		err := Rename(from, to)
		if err != nil {
			_ = os.Remove(aside)
		}
		return err
	}
	if err := Rename(to, aside); err != nil {
		return err
	}
	err := RenameNew(from, to)
	if err != nil {
		_ = RenameNew(aside, to)
	}
	return err
}
