package secret

import "sync"

// A Stream is [Vault.Redact] for text that comes in chunks. It holds back only a
// tail that could begin a secret, until more comes. It is safe for concurrent use.
type Stream struct {
	vault *Vault
	out   func(string)

	mu   sync.Mutex
	held string
	// sent is how much of held has gone out already, as it is or as a marker.
	sent int
}

// Stream returns one that passes its text to out.
func (v *Vault) Stream(out func(string)) *Stream { return &Stream{vault: v, out: out} }

// Add takes the next chunk.
func (s *Stream) Add(chunk string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.vault == nil {
		s.out(chunk)
		return
	}
	m := s.vault.matcher()
	s.held += chunk
	s.send(m, m.undecided(s.held))
}

// Write is [Stream.Add] for an [io.Writer]'s callers.
func (s *Stream) Write(chunk []byte) (int, error) {
	s.Add(string(chunk))
	return len(chunk), nil
}

// Pause is for when the text so far is about to be read. It lets out a tail that is too short to tell
// anything, as a number's last digit often is. If a secret follows from it, the marker stands for the rest.
func (s *Stream) Pause() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sent < len(s.held) && len(s.held) < shortest {
		s.out(s.held[s.sent:])
		s.sent = len(s.held)
	}
}

// Flush ends the text.
func (s *Stream) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held != "" {
		s.send(s.vault.matcher(), len(s.held))
	}
}

func (s *Stream) send(m *matcher, end int) {
	var text string
	text, s.sent = m.replace(s.held, s.sent, end)
	if s.held = s.held[end:]; text != "" {
		s.out(text)
	}
}
