package decode

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/packrat-build/packrat/internal/base/alloc"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/decode/fault"
)

// Krita and OpenRaster documents are ZIP archives that hold their flattened picture as a PNG file.
const (
	zipSignature = "PK\x03\x04"
	mergedImage  = "mergedimage.png"
)

var errKritaWithoutPicture = errors.New("the Krita file has no flattened picture, as happens when it is saved as a Krita Archival Image (.krz) " +
	`or is an autosave; choose File > Save As in Krita, with the type "Krita document" (.kra)`)

var errOpenRasterWithoutPicture = errors.New("the OpenRaster file has no flattened picture (mergedimage.png), which old editors leave out; " +
	`save it as "OpenRaster" (.ora) from a current Krita, GIMP or MyPaint`)

// archiveFormat tells the two apart by their first entry, a media type. It is "" for any other file.
func archiveFormat(data []byte, extension string) fault.Format {
	if !(signature{0, zipSignature}).in(data) {
		return ""
	}
	head := data[:min(len(data), 256)]
	switch {
	case bytes.Contains(head, []byte("application/x-kr")):
		return formatKrita
	case bytes.Contains(head, []byte("image/openraster")):
		return formatOpenRaster
	case extension == ".kra": // some programs compress that entry, or put it later
		return formatKrita
	case extension == ".ora":
		return formatOpenRaster
	}
	return ""
}

// flattenedPNG returns the PNG file inside a document.
func flattenedPNG(format fault.Format, data []byte) ([]byte, error) {
	// An archive ends with its directory, followed by a comment of at most 64 KiB.
	const endSignature, endBytes = "PK\x05\x06", 22
	tail := data[max(len(data)-endBytes-1<<16, 0):]
	end := bytes.LastIndex(tail, []byte(endSignature))
	if end < 0 || len(tail)-end < endBytes {
		return nil, format.CutOff()
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no entry is written to disk
		return nil, format.Damaged("%v", err)
	}
	for _, entry := range archive.File {
		if entry.Name == mergedImage {
			return unzip(format, entry, len(data))
		}
	}
	if format == formatKrita {
		return nil, errKritaWithoutPicture
	}
	return nil, errOpenRasterWithoutPicture
}

// unzip returns an entry of an archive that has so many bytes.
func unzip(format fault.Format, entry *zip.File, archiveBytes int) ([]byte, error) {
	if entry.UncompressedSize64 > spec.MaxFileBytes {
		return nil, fmt.Errorf("the flattened picture has %d bytes, over the limit of %d MiB; make the canvas smaller",
			entry.UncompressedSize64, spec.MaxFileBytes>>20)
	}
	size := int(entry.UncompressedSize64)
	if alloc.Outsized(int64(size), archiveBytes) {
		if err := extract(io.Discard, entry); err != nil {
			return nil, format.Damaged("%v", err)
		}
	}
	room, err := alloc.Bytes(size + bytes.MinRead)
	if err != nil {
		return nil, err
	}
	file := bytes.NewBuffer(room[:0])
	if err := extract(file, entry); err != nil {
		return nil, format.Damaged("%v", err)
	}
	png := file.Bytes()
	if !(signature{0, pngSignature}).in(png) {
		return nil, format.Damaged("its %s is not a PNG file", mergedImage)
	}
	return png, nil
}

// extract fails unless the entry has exactly the size that it declares.
func extract(w io.Writer, entry *zip.File) error {
	r, err := entry.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.Copy(w, r)
	return err
}
