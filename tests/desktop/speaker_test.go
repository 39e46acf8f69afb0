package desktop_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// speaker is an ALSA device whose samples the test reads from a pipe.
type speaker struct {
	env []string // for the programs that use it
	// A tone swings below zero. A hum stays above it for longer than any wave of a tone.
	heardTone, heardHum atomic.Bool
}

const (
	audible    = 1000
	longestRun = 400
)

func newSpeaker(t *testing.T) *speaker {
	dir := t.TempDir()
	pipe, config := filepath.Join(dir, "samples"), filepath.Join(dir, "alsa.conf")
	check(t, syscall.Mkfifo(pipe, 0o600))
	check(t, os.WriteFile(config, fmt.Appendf(nil, `pcm.default {
	type plug
	slave { format S16_LE; channels 1; rate 22050; pcm { type file; file %q; format raw; slave.pcm { type null } } }
}`, pipe), 0o600))
	// Holding both ends keeps the pipe open while a game reopens its device.
	samples, err := os.OpenFile(pipe, os.O_RDWR, 0)
	check(t, err)
	t.Cleanup(func() { _ = samples.Close() })

	s := &speaker{env: []string{
		"ALSA_CONFIG_PATH=" + config, "SDL_AUDIODRIVER=alsa", "ALSOFT_DRIVERS=alsa", "PULSE_SERVER=unix:" + filepath.Join(dir, "none"),
	}}
	go s.listen(samples)
	return s
}

func (s *speaker) listen(samples io.Reader) {
	run := 0
	// The device has no clock, so only the pace of reading keeps a game from mixing silence on a whole core.
	for chunk := make([]int16, 2048); binary.Read(samples, binary.LittleEndian, chunk) == nil; time.Sleep(20 * time.Millisecond) {
		for _, sample := range chunk {
			run++
			if sample < audible {
				run = 0
			}
			if sample < -audible {
				s.heardTone.Store(true)
			}
			if run > longestRun {
				s.heardHum.Store(true)
			}
		}
	}
}

// hum returns a 16-bit WAV file with its samples replaced by one steady level.
func hum(wav []byte) []byte {
	const headerSize = 44
	steady := append([]byte(nil), wav...)
	for i := headerSize; i < len(steady); i += 2 {
		binary.LittleEndian.PutUint16(steady[i:], 8*audible)
	}
	return steady
}
