package main

const tileSize = 16

func dirt() *canvas {
	return stencil(`
		dddddddddddddddd
		ddDDdddddddddedd
		dDDDDddddddddddd
		deDDeddddddddddd
		ddeedddddDDddddd
		dddddddddeeddddd
		dddddddddddddddd
		dddddedddddddddd
		ddddddddddddDDdd
		dDdddddddddDDDDd
		dddddddddddeDDDd
		dddddDDdddddeeed
		dddddeeddddddddd
		dddddddddddddddd
		ddedddddddDddddd
		dddddddddddddddd`)
}

func grass() *canvas {
	return dirt().stamp(stencil(`
		kkkkkkkkkkkkkkkk
		LLLLLLLLLLLLLLLL
		LlLLLllLLLLlLLlL
		lllLlllllLllllll
		lmllllmlllllmlll
		mnmllmnmmllmnmlm
		nenmmnennmmnenmn
		e.enne.eenne.ene
		...ee....ee...e.`), 0, 0)
}

// cliff closes the left side of a tile of ground.
func cliff(c *canvas) *canvas {
	return c.shade(func(x, y int) ink {
		switch {
		case x == 0:
			return outline
		case x == 1 && (c.at(x, y) == 'd' || c.at(x, y) == 'D'):
			return 'e'
		}
		return blank
	})
}

func grassEnd(c *canvas) *canvas {
	cliff(c)
	c.set(1, 1, outline)
	c.box(0, 0, 2, 1, blank)
	c.set(0, 1, blank)
	return c
}

func addTiles(a album) {
	a["world/tiles/grass"] = grass()
	a["world/tiles/grass_left"] = grassEnd(grass())
	a["world/tiles/grass_right"] = grassEnd(grass().mirrored()).mirrored()
	a["world/tiles/dirt"] = dirt()
	a["world/tiles/dirt_left"] = cliff(dirt())
	a["world/tiles/dirt_right"] = cliff(dirt().mirrored()).mirrored()
	a["world/tiles/plank"] = newCanvas(tileSize, tileSize).stamp(stencil(`
		kkkkkkkkkkkkkkkk
		kTTTTTTTTTTTTTTk
		ktvttttuuutttvtk
		kttttuttttttttuk
		kuuuuuuuuuuuuuuk
		kkkvvkkkkkkvvkkk
		...kk......kk...`), 0, 0)
}
