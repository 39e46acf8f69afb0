package cache

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

// largeBlob takes several buffers.
func largeBlob() (spec.Hash, []byte) {
	data := make([]byte, 300_001)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return spec.Sum(data), data
}

func TestADownloadIsCopiedOutAndCheckedAgain(t *testing.T) {
	r, c := newRig(t, "http", nil), Open("", filepath.Join(t.TempDir(), "new"), 0)
	h, data := largeBlob()
	r.Put(t.Context(), h, data)
	for _, known := range []Receipt{{}, ReceiptOf(data)} {
		if got, ok, err := r.Download(t.Context(), h, int64(len(data)), c); !ok || err != nil || got != ReceiptOf(data) {
			t.Fatalf("Download = %v, %v, %v", got, ok, err)
		}
		var out bytes.Buffer
		if err, writeErr := c.Copy(&out, h, known); err != nil || writeErr != nil || !bytes.Equal(out.Bytes(), data) {
			t.Errorf("Copy gave %d bytes, %v, %v", out.Len(), err, writeErr)
		}
		reader, closed := io.Pipe()
		_ = reader.Close()
		if err, writeErr := c.Copy(closed, h, known); err != nil || writeErr == nil {
			t.Errorf("a writer's fault gave %v, %v", err, writeErr)
		}
		must(t, os.WriteFile(c.path(blobName(h)), make([]byte, len(data)), 0o666))
		if err, _ := c.Copy(io.Discard, h, known); !errors.Is(err, ErrDamaged) || c.Has(h, int64(len(data))) {
			t.Errorf("once damaged, Copy gave %v", err)
		}
	}
	r.wantWarnings(t)
}

func TestABadDownloadLeavesNothingInTheCache(t *testing.T) {
	h, data := largeBlob()
	for want, fault := range map[string]http.HandlerFunc{
		"damaged":   status(200, string(data[1:])),
		"oversized": drip(200, data, 0),
		"broke off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(data)))
			_, _ = w.Write(data[:200_000])
		},
	} {
		r, dir := newRig(t, "http", nil), t.TempDir()
		r.misbehave(fault)
		_, ok, err := r.Download(t.Context(), h, int64(len(data)), Open("", dir, 0))
		if files, _ := filepath.Glob(filepath.Join(dir, "*", "*")); ok || err != nil || len(files) > 0 {
			t.Errorf("%s: Download = %v, %v, and left %q", want, ok, err, files)
		}
		r.wantWarnings(t, want)
	}
}

func TestACacheThatCannotBeWrittenIsNotTheServersFault(t *testing.T) {
	r, file := newRig(t, "http", nil), filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o666))
	h, data := blob(1)
	r.Put(t.Context(), h, data)
	if _, ok, err := r.Download(t.Context(), h, 100, Open("", file, 0)); ok || err == nil {
		t.Errorf("Download = %v, %v", ok, err)
	}
	r.wantWarnings(t)
}
