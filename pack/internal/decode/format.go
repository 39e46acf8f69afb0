package decode

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/packrat-build/packrat/pack/internal/decode/fault"
)

// The formats, by the name that messages give them.
const (
	formatPNG      fault.Format = "PNG"
	formatJPEG     fault.Format = "JPEG"
	formatGIF      fault.Format = "GIF"
	formatWebP     fault.Format = "WebP"
	formatBMP      fault.Format = "BMP"
	formatTGA      fault.Format = "TGA"
	formatQOI      fault.Format = "QOI"
	formatAseprite fault.Format = "Aseprite"

	formatPSD        fault.Format = "Photoshop"
	formatKrita      fault.Format = "Krita"
	formatOpenRaster fault.Format = "OpenRaster"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	psdSignature = "8BPS"
)

// signature is text that a kind of file has at a fixed offset.
type signature struct {
	offset int
	text   string
}

func (s signature) in(data []byte) bool {
	end := s.offset + len(s.text)
	return len(data) >= end && string(data[s.offset:end]) == s.text
}

var readable = []struct {
	signature
	format fault.Format
}{
	{signature{0, pngSignature}, formatPNG},
	{signature{0, "\xff\xd8\xff"}, formatJPEG},
	{signature{0, "GIF87a"}, formatGIF},
	{signature{0, "GIF89a"}, formatGIF},
	{signature{8, "WEBP"}, formatWebP},
	{signature{0, "qoif"}, formatQOI},
	{signature{0, psdSignature}, formatPSD},
}

const exportAsPNG = ", which packrat does not read; export it as PNG"

var unreadable = []struct {
	signature
	message string
}{
	{signature{0, "version https://git-lfs"}, "the file is a Git LFS pointer, not the art itself; install Git LFS and run `git lfs pull`"},
	{signature{0, "\x89PNG"}, "the PNG file was damaged by a conversion of line ends; restore it, and mark images as binary in .gitattributes"},
	{signature{0, "gimp xcf"}, "the file is a GIMP (XCF) document" + exportAsPNG},
	{signature{0, "II*\x00"}, "the file is a TIFF image" + exportAsPNG},
	{signature{0, "MM\x00*"}, "the file is a TIFF image" + exportAsPNG},
	{signature{4, "ftypavi"}, "the file is an AVIF image" + exportAsPNG},
	{signature{4, "ftyp"}, "the file is a HEIF image or an MP4 video" + exportAsPNG},
	{signature{4, "JXL "}, "the file is a JPEG XL image" + exportAsPNG},
	{signature{0, "\xff\x0a"}, "the file is a JPEG XL image" + exportAsPNG},
	{signature{0, "DDS "}, "the file is a DDS texture" + exportAsPNG},
	{signature{0, "\xabKTX"}, "the file is a KTX texture" + exportAsPNG},
	{signature{0, "%PDF"}, "the file is a PDF or Illustrator document" + exportAsPNG},
	{signature{0, zipSignature}, "the file is a ZIP archive" + exportAsPNG},
	{signature{0, "\x00\x00\x01\x00"}, "the file is a Windows icon (ICO)" + exportAsPNG},
	{signature{0, "\x1f\x8b"}, "the file is compressed with gzip, as an SVGZ drawing or a raw download is; unpack it, or export it as PNG"},
	{signature{0, "ASEF"}, "the file is an Adobe colour swatch, not an Aseprite sprite; add it to `exclude`"},
	{signature{0, "\x00\x05\x16\x07"}, "the file is macOS metadata (AppleDouble), not an image; delete it"},
}

// recognise returns the format of data, or "".
func recognise(name string, data []byte) fault.Format {
	for _, r := range readable {
		if r.in(data) {
			return r.format
		}
	}
	extension := strings.ToLower(path.Ext(name))
	if format := archiveFormat(data, extension); format != "" {
		return format
	}
	switch {
	case signature{4, "\xe0\xa5"}.in(data) && (len(data) < 134 || signature{132, "\xfa\xf1"}.in(data)):
		return formatAseprite
	case signature{0, "BM"}.in(data) && (len(data) < 18 || signature{15, "\x00\x00\x00"}.in(data)):
		return formatBMP
	case isTGA(data, extension == ".tga"):
		return formatTGA
	case signature{4, "\xe0\xa5"}.in(data):
		return formatAseprite
	}
	return ""
}

// unknown says what data looks like, given that it is in no readable format.
func unknown(data []byte) error {
	if len(data) == 0 {
		return errors.New("the file is empty; save or export it again")
	}
	for _, r := range readable {
		if r.offset == 0 && len(data) < len(r.text) && strings.HasPrefix(r.text, string(data)) {
			return r.format.CutOff()
		}
	}
	if len(data) < 12 && (signature{0, "RIFF"}).in(data) {
		return formatWebP.CutOff()
	}
	head := bytes.TrimPrefix(data[:min(len(data), 1024)], []byte("\xef\xbb\xbf"))
	for _, u := range unreadable {
		if u.in(head) {
			return errors.New(u.message)
		}
	}
	lower := bytes.ToLower(head)
	switch text := isText(head); {
	case text && (bytes.Contains(lower, []byte("<html")) || bytes.Contains(lower, []byte("<!doctype html"))):
		return errors.New("the file is an HTML page, not an image, as happens when a download fails; fetch the image again")
	case text && bytes.Contains(lower, []byte("<svg")):
		return errors.New("the file is an SVG drawing" + exportAsPNG)
	case text:
		return fmt.Errorf("the file is text (it starts %.24q), not an image; replace it with the image, or add it to `exclude`", head)
	case len(bytes.TrimLeft(head, "\x00")) == 0:
		return errors.New("the file starts with nothing but zero bytes, as happens when a save or copy is interrupted; save it again")
	}
	return fmt.Errorf("the file is not an image that packrat reads (it starts % x); save it as PNG, or add it to `exclude`",
		data[:min(len(data), 8)])
}

// isText allows head to end in the middle of a character.
func isText(head []byte) bool {
	for utf8.FullRune(head) {
		r, n := utf8.DecodeRune(head)
		if r == utf8.RuneError || r < ' ' && r != '\n' && r != '\r' && r != '\t' {
			return false
		}
		head = head[n:]
	}
	return true
}
