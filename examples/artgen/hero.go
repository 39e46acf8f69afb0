package main

import "image"

// The rat is a puppet: each frame places the same parts.
var (
	ratHead = stencil(`
		..ffff............
		.fppppf..hhh......
		fpppqqpghhqqh.....
		fppqqqqghqqqh.....
		fppqqqgfffffh.....
		.gpqqgffffffff....
		..gggfffffwkfff...
		...ggfffffkkffff..
		...ggfffffkkffffqp
		...hggffppfffwwwqq
		...hgggfwwwwwwwww.
		....hhggwwwhhwg...
		......hhgwwww.....`)
	ratEyelid = stencil(`
		.ff
		.ff
		kkk`)
	ratBody = stencil(`
		..gggggg..
		.gggfwwww.
		hggffwwwww
		hggffwwwww
		hgggfwwwww
		hhggffwwwf
		.hhgggfff.
		..hhhggg..`)
	ratPack = stencil(`
		.TTTTttt.
		Ttttttttu
		ttttttttu
		utyyttuuv
		vvyzvvvvv
		utvvtuuuv
		uttttuuuv
		uuuuuuuvv
		.vvvvvvv.`)
	ratBedroll = stencil(`
		.aaaab.
		aaccabb
		acabcbb
		abbccbc
		.bbbcc.`)
	ratScarf = stencil(`
		rRRRRrrrrr
		ssrrrrrrs.`)
	ratArm = stencil(`
		gf..
		gffp
		.gpp`)
	ratFoot = stencil(`
		gg..
		pppp`)
)

// pose moves the parts from where they are at rest.
type pose struct {
	body, head, pack int // downward
	lean             int // of the head, forward
	near, far, arm   image.Point
	tailPhase        int // in 24ths of a swing
	tailLift         int
	blink            bool
}

func ratTail(p pose) *canvas {
	const length = 11
	c := newCanvas(length, 16)
	last := 9
	for i := range length {
		y := 9 + (wave(p.tailPhase+48-2*i, 24, 2*i+4)-p.tailLift*i*i/10)/10
		c.box(length-1-i, min(y, last), 1, max(y, last)-min(y, last)+1, 'p')
		if i < 5 {
			c.set(length-1-i, max(y, last)+1, 'q')
		}
		last = y
	}
	return c
}

func rat(p pose) *canvas {
	head := newCanvas(ratHead.w, ratHead.h).stamp(ratHead, 0, 0)
	if p.blink {
		head.stamp(ratEyelid, 9, 6)
	}
	return newCanvas(32, 32).
		stamp(ratTail(p).outlined(), 0, 17+p.body).
		stamp(ratFoot.recolored("ghpq").outlined(), 16+p.far.X, 28+p.far.Y).
		stamp(ratBedroll.outlined(), 3, 10+p.pack).
		stamp(ratPack.outlined(), 3, 15+p.pack).
		stamp(ratBody.outlined(), 10, 20+p.body).
		stamp(ratFoot.outlined(), 11+p.near.X, 28+p.near.Y).
		stamp(head.outlined(), 9+p.lean, 6+p.head).
		stamp(ratScarf.outlined(), 11, 19+p.body).
		stamp(ratArm.outlined(), 12+p.arm.X, 22+p.body+p.arm.Y)
}

func addHero(a album) {
	a.animate("hero/idle", 8, func(i int) *canvas {
		breath := [8]int{0, 0, 0, 1, 1, 1, 1, 0}
		return rat(pose{head: breath[i], pack: breath[(i+7)%8], tailPhase: 3 * i, blink: i == 5})
	})
	a.animate("hero/run", 8, func(i int) *canvas {
		stride := [8]image.Point{{4, 0}, {2, 0}, {-1, 0}, {-4, -1}, {-5, -3}, {-2, -2}, {2, -2}, {5, -2}}
		bounce := [4]int{-1, 0, -1, -2}
		return rat(pose{
			body: bounce[i%4], head: bounce[i%4], pack: bounce[(i+3)%4], lean: 1,
			near: stride[i].Add(image.Pt(2, 0)), far: stride[(i+4)%8].Add(image.Pt(-2, 0)),
			arm: image.Pt(1-stride[i].X/2, 0), tailPhase: 6 * i,
		})
	})
	a.animate("hero/jump", 2, func(i int) *canvas {
		return rat(pose{
			body: -2, head: -3, pack: -1 - i, lean: 1, near: image.Pt(-2, -i), far: image.Pt(3, -3),
			arm: image.Pt(5, -1), tailPhase: 2 * i, tailLift: -2,
		})
	})
	a.animate("hero/fall", 2, func(i int) *canvas {
		return rat(pose{
			body: -1, head: -1, pack: -3 - i, near: image.Pt(2, -i), far: image.Pt(4, i-2),
			arm: image.Pt(-1, -1), tailPhase: 6 + 4*i, tailLift: 2,
		})
	})
}
