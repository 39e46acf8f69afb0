package main

const screenWidth, screenHeight = 320, 180

// sky runs from night to sunset in bands, with a chequered seam between each two.
func sky(x, y int) ink {
	const bands, bandHeight = "76543210", 18
	if seam := y % bandHeight; seam >= bandHeight-2 && (x+y)%2 == 0 || seam == bandHeight-4 && (x+y)%4 == 0 {
		y += bandHeight
	}
	return bands[min(y/bandHeight, len(bands)-1)]
}

func cloud(w int, body, lit ink) *canvas {
	c := newCanvas(w, 10).oval(0, 6, w, 8, body).oval(w/6, 3, w/3, 12, body).oval(w/3, 0, w/3, 16, body).
		oval(w/2, 4, w/3, 10, body)
	return c.box(2, 9, w-4, 1, lit).box(w/2, 8, w/2-3, 1, lit)
}

func pine(c *canvas, x, foot, height int, i ink) {
	for row := range height {
		half := row/4 + row%4/2
		c.box(x-half, foot-height+row, 2*half+1, 1, i)
	}
}

func backdrop() *canvas {
	c := newCanvas(screenWidth, screenHeight).shade(sky)
	for i := range 46 {
		x, y := noise(i, 1, screenWidth), noise(i, 2, 58)
		c.set(x, y, "gfh4"[i%4])
		if i%12 == 5 {
			c.stamp(stencil(".h. hwh .h."), x-1, y-1)
		}
	}
	c.stamp(newCanvas(18, 18).oval(0, 0, 18, 18, 'w').oval(-4, -3, 17, 17, blank), 268, 14)
	c.oval(176, 92, 44, 44, '0').oval(179, 95, 38, 38, 'w')
	c.stamp(cloud(64, '3', '2'), 22, 56).stamp(cloud(44, '4', '3'), 138, 38).
		stamp(cloud(70, '2', '1'), 226, 72).stamp(cloud(46, '1', '0'), 140, 94)

	ranges := []struct {
		level, swell, period, shift, pines int
		body, rim                          ink
	}{
		{116, 13, 230, 20, 0, '3', '2'},
		{132, 8, 170, 110, 9, '4', '3'},
		{146, 6, 130, 30, 15, '5', '4'},
		{160, 4, 110, 70, 22, '6', '5'},
	}
	for _, r := range ranges {
		ridge := func(x int) int {
			return r.level - (wave(x+r.shift, r.period, 8*r.swell)+wave(3*x, r.period+41, 2*r.swell))/8
		}
		for x := range screenWidth {
			c.box(x, ridge(x), 1, screenHeight, r.body).set(x, ridge(x), r.rim)
		}
		for x := 0; r.pines > 0 && x < screenWidth; x += 3 + r.pines/3 {
			if noise(x/24, r.level, 5) < 3 && noise(x, r.level, 4) > 0 {
				pine(c, x, ridge(x)+4, r.pines+noise(x, 7, r.pines/2), r.body)
			}
		}
	}
	return c
}
