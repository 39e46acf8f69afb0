package main

import (
	"encoding/binary"
	"math"
)

const (
	soundFile  = "data/coin.wav"
	sampleRate = 22050
)

// coinSound returns a WAV file of two rising notes, the second of which fades out.
func coinSound() []byte {
	const loudness = math.MaxInt16 / 4
	samples := note(880, 60, loudness, loudness)
	return wav(append(samples, note(1320, 220, loudness, 0)...))
}

// note returns a triangle wave whose loudness slides from first to last.
func note(hertz, milliseconds, first, last int) []int16 {
	samples := make([]int16, sampleRate*milliseconds/1000)
	for i := range samples {
		// The wave begins a quarter of the way through its period, at zero, so that it does not click.
		phase := (i*hertz + sampleRate/4) % sampleRate
		height := 4*min(phase, sampleRate-phase) - sampleRate
		loudness := first + (last-first)*i/len(samples)
		samples[i] = int16(loudness * height / sampleRate)
	}
	return samples
}

// wav returns a file of one channel of 16-bit samples.
func wav(samples []int16) []byte {
	const formatSize, pcm, channels, sampleSize = 16, 1, 1, 2
	order := binary.LittleEndian
	dataSize := uint32(sampleSize * len(samples))

	body := order.AppendUint32([]byte("WAVEfmt "), formatSize)
	body = order.AppendUint16(body, pcm)
	body = order.AppendUint16(body, channels)
	body = order.AppendUint32(body, sampleRate)
	body = order.AppendUint32(body, sampleRate*sampleSize)
	body = order.AppendUint16(body, sampleSize)
	body = order.AppendUint16(body, 8*sampleSize)
	body = order.AppendUint32(append(body, "data"...), dataSize)
	for _, sample := range samples {
		body = order.AppendUint16(body, uint16(sample))
	}
	return append(order.AppendUint32([]byte("RIFF"), uint32(len(body))), body...)
}
