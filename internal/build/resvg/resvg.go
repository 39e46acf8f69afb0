// Package resvg has the program of that name draw SVG.
package resvg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/packrat-build/packrat/internal/base/disk"
	"github.com/packrat-build/packrat/internal/build/program"
	"github.com/packrat-build/packrat/internal/spec"
)

const name = "resvg"

// timeout is far longer than the largest drawing that is allowed takes.
var timeout = time.Minute

// ErrMissing says how to install the program.
var ErrMissing = errors.New("SVG is drawn by the program resvg, which is not on PATH; install it with `brew install resvg`, " +
	"`cargo install resvg` or `conda install -c conda-forge resvg`, or download it from https://github.com/linebender/resvg/releases")

// IsInstalled reports whether a Renderer can find the program.
func IsInstalled() bool {
	_, err := program.Find("", name)
	return err == nil
}

// Renderer returns one that looks for the program once, when it is first needed.
func Renderer(ctx context.Context, programs *program.Batch) spec.Renderer {
	find := sync.OnceValues(func() (string, error) { return program.Find("", name) })
	return func(d spec.Drawing) (png, remarks []byte, err error) {
		file, err := find()
		if err != nil {
			return nil, nil, ErrMissing
		}
		return draw(ctx, programs, file, d)
	}
}

// draw runs the program in a folder of its own, where it sees no file name that a user chose.
func draw(ctx context.Context, programs *program.Batch, file string, d spec.Drawing) (png, remarks []byte, err error) {
	done, err := programs.Await(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer done()
	dir, err := os.MkdirTemp("", "packrat-svg")
	if err != nil {
		return nil, nil, fmt.Errorf("no folder can be made to draw it in: %w", disk.Cause(err))
	}
	defer func() { _ = os.RemoveAll(dir) }()

	var printed bytes.Buffer
	call := program.Call{
		Path: file, Words: []string{name, "--skip-system-fonts", "--font-size", strconv.Itoa(d.FontSize)},
		Dir: dir, In: filepath.Join(dir, "drawing.svg"), Out: filepath.Join(dir, "drawing.png"),
		Timeout: timeout, IfSlow: "simplify its filters, or draw it smaller",
		Keeps: func(string) bool { return false }, Prints: &printed,
	}
	err = os.WriteFile(call.In, d.Text, 0o600)
	for i, font := range d.Fonts {
		fontFile := "font" + strconv.Itoa(i)
		call.Words = append(call.Words, "--use-font-file", fontFile)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, fontFile), font, 0o600))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("it cannot be handed to resvg: %w", disk.Cause(err))
	}
	call.Words = append(call.Words, program.In, program.Out)
	if _, err := programs.Run(ctx, call); err != nil {
		return nil, nil, err
	}
	png, _, err = disk.Read(call.Out, spec.MaxFileBytes)
	return png, distinctLines(printed.Bytes()), err
}

// distinctLines drops repeats, since resvg remarks on each element.
func distinctLines(text []byte) []byte {
	lines := slices.SortedFunc(bytes.Lines(text), bytes.Compare)
	return bytes.Join(slices.CompactFunc(lines, bytes.Equal), nil)
}
