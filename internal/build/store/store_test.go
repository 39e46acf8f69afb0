package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/packrat-build/packrat/cache"
	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/spec"
)

func withOutput(t *testing.T, written, onDisk string) (*Store, spec.Hash) {
	s, dir, hash := New(NewMemory(), nil, nil), t.TempDir(), spec.Sum([]byte(written))
	if err := os.WriteFile(filepath.Join(dir, "out"), []byte(onDisk), 0o666); err != nil {
		t.Fatal(err)
	}
	s.Published("atlas", dir, []spec.Output{{Name: "out", Hash: hash, Size: int64(len(written))}})
	return s, hash
}

func TestAnOutputIsCheckedWhenItIsRead(t *testing.T) {
	for onDisk, want := range map[string]string{"a\nb\n": "a\nb\n", "a\r\nb\r\n": "a\nb\n", "a\nc\n": ""} {
		s, hash := withOutput(t, "a\nb\n", onDisk)
		if got, err := s.Get(hash); string(got) != want || (err == nil) != (want != "") {
			t.Errorf("%q reads as %q, %v", onDisk, got, err)
		}
	}
}

func TestAnyNumberOfReadersShareOneCopy(t *testing.T) {
	s, hash := withOutput(t, "a page", "a page")
	copies := map[*byte]bool{}
	var returns []func()
	for range 60 {
		data, giveBack, err := s.Borrow(hash)
		if err != nil {
			t.Fatal(err)
		}
		copies[&data[0]], returns = true, append(returns, giveBack)
	}
	for _, giveBack := range returns {
		giveBack()
	}
	if len(copies) != 1 || len(s.loans) != 0 {
		t.Errorf("%d copies were made, and %d stay", len(copies), len(s.loans))
	}
}

func TestAnOutputThatWasWrittenOverIsNotTakenOnItsStamp(t *testing.T) {
	s, dir, hash := New(NewMemory(), nil, nil), t.TempDir(), spec.Sum([]byte("page"))
	file := filepath.Join(dir, "out")
	if err := os.WriteFile(file, []byte("page"), 0o666); err != nil {
		t.Fatal(err)
	}
	s.Published("atlas", dir, []spec.Output{{Name: "out", Hash: hash, Size: 4, Stamp: disk.SetMark(file, hash).Stamp(file)}})
	if got, err := s.Get(hash); string(got) != "page" {
		t.Errorf("it reads as %q, %v", got, err)
	}
	if err := os.WriteFile(file, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := s.Get(hash); err == nil {
		t.Errorf("it reads as %q", got)
	}
}

func TestWhatIsRereadIsCheckedAgainstItsChecksum(t *testing.T) {
	dir, data := t.TempDir(), []byte("a page")
	s, hash := New(NewMemory(), cache.Open("", dir, 0), func(string) {}), spec.Sum(data)
	s.Save(hash, data)
	if got, err := s.Reread(hash, cache.ReceiptOf(data)); string(got) != "a page" {
		t.Fatalf("it reads as %q, %v", got, err)
	}
	blobs, _ := filepath.Glob(filepath.Join(dir, "*", "*.blob"))
	if len(blobs) != 1 || os.WriteFile(blobs[0], []byte("a cage"), 0o666) != nil {
		t.Fatalf("the blob cannot be damaged: %q", blobs)
	}
	if got, err := s.Reread(hash, cache.ReceiptOf(data)); !errors.Is(err, ErrLost) {
		t.Errorf("once damaged, it reads as %q, %v", got, err)
	}
}
