package main

import "image"

// foliage piles up round clumps of leaves, lit from the upper left. Later clumps are in front.
func foliage(w, h, size int, clumps ...image.Point) *canvas {
	c := newCanvas(w, h)
	for n, at := range clumps {
		c.stamp(newCanvas(size, size).oval(0, 0, size, size, 'n').shade(func(x, y int) ink {
			dx, dy := 2*x+1-size, 2*y+1-size
			if dx*dx+dy*dy > size*size {
				return blank
			}
			dx, dy = dx+size/3, dy+size/2
			// Noise in blocks of two pixels by one reads as leaves.
			dusk := (dx*dx+dy*dy)*100/(size*size) + noise((x+y)/2+n*size, y, 30) + at.Y*30/h
			switch {
			case dusk < 34:
				return 'L'
			case dusk < 80:
				return 'l'
			case dusk < 160:
				return 'm'
			}
			return 'n'
		}), at.X, at.Y)
	}
	return c
}

func tree() *canvas {
	c := newCanvas(54, 68).shade(func(x, y int) ink {
		half := 3 + max(0, y-61)*max(0, y-61)/9 + max(0, 46-y)/3
		across := x - 27 - wave(y, 60, 1) + half
		switch {
		case y < 30 || across < 0 || across > 2*half:
			return blank
		case y < 47 || across > half+1 || noise(x, y/4, 6) == 0:
			return 'v'
		case across < 2:
			return 't'
		}
		return 'u'
	})
	return c.stamp(foliage(54, 46, 22, []image.Point{
		{16, 0}, {5, 7}, {27, 6}, {0, 19}, {32, 18}, {22, 22}, {10, 22}, {15, 11},
	}...), 0, 0).outlined()
}

func lantern(frame int) *canvas {
	flames := [4]string{".y.. yYy. yYYy .ww.", "..y. .yYy yYYy .ww.", ".... .yy. yYYy .ww.", ".yy. .YYy yYwy .ww."}
	c := newCanvas(16, 36).box(1, 0, 2, 36, 'u').box(3, 0, 1, 36, 'v').box(1, 0, 1, 36, 't').
		box(0, 2, 13, 1, 't').box(0, 3, 13, 1, 'v').box(0, 33, 5, 1, 'g').box(0, 34, 5, 2, 'h')
	return c.stamp(stencil(`
		...gh...
		...gh...
		..gghh..
		gggghhhh
		.xzzzzx.
		.zzzzzz.
		.zzzzzz.
		.zzzzzz.
		.xzzzzx.
		.gghhhh.`), 7, 4).stamp(stencil(flames[frame]), 9, 9).outlined()
}

func addProps(a album) {
	a["world/props/tree"] = tree()
	a["world/props/bush"] = foliage(30, 14, 14, []image.Point{{8, 0}, {0, 4}, {16, 4}, {8, 7}}...).
		stamp(stencil("Rr rs"), 6, 8).stamp(stencil("Rr rs"), 17, 4).stamp(stencil("Rr rs"), 23, 9).outlined()
	a.animate("world/props/lantern", 4, lantern)
	a["world/props/mushroom"] = stencil(`
		...RRRr......
		.RRwwRrrr....
		RRRwwrrwrs...
		Rwrrrrrrss...
		.ssssssss....
		...ffgg...Rr.
		...wwfg..Rwrs
		...wwfg...wg.
		..wwwffg..wg.`).outlined()
	a["world/props/flowers"] = stencil(`
		..w..........
		.wyw......p..
		..w......pYp.
		..l...a...p..
		..l..aYa..l..
		L.l...a...l.L
		.ll...l.L.ll.
		..m.L.ml..m..`)
	a["world/props/rock"] = stencil(`
		....lLLl......
		..fllflllg....
		.ffffffgggh...
		.fffggggghh...
		fffgggggghhfg.
		fggggghhhhfggh
		gghhhhhhhhgghh`).outlined()
	a["world/props/crate"] = stencil(`
		TTTTTTTTTTTTTt
		Tvttttttttttvu
		Ttvvvvvvvvvvtu
		TtvuuvuuvTTttu
		TtvuuvuuTTtvtu
		TtvuuvuTTtvvtu
		TtvuuvTTtvuvtu
		TtvuuTTtvuuvtu
		TtvuTTtvvuuvtu
		TtvTTtvuvuuvtu
		TtTTtvuuvuuvtu
		TtTTTTTTTTTTtu
		Tvttttttttttvu
		tuuuuuuuuuuuuu`).outlined()
	a["world/props/sign"] = stencil(`
		.....tu.......
		TTTTTTTTTTT...
		Ttttttttvttt..
		Ttvvvvvvvvttt.
		Ttttttttvtttuu
		tttttttttttuu.
		uuuuuuuuuuuu..
		.....vv.......
		.....tu.......
		.....tu.......
		.....tu.......
		.....tu.......`).outlined()
	a["world/props/fence"] = stencil(`
		..T.......T.......T...
		.Ttu.....Ttu.....Ttu..
		.Ttu.....Ttu.....Ttu..
		uTvuuuuuuTvuuuuuuTvuuu
		vTtuvvvvvTtuvvvvvTtuvv
		.Ttu.....Ttu.....Ttu..
		.Ttu.....Ttu.....Ttu..
		.Ttu.....Ttu.....Ttu..
		uTvuuuuuuTvuuuuuuTvuuu
		.ttu.....ttu.....ttu..
		.tuu.....tuu.....tuu..`).outlined()
}
