package outline

// Integer returns the signed, little-endian number that some bytes of a text hold.
func Integer(name, text string, at, size int) *Node {
	return &Node{Name: name, Text: text[at : at+size], At: at, syntax: inBinary}
}

func signed(bytes string) int {
	value := int(int8(bytes[len(bytes)-1]))
	for i := len(bytes) - 2; i >= 0; i-- {
		value = value<<8 | int(bytes[i])
	}
	return value
}

func littleEndian(value, size int) string {
	bytes := make([]byte, size)
	for i := range bytes {
		bytes[i] = byte(value >> (8 * i))
	}
	return string(bytes)
}
