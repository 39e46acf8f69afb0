package daemon

import "sync"

// mailbox is how jobs and requests have the loop do something. Posting never waits.
type mailbox struct {
	arrived chan struct{}

	mu      sync.Mutex
	letters []func()
}

func newMailbox() mailbox { return mailbox{arrived: make(chan struct{}, 1)} }

func (m *mailbox) post(do func()) {
	m.mu.Lock()
	m.letters = append(m.letters, do)
	m.mu.Unlock()
	select {
	case m.arrived <- struct{}{}:
	default:
	}
}

// deliver does what has been posted, in order.
func (m *mailbox) deliver() {
	m.mu.Lock()
	letters := m.letters
	m.letters = nil
	m.mu.Unlock()
	for _, do := range letters {
		do()
	}
}
