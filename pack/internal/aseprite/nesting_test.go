package aseprite

import (
	"slices"
	"testing"
)

func TestTagsRepeatInsideOthers(t *testing.T) {
	for _, c := range []struct {
		tags []tag // the first is the one that is played
		want []int
	}{
		{[]tag{{"all", 0, 3, forward, 0}, {"in", 1, 2, forward, 3}}, []int{0, 1, 2, 1, 2, 1, 2, 3}},
		{[]tag{{"all", 0, 3, reverse, 1}, {"in", 1, 2, forward, 2}}, []int{3, 2, 1, 2, 1, 0}},
		{[]tag{{"all", 0, 3, pingPong, 0}, {"in", 1, 2, forward, 2}}, []int{0, 1, 2, 1, 2, 3, 2, 1, 2, 1}},
		{[]tag{{"all", 0, 4, forward, 0}, {"in", 1, 3, pingPong, 2}}, []int{0, 1, 2, 3, 2, 1, 4}},
		{[]tag{{"all", 0, 2, forward, 0}, {"hold", 0, 0, forward, 2}, {"in", 0, 1, forward, 2}}, []int{0, 0, 1, 0, 0, 1, 2}},
		{[]tag{{"all", 0, 3, forward, 0}, {"endless", 1, 2, reverse, 0}}, []int{0, 1, 2, 3}},
		{[]tag{{"all", 0, 2, forward, 0}, {"same", 0, 2, forward, 2}, {"across", 2, 3, forward, 2}}, []int{0, 1, 2}},
	} {
		f := mustParse(t, tagFile(c.tags...))
		if !slices.Equal(f.Tags[0].Order, c.want) || f.Notes != nil {
			t.Errorf("%+v plays %v, want %v; notes %q", c.tags, f.Tags[0].Order, c.want, f.Notes)
		}
	}
	f := mustParse(t, tagFile(tag{"all", 0, 2, forward, 1000}, tag{"in", 1, 1, forward, 1000}))
	if len(f.Tags[0].Order) != 3000 || len(f.Notes) != 1 {
		t.Errorf("past the limit, the outer tag plays %d frames; notes %q", len(f.Tags[0].Order), f.Notes)
	}
}

func TestZIndexCountsSiblingsWhenGroupsAreComposed(t *testing.T) {
	file := func(flags uint32, z int) []byte {
		member := testLayer{depth: 1}.chunk()
		return sprite{w: 1, h: 1, flags: flags}.file(chunks(
			testLayer{}.chunk(), testLayer{kind: groupLayer}.chunk(), member, member, testLayer{}.chunk(),
			testCel{layer: 0, z: z}.row(red), testCel{layer: 3}.row(green), testCel{layer: 4}.row(blue)))
	}
	wantFrames(t, mustRender(t, file(2, 1)), []pixel{blue})
	wantFrames(t, mustRender(t, file(2, 2)), []pixel{red})
	wantFrames(t, mustRender(t, file(0, 2)), []pixel{blue})
	wantFrames(t, mustRender(t, file(0, 4)), []pixel{red})
}
