package disk

import "io"

// writeBytes is the most that is written at once. Linux gives a write one block of memory of its size. Large
// blocks have mostly lain unused, and a virtual machine has to get those back from its host, which
// makes writing a page take three times as long.
const writeBytes = 64 << 10

// Write writes all of data to a file, a piece at a time.
func Write(file io.Writer, data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		var n int
		n, err = file.Write(data[written:min(written+writeBytes, len(data))])
		written += n
	}
	return written, err
}
