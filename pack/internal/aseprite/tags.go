package aseprite

import (
	"cmp"
	"fmt"

	"golang.org/x/text/unicode/norm"

	"github.com/packrat-build/packrat/internal/spec"
)

// Directions of a tag.
const (
	forward = iota
	reverse
	pingPong
	pingPongReverse
)

// tag is a tag as it is stored.
type tag struct {
	name      string
	from, to  int
	direction int
	repeats   int // 0 is endless; each leg of a ping-pong counts as one
}

// Tag is a named animation.
type Tag struct {
	Name     string // distinct within the file, not empty, and in Unicode NFC
	From, To int    // inclusive
	Order    []int  // frame numbers as played
	Loop     bool
}

// resolveTags unrolls the stored tags. The editor allows names that are empty or repeated, which
// cannot name frames, so those are changed with a warning.
func (p *parser) resolveTags() error {
	taken := map[string]bool{}
	for i := range p.tags {
		p.tags[i].name = norm.NFC.String(p.tags[i].name)
		taken[p.tags[i].name] = true
	}
	uses := map[string]int{}
	total := 0
	for _, t := range p.tags {
		t.to = min(t.to, len(p.frames)-1)
		if t.from > t.to {
			p.warnf("tag %q covers no frame of the file and is left out; move or delete it", t.name)
			continue
		}
		name := cmp.Or(t.name, "tag")
		if uses[t.name]++; uses[t.name] > 1 || t.name == "" {
			for base := name; taken[name]; uses[t.name]++ {
				name = fmt.Sprintf("%s (%d)", base, max(2, uses[t.name]))
			}
			taken[name] = true
			p.warnf("the tag at frame %d needs a name of its own and is packed as %q; rename it in Aseprite", t.from+1, name)
		}
		if n := t.length(); n > spec.MaxFileFrames {
			return fmt.Errorf("tag %q plays %d frames with its repeats, over the limit of %d; lower its repeat count", t.name, n, spec.MaxFileFrames)
		}
		if total += max(int(t.length()), t.to-t.from+1); total > spec.MaxAtlasFrames {
			return fmt.Errorf("the tags together play more than the limit of %d frames; delete some, or lower their repeat counts", spec.MaxAtlasFrames)
		}
		p.Tags = append(p.Tags, Tag{Name: name, From: t.from, To: t.to, Order: t.order(), Loop: t.repeats == 0})
	}
	return nil
}

func (t tag) bounces() bool {
	return (t.direction == pingPong || t.direction == pingPongReverse) && t.to > t.from
}

// length counts the frames played. A turn of a ping-pong shows its end frame once.
func (t tag) length() int64 {
	n, repeats := int64(t.to-t.from+1), int64(t.repeats)
	switch {
	case !t.bounces():
		return n * max(1, repeats)
	case repeats == 0:
		return 2 * (n - 1)
	}
	return 1 + (n-1)*repeats
}

func (t tag) order() []int {
	n := t.to - t.from + 1
	period := n
	if t.bounces() {
		period = 2 * (n - 1)
	}
	order := make([]int, t.length())
	for i := range order {
		step := i % period
		if step >= n {
			step = period - step
		}
		order[i] = t.from + step
		if t.direction == reverse || t.direction == pingPongReverse {
			order[i] = t.to - step
		}
	}
	return order
}
