package decode

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"
)

const kritaType = "application/x-krita"

// archive returns a document with its media type and one other entry.
func archive(t testing.TB, mediaType, name string, content []byte) []byte {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	add := func(name string, method uint16, content []byte) {
		w, err := z.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write(content)
	}
	add("mimetype", zip.Store, []byte(mediaType))
	add(name, zip.Deflate, content)
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// claimingSize changes the size that an archive's directory gives its last entry.
func claimingSize(data []byte, size uint32) []byte {
	le.PutUint32(data[bytes.LastIndex(data, []byte("PK\x01\x02"))+24:], size)
	return data
}

func TestKritaAndOpenRaster(t *testing.T) {
	picture := pngFile(ihdr(2, 1), idat(pngRow(red, 0x80ff0000)))
	for name, mediaType := range map[string]string{"a.png": kritaType, "b.png": "image/openraster", "c.ORA": ""} {
		mustRead(t, name, archive(t, mediaType, mergedImage, picture)).want(t, []uint32{red, 0x80ff0000})
	}
	whole := archive(t, kritaType, mergedImage, picture)
	for want, data := range map[string][]byte{
		`"Krita document" (.kra)`: archive(t, kritaType, "preview.png", picture),
		`"OpenRaster" (.ora)`:     archive(t, "image/openraster", "data/layer.png", picture),
		"is not a PNG":            archive(t, kritaType, mergedImage, whole),
		"Krita file is cut off":   whole[:len(whole)-1],
		"Krita file is damaged":   claimingSize(slices.Clone(whole), 20),
	} {
		if _, err := read(&used, "a.kra", data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// redDot is a lossless picture of 2x2 red pixels.
const redDot = "VP8L\x0f\x00\x00\x00\x2f\x01\x40\x00\x00\x07\x10\xfd\x8f\xfe\x07\x22\xa2\xff\x01\x00"

func pack24(values ...int) (b []byte) {
	for _, v := range values {
		b = append(b, byte(v), byte(v>>8), byte(v>>16))
	}
	return b
}

func riffChunk(name string, body []byte) []byte {
	return pack(le, name, uint32(len(body)), body, make([]byte, len(body)%2))
}

func webpFile(w, h, plays int, frames ...[]byte) []byte {
	return riffChunk("RIFF", pack(le, "WEBP", riffChunk("VP8X", pack(le, uint32(0x12), pack24(w-1, h-1))),
		riffChunk("ANIM", pack(le, white, plays)), slices.Concat(frames...)))
}

func webpDot(x, duration int, flags byte) []byte {
	return riffChunk("ANMF", pack(le, pack24(x/2, 0, 1, 1, duration), flags, redDot))
}

func TestAnimatedWebP(t *testing.T) {
	const dispose = 1
	got := mustRead(t, "a.webp", webpFile(4, 2, 3, webpDot(0, 30, 0), webpDot(2, 0, dispose), webpDot(0, 70, 0)))
	left := slices.Repeat([]uint32{red, red, none, none}, 2)
	got.want(t, left, slices.Repeat([]uint32{red}, 8), left)
	if !slices.Equal(got.Durations, []int{30, unsetDuration, 70}) || *got.Loop {
		t.Errorf("timing %+v", got.Info)
	}
	if _, err := read(&used, "a.webp", webpFile(2, 2, 0, webpDot(2, 0, 0))); err == nil || !strings.Contains(err.Error(), "canvas") {
		t.Errorf("a frame outside the canvas: %v", err)
	}
}

func TestAnimatedWebPWithLossyFramesAndAlpha(t *testing.T) {
	still := load(t, "testdata/lossy-alpha.webp")
	want := mustRead(t, "a.webp", still)
	const replace = 2
	frame := riffChunk("ANMF", pack(le, pack24(0, 0, want.w-1, want.h-1, 50), uint8(replace), still[bytes.Index(still, []byte("ALPH")):]))
	mustRead(t, "a.webp", webpFile(want.w, want.h, 0, frame, frame)).want(t, want.frames[0], want.frames[0])
}

func TestPNGRewrittenByXcode(t *testing.T) {
	stream := pngRow[uint32](0xffff0000, 0x33113300, 0)
	withoutWrapper := stream[2 : len(stream)-4]
	data := pngFile(appendChunk(nil, "CgBI", []byte("\x50\x00\x20\x06")), ihdr(3, 1), idat(withoutWrapper))
	mustRead(t, "a.png", data).want(t, []uint32{red, 0x3300ff55, none})
}

func TestAnIconIsNamed(t *testing.T) {
	icon := pack(le, 0, 1, 1, "\x10\x10\x00\x00", 1, 32, uint32(4), uint32(22), "data")
	if _, err := read(&used, "favicon.png", icon); err == nil || !strings.Contains(err.Error(), "Windows icon") {
		t.Error(err)
	}
}

func TestPNGWithSpareRows(t *testing.T) {
	rows := bytes.Repeat(pack(le, "\x00", red, red), 50)
	mustRead(t, "a.png", pngFile(ihdr(2, 2), idat(deflated(rows)))).want(t, []uint32{red, red, red, red})
}

func TestRareJPEGsAreNamed(t *testing.T) {
	for want, marker := range map[string]string{"arithmetic coding": "\xff\xcc", "Motion JPEG": "\xff\xfe"} {
		data := bytes.Replace(jpegBlocks(t), []byte("\xff\xc4"), []byte(marker), 1)
		if _, err := read(&used, "a.jpg", data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
