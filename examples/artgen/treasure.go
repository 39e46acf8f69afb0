package main

func coin(frame int) *canvas {
	const size = 12
	w := [8]int{12, 10, 8, 4, 2, 4, 8, 10}[frame]
	face := newCanvas(size, size)
	if w == 2 {
		face.box(5, 0, 1, size, 'Y').box(6, 0, 1, size, 'z')
	} else {
		left := (size - w) / 2
		face.oval(left, 0, w, size, 'x').oval(left, 0, w-1, size-1, 'Y').oval(left+1, 1, w-2, size-2, 'y')
		if w > 4 {
			face.oval(left+2, 2, w-4, size-4, 'z').oval(left+3, 3, w-5, size-5, 'y').
				box(5, 4, 1, 4, 'Y').box(6, 4, 1, 4, 'x')
		}
		if frame > 4 {
			face = face.mirrored()
		}
	}
	return newCanvas(16, 16).stamp(face.outlined(), 1, 1)
}

func cheese(frame int) *canvas {
	wedge := stencil(`
		........YYY...
		......YYYYYYY.
		....YYYYyYYYYY
		..YYYYYYYYYYYY
		YYYYYYYYYYyyyz
		yyyyyyyyyyyyyz
		yyxzyyyyyxxyyz
		yyzzyyyyxzzzyz
		yyyyyxzyyzzyyz
		zzyyyzzyyyzzzx
		.zzzzzzzzz....`)
	wedge.shade(func(x, y int) ink {
		if glint := x + y - 4*frame; wedge.at(x, y) != blank && (glint == 6 || glint == 7) {
			return 'w'
		}
		return blank
	})
	return newCanvas(16, 16).stamp(wedge.outlined(), 0, 2+wave(frame, 8, 1))
}

func sparkle(frame int) *canvas {
	c := newCanvas(16, 16)
	from, to := [5]int{0, 0, 3, 5, 7}[frame], [5]int{2, 5, 6, 7, 7}[frame]
	tint := "wwYyz"[frame]
	for r := from; r <= to; r++ {
		for _, way := range [4][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			c.set(8+r*way[0], 8+r*way[1], tint)
			if r == from || r == 1 {
				d := (2*r + 2) / 3
				c.set(8+d*(way[0]-way[1]), 8+d*(way[0]+way[1]), tint)
			}
		}
	}
	return c
}

func addTreasure(a album) {
	a.animate("world/coin", 8, coin)
	a.animate("world/cheese", 8, cheese)
	a.animate("world/sparkle", 5, sparkle)
}
