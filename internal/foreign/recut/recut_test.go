package recut

import (
	"image"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/packrat-build/packrat/internal/spec"
)

func planOf(size image.Point, scale float64, areas ...image.Rectangle) Plan {
	times := func(p image.Point) image.Point {
		x, _ := Times(p.X, scale)
		y, _ := Times(p.Y, scale)
		return image.Pt(max(x, 1), max(y, 1))
	}
	p := Plan{Size: size, Scaled: times(size), Scale: scale}
	for _, area := range areas {
		p.Pieces = append(p.Pieces, Piece{area, area, times(area.Size())})
	}
	return p
}

// between counts the pixels from one rectangle to another by growing the first, and is -1 if they overlap.
func between(a, b image.Rectangle) (pixels int) {
	for pixels = -1; !a.Inset(-pixels - 1).Overlaps(b); {
		pixels++
	}
	return pixels
}

func TestNoPieceComesCloserToAnotherThanSamplingCanTell(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var areas []image.Rectangle
		for range 30 {
			at := image.Pt(random.IntN(40), random.IntN(40))
			areas = append(areas, image.Rectangle{at, at.Add(image.Pt(1+random.IntN(8), 1+random.IntN(8)))})
		}
		plan := planOf(image.Pt(48, 48), []float64{0.25, 0.5, 0.75, 1.5}[seed%4], areas...)
		l, err := Arrange(plan)
		if err != nil {
			t.Fatal(err)
		}
		place := func(p Piece) image.Rectangle { return image.Rectangle{Max: p.Size}.Add(l.PlaceOf(p)) }
		for _, a := range plan.Pieces {
			if !place(a).In(image.Rectangle{Max: l.Size}) {
				t.Fatalf("seed %d: %v lies at %v, outside %v", seed, a.From, place(a), l.Size)
			}
			for _, b := range plan.Pieces {
				if was, is := between(a.From, b.From), between(place(a), place(b)); a != b && is < min(max(was, 0), 2) {
					t.Fatalf("seed %d: %v and %v were %d apart, and are %d", seed, a.From, b.From, was, is)
				}
			}
		}
		random.Shuffle(len(areas), reflect.Swapper(plan.Pieces))
		if again, _ := Arrange(plan); !reflect.DeepEqual(again, l) {
			t.Fatalf("seed %d: the order of the pieces matters", seed)
		}
	}
}

func TestThePageGrowsOnlyAsFarAsItMust(t *testing.T) {
	row := func(step int) (areas []image.Rectangle) {
		for i := range 4 {
			areas = append(areas, image.Rect(i*step, 0, i*step+12, 16))
		}
		return areas
	}
	for step, want := range map[int]image.Point{12: {32, 8}, 16: {32, 8}, 14: {32, 8}, 11: {32, 8}} {
		if l, _ := Arrange(planOf(image.Pt(64, 16), 0.5, row(step)...)); l.Size != want {
			t.Errorf("with a step of %d it is %v", step, l.Size)
		}
	}
	tight := planOf(image.Pt(64, 16), 0.25, row(14)...)
	sparse := planOf(image.Pt(64, 16), 0.25, row(14)[0])
	sparse.Least = image.Pt(19, 4)
	mipmapped := tight
	mipmapped.Mipmapped = true
	for i, width := range []int{19, 19, 32} {
		if l, _ := Arrange([]Plan{tight, sparse, mipmapped}[i]); l.Size != image.Pt(width, 4) {
			t.Errorf("plan %d gives %v", i, l.Size)
		}
	}
}

func TestTilesKeepTheirRowsAndColumns(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 1))
		g := spec.Grid{FrameWidth: 4 << random.IntN(3), FrameHeight: 4 << random.IntN(3), Margin: random.IntN(9), Spacing: random.IntN(9)}
		plan := planOf(image.Pt(30+random.IntN(60), 30+random.IntN(60)), []float64{0.25, 0.5, 1, 2}[seed%4])
		plan.Grids, plan.Extrude = []spec.Grid{g}, random.IntN(3)
		l, err := Arrange(plan)
		if err != nil {
			t.Fatal(err)
		}
		if now := l.Grid(g); countTiles(now, l.Size) != countTiles(g, plan.Size) || now.Spacing < min(g.Spacing, 2) {
			t.Fatalf("seed %d: %+v in %v became %+v in %v", seed, g, plan.Size, now, l.Size)
		}
	}
}
