package wire

import (
	"reflect"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

type sample struct {
	N        int64
	U        uint64
	Off      *bool
	Pivot    *spec.Pivot
	Hash     spec.Hash
	Names    []string
	Problems []spec.Problem
}

func (s *sample) code(c *Codec) {
	Int(c, &s.N)
	Int(c, &s.U)
	Optional(c, &s.Off, func(b *bool, c *Codec) { c.Bool(b) })
	Optional(c, &s.Pivot, Pivot)
	c.Fixed(s.Hash[:])
	c.Strings(&s.Names)
	List(c, &s.Problems, Problem)
}

var full = sample{
	N: -1 << 62, U: 1<<64 - 1, Off: new(false), Pivot: &spec.Pivot{X: 0.1, Y: -3}, Hash: spec.Sum(nil),
	Names: []string{"", "日本"}, Problems: []spec.Problem{{File: "a", Line: 3, Message: "b"}},
}

func TestRoundTrip(t *testing.T) {
	for _, want := range []sample{{}, full} {
		var got sample
		if err := Decode(Encode(want.code), got.code); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestCutOrPaddedRecordsAreRefused(t *testing.T) {
	data := Encode(full.code)
	for n := range len(data) {
		if Decode(data[:n], new(sample).code) == nil {
			t.Errorf("accepted the first %d of %d bytes", n, len(data))
		}
	}
	if Decode(append(data, 0), new(sample).code) == nil {
		t.Error("accepted a trailing byte")
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Encode(full.code))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second sample
		if Decode(data, first.code) != nil {
			return
		}
		again := Encode(first.code)
		if err := Decode(again, second.code); err != nil || string(Encode(second.code)) != string(again) {
			t.Fatalf("a decoded record does not survive encoding: %v", err)
		}
	})
}
