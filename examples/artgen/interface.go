package main

// panel is a nine-slice with edges of six pixels.
func panel() *canvas {
	c := newCanvas(22, 22).box(0, 1, 22, 20, 'u').box(1, 0, 20, 22, 'u').
		box(1, 0, 20, 1, 'T').box(0, 1, 21, 1, 't').box(0, 1, 1, 20, 't').box(1, 21, 20, 1, 'v').
		box(2, 2, 18, 18, outline).box(3, 3, 16, 16, '7').box(3, 18, 16, 1, '6')
	stud := stencil(".yy. yYyz yyzx .zx.")
	return c.stamp(stud, 0, 0).stamp(stud, 18, 0).stamp(stud, 0, 18).stamp(stud, 18, 18).outlined()
}

func addInterface(a album) {
	a["ui/panel"] = panel()
	a["ui/heart"] = stencil(`
		.RR...rr.
		RwRr.rrrs
		RRrrrrrrs
		rrrrrrrss
		.rrrrrss.
		..rrrss..
		...rss...
		....s....`).outlined()
}
