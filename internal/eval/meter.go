package eval

import (
	"sync"

	"keel/internal/journal"
	"keel/internal/model"
)

// A meter follows what a task asks of the model, in all of its sessions.
type meter struct {
	// most is the limit on steps, and over is called at a request beyond it.
	most int
	over func()

	mu   sync.Mutex
	read reading
}

type reading struct {
	Spent
	// failure is that of the latest request, unless it was answered.
	failure *model.Error
}

func (m *meter) observe(_ string, event journal.Event) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch body := event.Body.(type) {
	case journal.Request:
		if m.read.Steps >= m.most {
			m.over()
		}
	case journal.Reply:
		m.read.add(Spent{Steps: 1, Usage: body.Usage, Cost: body.Charge.Dollars()})
		m.read.failure = nil
	case journal.AsideDone:
		m.read.add(Spent{Usage: body.Usage, Cost: body.Charge.Dollars()})
	case journal.Failure:
		m.read.failure = &body.Error
	}
}

func (m *meter) reading() reading {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.read
}
