package main

import (
	"bytes"
	"io"
	"log"

	"github.com/ebitengine/oto/v3"
	"github.com/hajimehoshi/ebiten/v2/audio/wav"
)

const sampleRate = 44100

// sound plays one WAV file. It uses Ebitengine's sound library directly, because an audio.Context
// ends the game on a machine that has no sound device.
type sound struct {
	output  *oto.Context // nil without a device
	samples []byte
	player  *oto.Player // a player that nothing holds is stopped
}

func newSound() *sound {
	output, ready, err := oto.NewContext(&oto.NewContextOptions{SampleRate: sampleRate, ChannelCount: 2, Format: oto.FormatSignedInt16LE})
	if err == nil {
		<-ready
		err = output.Err()
	}
	if err != nil {
		log.Print("there will be no sound: ", err)
		return &sound{}
	}
	return &sound{output: output}
}

// read takes a version of the file. One that is no sound changes nothing.
func (s *sound) read(file []byte) {
	samples, err := decodeWAV(file)
	if err != nil {
		log.Print("cannot read the sound: ", err)
		return
	}
	s.samples = samples
}

func decodeWAV(file []byte) ([]byte, error) {
	stream, err := wav.DecodeWithSampleRate(sampleRate, bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(stream)
}

func (s *sound) play() {
	if s.output == nil {
		return
	}
	s.player = s.output.NewPlayer(bytes.NewReader(s.samples))
	s.player.Play()
}
