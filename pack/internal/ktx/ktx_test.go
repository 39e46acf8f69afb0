package ktx

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func sample(format Format, width, height, levels int) Texture {
	t := Texture{Format: format, Width: width, Height: height}
	random := rand.NewChaCha8([32]byte{})
	for level := range levels {
		blocks := make([]byte, levelBytes(width, height, level))
		_, _ = random.Read(blocks)
		t.Levels = append(t.Levels, blocks)
	}
	return t
}

var writers = map[int]func(Texture) ([]byte, error){1: Write1, 2: Write2}

func TestLevelBytes(t *testing.T) {
	// 37x10, 18x5, 9x2, 4x1, 2x1 and 1x1.
	for level, blocks := range []int{10 * 3, 5 * 2, 3, 1, 1, 1} {
		got := levelBytes(37, 10, level)
		if got != 16*blocks {
			t.Errorf("level %d takes %d bytes, want %d", level, got, 16*blocks)
		}
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	for version, write := range writers {
		for flags := range 16 {
			want := sample(Format(flags&1), 37, 10, 1+flags>>3*5)
			want.SRGB, want.Premultiplied = flags&2 != 0, flags&4 != 0 && version == 2
			file, err := write(want)
			if err != nil {
				t.Fatal(err)
			}
			got, err := Read(file)
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("KTX %d: read %+v, %v, want %+v", version, got, err, want)
			}
			for size := range len(file) {
				_, err := Read(file[:size])
				if err == nil {
					t.Fatalf("KTX %d: the first %d of %d bytes were accepted", version, size, len(file))
				}
			}
		}
	}
}

// words spells out a file: numbers are 32 bits, and strings are taken as they are.
func words(parts ...any) (file []byte) {
	for _, part := range parts {
		switch part := part.(type) {
		case int:
			file = binary.LittleEndian.AppendUint32(file, uint32(part))
		case string:
			file = append(file, part...)
		}
	}
	return file
}

func TestFilesFollowTheSpecifications(t *testing.T) {
	large, small := strings.Repeat("L", 32), strings.Repeat("s", 16)
	texture := Texture{Format: ASTC, Width: 8, Height: 4, Premultiplied: true, SRGB: true, Levels: [][]byte{[]byte(large), []byte(small)}}
	want := map[int][]byte{
		1: words("\xabKTX 11\xbb\r\n\x1a\n", 0x04030201, 0, 1, 0, 0x93d0, 0x1908, 8, 4, 0, 0, 1, 2, 28,
			23, "KTXorientation\x00S=r,T=d\x00\x00",
			32, large, 16, small),
		2: words("\xabKTX 20\xbb\r\n\x1a\n", 158, 1, 8, 4, 0, 0, 1, 2, 0,
			128, 44, 172, 48, 0, 0, 0, 0,
			240, 0, 32, 0, 32, 0,
			224, 0, 16, 0, 16, 0,
			44, 0, 0x00280002, 0x010201a2, 0x0303, 16, 0, 0x007f0000, 0, 0, -1,
			18, "KTXorientation\x00rd\x00\x00\x00", 18, "KTXwriter\x00packrat\x00\x00\x00", 0,
			small, large),
	}
	for version, write := range writers {
		got, err := write(texture)
		if err != nil || string(got) != string(want[version]) {
			t.Errorf("KTX %d: %v\n%swant\n%s", version, err, hex.Dump(got), hex.Dump(want[version]))
		}
	}
}

// repetitive returns a texture whose blocks are mostly alike, as those of a page are.
func repetitive(width, height, levels int) Texture {
	t := sample(BC7, width, height, levels)
	for _, blocks := range t.Levels {
		for i := range blocks {
			blocks[i] &= byte(i % 7 * (i / 1000 % 3))
		}
	}
	return t
}

func supercompressed(t testing.TB, texture Texture) (plain, small []byte) {
	plain, err := Write2(texture)
	if err == nil {
		small, err = Supercompress(plain)
	}
	if err != nil {
		t.Fatal(err)
	}
	return plain, small
}

func TestSupercompressionLosesNothing(t *testing.T) {
	for _, want := range []Texture{sample(ASTC, 1, 1, 1), sample(BC7, 37, 10, 6), repetitive(600, 500, 10)} {
		want.SRGB, want.Premultiplied = true, true
		plain, small := supercompressed(t, want)
		if got, err := Read(small); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%dx%d was read back as another texture: %v", want.Width, want.Height, err)
		}
		if got, err := Plain(small); err != nil || string(got) != string(plain) {
			t.Errorf("%dx%d is not the plain file again: %v", want.Width, want.Height, err)
		}
		if _, err := Read(small[:len(small)-1]); err == nil {
			t.Errorf("%dx%d was accepted without its last byte", want.Width, want.Height)
		}
	}
}

func TestSupercompressionIsTheSameEverywhere(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(cores)
		plain, small := supercompressed(t, repetitive(600, 500, 10))
		if got := fmt.Sprintf("%.8x", sha256.Sum256(small)); got != "96529a5707ce8317" || 2*len(small) > len(plain) {
			t.Errorf("on %d cores: %d bytes of %d, with the hash %s", cores, len(small), len(plain), got)
		}
	}
}

func TestImpossibleTexturesAreRefused(t *testing.T) {
	short := sample(BC7, 8, 8, 2)
	short.Levels[1] = nil
	for want, texture := range map[string]Texture{
		"takes 16 bytes, not 0": short,
		"1 to 4 levels, not 5":  sample(BC7, 8, 8, 5),
		"1 to 4 levels, not 0":  sample(BC7, 8, 8, 0),
		"0x8 is outside":        sample(BC7, 0, 8, 1),
		"neither BC7 nor 4x4":   sample(ASTC+1, 8, 8, 1),
	} {
		for version, write := range writers {
			_, err := write(texture)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("KTX %d: got %v, want %q", version, err, want)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, write := range writers {
		file, _ := write(sample(BC7, 5, 3, 3))
		f.Add(file)
	}
	_, small := supercompressed(f, sample(BC7, 5, 3, 3))
	f.Add(small)
	f.Fuzz(func(t *testing.T, file []byte) {
		texture, err := Read(file)
		if err != nil {
			return
		}
		err = texture.check()
		if err != nil {
			t.Fatalf("Read returned an impossible texture: %v", err)
		}
	})
}
