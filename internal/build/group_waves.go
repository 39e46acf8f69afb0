package build

import "slices"

// waves sorts the documents into rings: those that name each other, or one alone. If order matters, each ring
// is in a later wave than all that it names.
func (w *web) waves(orderMatters bool) (waves [][][]*member) {
	if !orderMatters {
		return [][][]*member{slices.Collect(slices.Chunk(w.documents, 1))}
	}
	// This is Tarjan's algorithm.
	type visit struct {
		order, lowest int
		wave          int
		isDone        bool
	}
	visits := map[*member]*visit{}
	var stack []*member
	var walk func(*member) *visit
	walk = func(d *member) *visit {
		if v := visits[d]; v != nil {
			return v
		}
		v, depth := &visit{order: len(visits), lowest: len(visits)}, len(stack)
		visits[d], stack = v, append(stack, d)
		for _, l := range d.links {
			if l.to == nil || !l.to.isDocument() {
				continue
			}
			if next := walk(l.to); next.isDone {
				v.wave = max(v.wave, next.wave+1)
			} else {
				v.wave, v.lowest = max(v.wave, next.wave), min(v.lowest, next.lowest)
			}
		}
		if v.lowest == v.order {
			ring := slices.Clone(stack[depth:])
			stack = stack[:depth]
			for _, m := range ring {
				visits[m].wave, visits[m].isDone = v.wave, true
			}
			waves = append(waves, make([][][]*member, max(0, v.wave+1-len(waves)))...)
			waves[v.wave] = append(waves[v.wave], ring)
		}
		return v
	}
	for _, d := range w.documents {
		walk(d)
	}
	return waves
}
