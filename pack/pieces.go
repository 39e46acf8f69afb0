package pack

import (
	"github.com/packrat-build/packrat/internal/base/paged"
	"github.com/packrat-build/packrat/internal/spec"
	"github.com/packrat-build/packrat/pack/internal/raster"
	"github.com/packrat-build/packrat/pack/internal/sprite"
)

// piece is all that the layout needs of a frame at one scale. It goes through every frame several
// times, and a list of pieces spares it the five pointers that lead from a frame to its picture.
type piece struct {
	look
	w, h int32
	ring raster.Margins // that the frame wants, by the sides of the upright picture
}

// look is all that frames must have in common to share a slot.
type look struct {
	pictures raster.Digest
	manner
}

// manner is how a picture may be placed. A recolour leaves it as it is.
type manner struct {
	extrude  int32
	rotate   bool
	sampling spec.Sampling
}

// number is different for each manner.
func (m manner) number() uint32 {
	n := uint32(m.extrude)<<9 | uint32(m.sampling)<<1
	if m.rotate {
		n++
	}
	return n
}

func pieceOf(f *sprite.Frame, scale int) piece {
	cut := &f.Cuts[scale]
	p := piece{look: look{digestList(cut.Pictures), manner{int32(f.Extrude), f.Rotate, f.Sampling}}, w: int32(cut.Rect.Width), h: int32(cut.Rect.Height)}
	if f.Ring {
		p.ring = ringOf(cut)
	}
	return p
}

func (p *piece) size() spec.Size { return spec.Size{Width: int(p.w), Height: int(p.h)} }

// piece returns frame i of the plan at one scale.
func (s *frameSet) piece(i, scale int) *piece { return s.pieces[scale].At(i) }

// listPieces returns those of every frame, by scale.
func (s *frameSet) listPieces(scales int) (lists []paged.List[piece]) {
	for scale := range scales {
		pieces := make([]piece, len(s.plan.Frames))
		for i := range pieces {
			pieces[i] = pieceOf(s.frame(i), scale)
		}
		lists = append(lists, paged.Of(pieces))
	}
	return lists
}

// editPieces is listPieces, given those of a result with the same plan in which only some frames were different.
func (s *frameSet) editPieces(earlier []paged.List[piece], frames []int) (lists []paged.List[piece]) {
	for scale, pieces := range earlier {
		lists = append(lists, pieces.Edit(frames, func(n int, p *piece) { *p = pieceOf(s.frame(frames[n]), scale) }))
	}
	return lists
}
