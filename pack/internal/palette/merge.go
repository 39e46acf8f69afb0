package palette

import (
	"math"
	"slices"
)

// union is one or more clusters that are to share an entry.
type union struct {
	mass
	at    point
	kind  kind
	cells []cell // of its first cluster
	// partner is the union that it costs least to join. Joins elsewhere can only raise that cost.
	partner int
	cost    int64
}

// merged joins the two clusters whose joining adds the least error, until they fit in a palette.
func merged(clusters []cluster) []union {
	unions := make([]union, len(clusters))
	for i, c := range clusters {
		unions[i] = union{mass: c.whole, at: c.whole.centre(), kind: c.cells[0].kind, cells: c.cells, partner: i}
	}
	for left := len(unions); left > maxColours; {
		i := 0
		for j := range unions {
			if unions[j].cost < unions[i].cost {
				i = j
			}
		}
		u := &unions[i]
		other := &unions[u.partner]
		if other == u || other.count == 0 || u.costOfJoining(other) != u.cost {
			u.findPartner(unions)
			continue
		}
		u.merge(&other.mass, 1)
		u.at, u.partner = u.centre(), i
		*other = union{kind: kinds, cost: math.MaxInt64}
		left--
	}
	return slices.DeleteFunc(unions, func(u union) bool { return u.count == 0 })
}

func (u *union) findPartner(unions []union) {
	u.cost = math.MaxInt64
	for i := range unions {
		other := &unions[i]
		// The first test is a bound that saves most divisions.
		if int64(u.at.distance(other.at))*min(u.count, other.count)/2 < u.cost && other.kind == u.kind && other != u {
			if cost := u.costOfJoining(other); cost < u.cost {
				u.partner, u.cost = i, cost
			}
		}
	}
}

func (u *union) costOfJoining(other *union) int64 {
	const fraction = 4 // bits
	return u.count * other.count << fraction / (u.count + other.count) * int64(u.at.distance(other.at)) >> fraction
}
