package aseprite

// rgb is a colour with channels from 0 to 1. The editor truncates results, so its order of
// floating-point operations shows in the pixels and is kept.
type rgb [3]float64

func rgbOf(p pixel) rgb {
	return rgb{float64(p[0]) / 255, float64(p[1]) / 255, float64(p[2]) / 255}
}

// wholeColour applies the hue, saturation, colour or luminosity mode.
func (b brush) wholeColour(under, over pixel) pixel {
	backdrop, source := rgbOf(under), rgbOf(over)
	saturate := rgb.withSaturation
	if b.oldEditor {
		saturate = rgb.withOldSaturation
	}
	var c rgb
	switch b.mode {
	case modeHue:
		c = saturate(source, backdrop.saturation()).withLuminosity(backdrop.luminosity())
	case modeSaturation:
		c = saturate(backdrop, source.saturation()).withLuminosity(backdrop.luminosity())
	case modeColour:
		c = source.withLuminosity(backdrop.luminosity())
	default:
		c = backdrop.withLuminosity(source.luminosity())
	}
	for i, v := range c {
		over[i] = uint8(min(max(times(255, v), 0), 255))
	}
	return over
}

func (c rgb) least() float64      { return min(c[0], c[1], c[2]) }
func (c rgb) most() float64       { return max(c[0], c[1], c[2]) }
func (c rgb) saturation() float64 { return c.most() - c.least() }

func (c rgb) luminosity() float64 {
	return times(0.3, c[0]) + times(0.59, c[1]) + times(0.11, c[2])
}

func (c rgb) withLuminosity(target float64) rgb {
	shift := target - c.luminosity()
	for i := range c {
		c[i] += shift
	}
	l, least, most := c.luminosity(), c.least(), c.most()
	for i := range c {
		if least < 0 && l > least {
			c[i] = l + times(c[i]-l, l)/(l-least)
		}
		if most > 1 && most > l {
			c[i] = l + times(c[i]-l, 1-l)/(most-l)
		}
	}
	return c
}

func (c rgb) withSaturation(target float64) rgb {
	least, span := c.least(), c.saturation()
	if span == 0 {
		return rgb{}
	}
	for i := range c {
		c[i] = times(c[i]-least, target) / span
	}
	return c
}

// withOldSaturation is what older editors show. They pick the lowest, middle and highest channel
// separately, so that where two are equal one channel can be picked twice and another not at all.
func (c rgb) withOldSaturation(target float64) rgb {
	const r, g, b = 0, 1, 2
	low, high := b, b
	for _, i := range [...]int{g, r} {
		if c[i] < c[low] {
			low = i
		}
		if c[i] > c[high] {
			high = i
		}
	}
	middle := r
	switch {
	case (c[r] > c[g]) == (c[g] > c[b]):
		middle = g
	case c[r] > c[g] && c[r] > c[b], c[r] <= c[g] && c[b] > c[r]:
		middle = b
	}
	if span := c[high] - c[low]; span > 0 {
		c[middle] = times(c[middle]-c[low], target) / span
		c[high] = target
	} else {
		c[middle], c[high] = 0, 0
	}
	c[low] = 0
	return c
}
