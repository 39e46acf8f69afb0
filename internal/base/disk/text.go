package disk

import "bytes"

// WithPlainLineEnds undoes what git does to a text file under core.autocrlf. Other data, which
// git knows by its zero bytes, is returned as it is.
func WithPlainLineEnds(data []byte) []byte {
	if bytes.IndexByte(data, '\r') < 0 || bytes.IndexByte(data, 0) >= 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}
