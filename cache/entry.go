package cache

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/packrat-build/packrat/internal/spec"
)

// Entries have the same names and bytes on disk and on a server. On disk they are spread over
// folders named for their first two digits; a server has one folder, so it need not make any.
const (
	blobSuffix = ".blob"
	linkSuffix = ".link"

	hexDigits  = 2 * len(spec.Hash{})
	linkHeader = "packrat link 1\n"
	linkBytes  = int64(len(linkHeader) + 3*(hexDigits+1))
)

func blobName(h spec.Hash) string { return h.String() + blobSuffix }

func linkName(k spec.Key) string { return k.String() + linkSuffix }

// isEntry reports whether name is that of a blob or a link.
func isEntry(name string) bool {
	hex, ok := strings.CutSuffix(name, blobSuffix)
	if !ok {
		hex, ok = strings.CutSuffix(name, linkSuffix)
	}
	return ok && isHex(hex, hexDigits)
}

func isHex(s string, digits int) bool {
	return len(s) == digits && strings.Trim(s, "0123456789abcdef") == ""
}

// encodeLink writes four lines: the version, the key, the hash and a checksum of those three.
func encodeLink(k spec.Key, h spec.Hash) []byte {
	body := fmt.Appendf(nil, "%s%s\n%s\n", linkHeader, k, h)
	return fmt.Appendf(body, "%s\n", spec.Sum(body))
}

// decodeLink accepts only the very bytes that encodeLink writes for k.
func decodeLink(k spec.Key, data []byte) (spec.Hash, error) {
	if int64(len(data)) != linkBytes {
		return spec.Hash{}, ErrDamaged
	}
	h, ok := spec.ParseHash(string(data[len(linkHeader)+hexDigits+1:][:hexDigits]))
	if !ok || !bytes.Equal(data, encodeLink(k, h)) {
		return spec.Hash{}, ErrDamaged
	}
	return h, nil
}
