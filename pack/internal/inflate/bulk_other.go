//go:build !amd64 || purego

package inflate

func bulk(s *stream, literals, distances *table) {
	bulkPortable(s, literals, distances)
}
