//go:build !amd64 || purego

package palette

type shelves struct{}

func (b *codebook) link() { b.linkPortable() }

func (b *codebook) nearest(p point, k kind, guess uint8) uint8 { return b.nearestPortable(p, k, guess) }

func (s *space) points(dst []point, pixels []byte) { s.pointsPortable(dst, pixels) }

func sumDistances(a, b []point) int64 { return sumDistancesPortable(a, b) }

func (t *tracks) advance(s *stage, points *[block]point, prices *tariff) {
	t.advancePortable(s, points, prices)
}
