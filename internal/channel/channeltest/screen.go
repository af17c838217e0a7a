package channeltest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Screen is the part of a [Fake] whose bot cannot edit: what people have seen,
// and what has gone wrong or is to. Its lock serves the whole fake, and must be
// held for the methods that are not those of a Fake.
type Screen struct {
	sync.Mutex
	Signals int

	seen     map[string][]Seen
	refusals []string
	failures []Failure
	calm     time.Time
	changed  chan struct{}
}

// Seen implements [Fake].
func (s *Screen) Seen(person string) []Seen {
	s.Lock()
	defer s.Unlock()
	return slices.Clone(s.seen[person])
}

// Typed implements [Fake].
func (s *Screen) Typed() int {
	s.Lock()
	defer s.Unlock()
	return s.Signals
}

// Fail implements [Fake].
func (s *Screen) Fail(n int, how Failure) {
	s.Lock()
	defer s.Unlock()
	s.failures = slices.Repeat([]Failure{how}, n)
}

// Refusals implements [Fake].
func (s *Screen) Refusals() []string {
	s.Lock()
	defer s.Unlock()
	return slices.Clone(s.refusals)
}

// Show adds a message to a chat.
func (s *Screen) Show(person string, message Seen) {
	if s.seen == nil {
		s.seen = map[string][]Seen{}
	}
	message.At = time.Now()
	s.seen[person] = append(s.seen[person], message)
}

// Breach records one.
func (s *Screen) Breach(format string, args ...any) {
	s.refusals = append(s.refusals, fmt.Sprintf(format, args...))
}

// Mishap returns how a send is to go wrong, if it is.
func (s *Screen) Mishap() (how Failure, fails bool) {
	if time.Now().Before(s.calm) {
		s.Breach("a send came before the wait that was asked for had passed")
	}
	if len(s.failures) == 0 {
		return 0, false
	}
	if how, s.failures = s.failures[0], s.failures[1:]; how == Limited {
		s.calm = time.Now().Add(time.Second)
	}
	return how, true
}

// Changed returns a channel that the next [Screen.Wake] closes.
func (s *Screen) Changed() <-chan struct{} {
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

// Wake has the polls and connections that wait look again.
func (s *Screen) Wake() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

var marks = regexp.MustCompile("\\\\([[:punct:]])|(?ms:^```+[^\n`]*\n(.*?)\n```+$)|`([^`\n]+)`|\\*\\*((?:\\\\.|[^\n])+?)\\*\\*")

// Displayed returns what a client that shows Markdown makes of a text.
func Displayed(markdown string) (seen Seen) {
	seen.Text = marks.ReplaceAllStringFunc(markdown, func(marked string) string {
		parts := marks.FindStringSubmatch(marked)
		if parts[4] != "" {
			inner := Displayed(parts[4])
			seen.Bold, seen.Code = append(seen.Bold, inner.Text), append(seen.Code, inner.Code...)
			return inner.Text
		}
		if parts[1] == "" {
			seen.Code = append(seen.Code, parts[2]+parts[3])
		}
		return strings.Join(parts[1:], "")
	})
	return seen
}
