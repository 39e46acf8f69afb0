package decode

import (
	"bytes"
	"image"
	"iter"

	"golang.org/x/image/webp"

	"github.com/packrat-build/packrat/pack/internal/raster"
)

const (
	riffHeader      = 12 // "RIFF", the length and "WEBP"
	riffChunkHeader = 8  // the name and the length

	webpFlagsAt       = riffHeader + riffChunkHeader // in a file that starts with a VP8X chunk
	webpAnimationFlag = 0x02
	webpAlphaFlag     = 0x10
)

// riffChunks yields the name and body of each chunk in data, up to the first that is not whole.
func riffChunks(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for len(data) >= riffChunkHeader && int64(le.Uint32(data[4:])) <= int64(len(data)-riffChunkHeader) {
			end := riffChunkHeader + int(le.Uint32(data[4:]))
			if !yield(string(data[:4]), data[riffChunkHeader:end]) {
				return
			}
			data = data[min(end+end%2, len(data)):]
		}
	}
}

func uint24(b []byte) int { return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 }

func isAnimatedWebP(data []byte) bool {
	return len(data) > webpFlagsAt && signature{riffHeader, "VP8X"}.in(data) && data[webpFlagsAt]&webpAnimationFlag != 0
}

// animatedWebP is an animated WebP taken apart.
type animatedWebP struct {
	w, h   int
	loop   bool
	frames [][]byte // the body of each ANMF chunk
}

// webpAnimation finds the frames of an animated WebP, and decodes none.
func webpAnimation(data []byte) (animatedWebP, error) {
	const headerBytes, frameHeaderBytes = 10, 16
	a := animatedWebP{loop: true}
	end := int64(le.Uint32(data[4:])) + riffChunkHeader
	if end > int64(len(data)) {
		return a, formatWebP.CutOff()
	}
	chunks := data[riffHeader:max(end, riffHeader)]
	unread := len(chunks)
	for name, body := range riffChunks(chunks) {
		unread -= riffChunkHeader + len(body) + len(body)%2
		switch {
		case name == "VP8X" && len(body) >= headerBytes:
			a.w, a.h = uint24(body[4:])+1, uint24(body[7:])+1
		case name == "ANIM" && len(body) >= 6:
			a.loop = endless(uint32(le.Uint16(body[4:])))
		case name == "ANMF" && len(body) < frameHeaderBytes:
			return a, formatWebP.Damaged("frame %d has no header", len(a.frames)+1)
		case name == "ANMF":
			a.frames = append(a.frames, body)
		}
	}
	if unread > 0 {
		return a, formatWebP.Damaged("a chunk is longer than the file")
	}
	return a, formatWebP.CheckSize(a.w, a.h, len(a.frames))
}

// readAnimatedWebP starts from a clear canvas, as browsers do, whatever background the file suggests.
func (d *Decoder) readAnimatedWebP(data []byte, frame func(*raster.Canvas) error) (Info, error) {
	const disposeFlag, replaceFlag = 1, 2
	a, err := webpAnimation(data)
	if err != nil {
		return Info{}, err
	}
	patches := make([]patch, len(a.frames))
	for i, body := range a.frames {
		at := image.Pt(2*uint24(body), 2*uint24(body[3:]))
		size := image.Pt(uint24(body[6:])+1, uint24(body[9:])+1)
		flags := body[15]
		p := patch{rect: image.Rectangle{Min: at, Max: at.Add(size)}, duration: uint24(body[12:])}
		if !p.rect.In(image.Rect(0, 0, a.w, a.h)) {
			return Info{}, formatWebP.Damaged("frame %d does not lie on its canvas", i+1)
		}
		if p.duration == 0 {
			p.duration = unsetDuration
		}
		if flags&disposeFlag != 0 {
			p.disposal = clearPatch
		}
		p.paint = func(canvas *raster.Canvas) error {
			still := webpStill(body)
			coded, err := webp.DecodeConfig(bytes.NewReader(still))
			if err == nil && image.Pt(coded.Width, coded.Height) != size {
				return formatWebP.Damaged("frame %d is not the size that it claims", i+1)
			}
			m, err := d.readWebP(still)
			if err != nil {
				return err
			}
			return lay(canvas, at, new(raster.CanvasOf(m)), flags&replaceFlag == 0)
		}
		patches[i] = p
	}
	return play(a.w, a.h, patches, a.loop, frame)
}

// webpStill returns the picture in the body of an ANMF chunk as a WebP file of its own.
func webpStill(frame []byte) []byte {
	size, chunks := frame[6:12], frame[16:]
	file := []byte("RIFF\x00\x00\x00\x00WEBP")
	if (signature{0, "ALPH"}).in(chunks) {
		file = append(file, "VP8X\x0a\x00\x00\x00"...)
		file = append(append(file, webpAlphaFlag, 0, 0, 0), size...)
	}
	file = append(file, chunks...)
	if len(file)%2 != 0 {
		file = append(file, 0)
	}
	le.PutUint32(file[4:], uint32(len(file)-riffChunkHeader))
	return file
}
