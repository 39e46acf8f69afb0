package program

import (
	"context"
	"sync"
	"time"
)

const (
	// extrasPerSlot bounds the saves that run beside a full pool, as after a switch of branches.
	extrasPerSlot = 4
	// burst is the time after which a save is taken for a person's, and gets a slot past that bound.
	burst = 500 * time.Millisecond
)

// Pool limits how many programs run at once. It is safe for concurrent use.
type Pool struct {
	slots chan struct{}

	mu        sync.Mutex
	extras    int // the slots that batches have to themselves
	lastAsked time.Time
	batches   int     // that are open
	children  *family // which they share
}

// NewPool returns one that runs so many.
func NewPool(size int) *Pool { return &Pool{slots: make(chan struct{}, size)} }

func (p *Pool) grantExtra() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	granted := p.extras < extrasPerSlot*cap(p.slots) || time.Since(p.lastAsked) > burst
	p.lastAsked = time.Now()
	if granted {
		p.extras++
	}
	return granted
}

// Batch is the programs of one group's build. It is safe for concurrent use, and must be closed.
type Batch struct {
	pool     *Pool
	urgent   bool
	children *family

	asked sync.Once
	extra chan struct{} // nil unless the pool has granted it
}

// Batch starts one. If it is urgent and the pool is full, it gets a slot of its own, so that a save
// does not wait for the programs of other groups.
func (p *Pool) Batch(urgent bool) *Batch {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.batches == 0 {
		p.children = new(family)
	}
	p.batches++
	return &Batch{pool: p, urgent: urgent, children: p.children}
}

// Await returns once another program may start, with the function to call when that has ended.
func (b *Batch) Await(ctx context.Context) (done func(), err error) {
	select {
	case b.pool.slots <- struct{}{}:
		return func() { <-b.pool.slots }, nil
	default:
	}
	b.asked.Do(func() {
		if b.urgent && b.pool.grantExtra() {
			b.extra = make(chan struct{}, 1)
		}
	})
	select {
	case b.pool.slots <- struct{}{}:
		return func() { <-b.pool.slots }, nil
	case b.extra <- struct{}{}:
		return func() { <-b.extra }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close ends the batch, whose programs must have ended.
func (b *Batch) Close() {
	p := b.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if b.extra != nil {
		p.extras--
	}
	p.batches--
	if p.batches == 0 {
		p.children.close()
	}
}
