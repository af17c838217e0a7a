package journal

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// A DeltaKind says what a delta carries.
type DeltaKind string

// The kinds of delta.
const (
	// DeltaText and DeltaReasoning extend the reply that is arriving.
	DeltaText      DeltaKind = "text"
	DeltaReasoning DeltaKind = "reasoning"
	// DeltaCall names a tool that the reply has begun to call, which makes its
	// text progress.
	DeltaCall DeltaKind = "call"
	// DeltaOutput extends what a running call has printed.
	DeltaOutput DeltaKind = "output"
	// DeltaChild says what a child is doing, in place of what it was.
	DeltaChild DeltaKind = "child"
	// DeltaReset precedes a repeat of the deltas of the step in progress, which
	// is how a follower that joins midway gets them.
	DeltaReset DeltaKind = "reset"
	// DeltaStalled says why the run has failed, when the journal cannot.
	DeltaStalled DeltaKind = "stalled"
)

// A Delta is news of a step in progress. It is broadcast and never stored:
// the event that ends the step supersedes it.
type Delta struct {
	Kind DeltaKind
	Run  int
	// After is the event that began the step.
	After int64
	// Call is the position of the call that printed a [DeltaOutput], and Task that of its child for a [DeltaChild].
	Call, Task int
	Text       string
}

// EndsStep reports whether the event supersedes its run's deltas so far.
func (e Event) EndsStep() bool {
	switch e.Body.(type) {
	case Request, Reply, Failure, Receipt, Ended:
		return true
	}
	return false
}

const (
	// backlog is how many items may wait for a follower before it is dropped.
	backlog = 1024
	// keptOutput is how much of a call's output a late follower gets.
	keptOutput = 16 << 10
)

// Broadcast sends a delta to a session's followers.
func (j *Journal) Broadcast(session string, delta Delta) {
	j.feeds.with(session, func(f *feed) {
		f.at = time.Now()
		f.remember(delta)
		f.send(Item{Delta: &delta})
	})
	j.relay(bulletin{Session: session, Delta: &delta})
}

// LastDelta returns when a session's step in progress last had news, or the zero time.
func (j *Journal) LastDelta(session string) (at time.Time) {
	j.feeds.with(session, func(f *feed) { at = f.at })
	return at
}

// feeds hands news to the followers in this process.
type feeds struct {
	mu        sync.Mutex
	bySession map[string]*feed
}

type feed struct {
	seats []*seat
	// draft is the deltas of the step in progress, with neighbours merged.
	draft []passage
	// at is when the latest of them came.
	at time.Time
}

type passage struct {
	Delta
	text []byte
}

// A seat is one follower's place at a feed.
type seat struct {
	wake    chan struct{}
	items   []Item
	dropped bool
}

// with runs use on a session's feed, which exists only while it holds something.
func (fs *feeds) with(session string, use func(*feed)) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.bySession[session]
	if f == nil {
		f = &feed{}
		fs.bySession[session] = f
	}
	use(f)
	if len(f.seats) == 0 && len(f.draft) == 0 {
		delete(fs.bySession, session)
	}
}

func (fs *feeds) publish(session string, events []Event) {
	fs.with(session, func(f *feed) {
		for _, event := range events {
			if event.EndsStep() {
				f.draft = slices.DeleteFunc(f.draft, func(p passage) bool { return p.Run == event.Run })
			}
			f.send(Item{Event: event})
		}
	})
}

func (fs *feeds) join(session string) *seat {
	s := &seat{wake: make(chan struct{}, 1)}
	fs.with(session, func(f *feed) {
		f.seats = append(f.seats, s)
		for i, p := range f.draft {
			if i == 0 {
				s.items = append(s.items, Item{Delta: &Delta{Kind: DeltaReset, Run: p.Run, After: p.After}})
			}
			p.Text = strings.ToValidUTF8(string(p.text), "")
			s.items = append(s.items, Item{Delta: &p.Delta})
		}
	})
	return s
}

func (fs *feeds) leave(session string, s *seat) {
	fs.with(session, func(f *feed) {
		f.seats = slices.DeleteFunc(f.seats, func(other *seat) bool { return other == s })
	})
}

func (fs *feeds) take(s *seat) (items []Item, dropped bool) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	items, s.items = s.items, nil
	return items, s.dropped
}

// drop sends every follower back to the journal.
func (fs *feeds) drop(session string) {
	fs.with(session, func(f *feed) {
		f.draft = nil
		f.dropAll()
	})
}

func (f *feed) dropAll() {
	for _, s := range f.seats {
		s.dropped = true
		s.signal()
	}
}

func (f *feed) send(item Item) {
	for _, s := range f.seats {
		if s.dropped = s.dropped || len(s.items) >= backlog; s.dropped {
			s.items = nil
		} else {
			s.items = append(s.items, item)
		}
		s.signal()
	}
}

func (f *feed) remember(delta Delta) {
	text := delta.Text
	if delta.Text = ""; delta.Kind == DeltaChild || delta.Kind == DeltaReset {
		f.draft = slices.DeleteFunc(f.draft, func(p passage) bool { return p.Delta == delta || delta.Kind == DeltaReset })
	}
	if n := len(f.draft); n == 0 || f.draft[n-1].Delta != delta || delta.Kind == DeltaCall {
		f.draft = append(f.draft, passage{Delta: delta})
	}
	last := &f.draft[len(f.draft)-1]
	last.text = append(last.text, text...)
	switch delta.Kind {
	case DeltaOutput:
		last.text = last.text[max(0, len(last.text)-keptOutput):]
	case DeltaStalled:
		last.text = []byte(text)
	}
}

func (s *seat) signal() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
