package main

import (
	"math"
	"slices"
	"time"
)

var treasures = map[rune]string{'o': "coin", 'C': "cheese"}

const (
	tile = 16
	tick = time.Second / 60

	// In pixels and ticks.
	runSpeed, jumpSpeed, gravity = 1.6, 5.1, 0.22
	halfWidth, height            = 6, 22
	// Walls stop the body from just above its feet, or it could slip into one as it starts to fall.
	sole = 0.001
)

// thing is an animation that began at some time, with its top left corner at x, y.
type thing struct {
	animation string
	since     time.Duration
	x, y      float64
}

// scene is the game's state. It refers to art only by name, so a reload leaves it alone.
type scene struct {
	level               level
	onCollect           func()
	now                 time.Duration
	hero                thing // x, y is between the feet
	facing, fall        float64
	grounded            bool
	score, hearts       int
	treasures, sparkles []thing
}

func newScene(l level, onCollect func()) *scene {
	return &scene{level: l, onCollect: onCollect, hero: thing{animation: "idle", x: l.startX, y: l.startY}, facing: 1, hearts: 3}
}

// changeLevel takes a saved level, unless it is empty. The hero keeps its score, and its height above
// the last row if there is room.
func (s *scene) changeLevel(l level) {
	if len(l.rows) == 0 {
		return
	}
	s.hero.y += float64((len(l.rows) - len(s.level.rows)) * tile)
	s.level, s.treasures = l, nil
	if s.hero.x+halfWidth >= float64(l.columns*tile) {
		s.hero.x, s.hero.y = l.startX, l.startY
	}
	for s.isInWall(s.hero.x) {
		s.hero.y, s.fall = math.Floor((s.hero.y-sole)/tile)*tile, 0
	}
}

func (s *scene) isInWall(x float64) bool {
	return s.touches(x, s.hero.y-sole, '#', 'x') || s.touches(x, s.hero.y-height/2, '#', 'x')
}

// touches reports whether the hero's width, at x and the height y, meets one of the kinds of cell.
func (s *scene) touches(x, y float64, kinds ...byte) bool {
	at := func(x float64) byte { return s.level.cell(int(math.Floor(x/tile)), int(math.Floor(y/tile))) }
	return slices.Contains(kinds, at(x-halfWidth)) || slices.Contains(kinds, at(x+halfWidth))
}

func (s *scene) step(direction float64, jump bool) {
	s.now += tick
	s.move(direction, jump)
	s.collect()

	animation := "idle"
	switch {
	case !s.grounded && s.fall < 0:
		animation = "jump"
	case !s.grounded:
		animation = "fall"
	case direction != 0:
		animation = "run"
	}
	if animation != s.hero.animation {
		s.hero.animation, s.hero.since = animation, s.now
	}
	if s.hero.y > float64(len(s.level.rows)+4)*tile {
		s.hero.x, s.hero.y, s.fall = s.level.startX, s.level.startY, 0
		s.hearts--
		if s.hearts == 0 {
			*s = *newScene(s.level, s.onCollect)
		}
	}
}

func (s *scene) move(direction float64, jump bool) {
	h := &s.hero
	if direction != 0 {
		s.facing = direction
	}
	if x := h.x + direction*runSpeed; !s.isInWall(x) {
		h.x = x
	}
	if jump && s.grounded {
		s.fall = -jumpSpeed
	}
	s.fall += gravity
	// Only the top of a cell is a floor, so the hero can jump through planks.
	floor := math.Ceil(h.y/tile) * tile
	s.grounded = h.y+s.fall >= floor && s.touches(h.x, floor, '#', 'x', '=')
	if s.grounded {
		h.y, s.fall = floor, 0
	} else {
		h.y += s.fall
	}
}

// collect takes the treasures that the hero touches, and lays them all out when none is left.
func (s *scene) collect() {
	s.sparkles = slices.DeleteFunc(s.sparkles, func(t thing) bool { return s.now-t.since > time.Second/3 })
	s.treasures = slices.DeleteFunc(s.treasures, func(t thing) bool {
		taken := math.Abs(t.x+tile/2-s.hero.x) < 12 && math.Abs(t.y+tile/2-(s.hero.y-height/2)) < 18
		if taken {
			s.score++
			s.onCollect()
			s.sparkles = append(s.sparkles, thing{"sparkle", s.now, t.x, t.y})
		}
		return taken
	})
	if len(s.treasures) > 0 || !s.grounded {
		return
	}
	for row, line := range s.level.rows {
		for column, letter := range line {
			if name := treasures[letter]; name != "" {
				s.treasures = append(s.treasures, thing{name, time.Duration(-6*column) * tick, float64(column * tile), float64(row * tile)})
			}
		}
	}
}
