package pack

import "sync"

// Two large atlases that decode at once would each keep half of their sprites, and decode the rest again.
// So a build that holds more than a little waits for its turn to go on, and the one before passes that
// on when it has decoded all and holds no more than an eighth of the budget. Either can use every core,
// so more overlap would only leave the collector less room.

// turn is one build's claim to fill a budget with sprites.
type turn struct {
	await  sync.Once
	isHeld bool // under pictures.mu, as is isOver
	isOver bool // the build has decoded its sources
}

// awaitRoom is called before each source is decoded. Builds that may wait long for an encoder or a
// program take no turns, and nor does one that a game is waiting for.
func (l *loader) awaitRoom() {
	p := l.pictures
	if p.budget == nil || l.followsResultInMemory() || l.Render != nil || IsStaged(l.Options) {
		return
	}
	p.mu.Lock()
	isLarge := p.taken > p.budget.size/16
	p.mu.Unlock()
	if !isLarge {
		return
	}
	p.turn.await.Do(func() {
		select {
		case p.budget.filling <- struct{}{}:
			p.mu.Lock()
			defer p.mu.Unlock()
			p.turn.isHeld = true
		case <-l.ctx.Done():
		}
	})
}

// loaded says that no source is left to decode for the first time.
func (p *pictures) loaded() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.turn.isOver = true
	p.passTurn()
}

// passTurn lets the next build decode, if there is room for that. The caller holds mu.
func (p *pictures) passTurn() {
	if p.turn.isHeld && p.turn.isOver && p.taken <= p.budget.size/8 {
		p.turn.isHeld = false
		<-p.budget.filling
	}
}
