//go:build linux

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"keel/internal/fakemodel"
)

// Every message is numbered, and its reply repeats the number. That pairs
// requests with turns, though the model has no time to parse them.
const (
	messagePrefix = "Ping "
	replyPrefix   = "Pong "
	digits        = 6
)

// An exchange is one turn, as the model sees it.
type exchange struct {
	message, reply string
	// call, if it has any calls, comes before the reply.
	call fakemodel.Reply

	requests []request
}

type request struct {
	body []byte
	// arrived is when it had been read whole, and answered when its response was ready to send.
	arrived, answered time.Time
}

// A model answers one agent at once.
type model struct {
	*httptest.Server
	url  string
	fake *fakemodel.Server

	mu       sync.Mutex
	count    int
	expected map[string]*exchange
	// calling is the request that is being answered with a call.
	calling *request
}

func startModel() (m *model, err error) {
	m = &model{expected: map[string]*exchange{}}
	if m.fake, err = fakemodel.New(fakemodel.Config{Instant: true, Script: m.answer}); err != nil {
		return nil, err
	}
	m.Server = httptest.NewServer(m)
	m.url = m.URL + m.fake.BasePath()
	return m, nil
}

// ServeHTTP keeps the encoding of a call out of the step that it starts. A
// response this small is sent only when the handler returns.
func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.fake.ServeHTTP(w, r)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.calling != nil {
		m.calling.answered, m.calling = time.Now(), nil
	}
}

func (m *model) answer(r *fakemodel.Request) fakemodel.Reply {
	arrived := time.Now()
	latest := r.Body[max(0, bytes.LastIndex(r.Body, []byte(messagePrefix))):]
	latest = latest[:min(len(latest), len(messagePrefix)+digits)]
	offersTools := bytes.Contains(r.Body, []byte(`tools":[`))

	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.expected[string(latest)]
	if e == nil || !offersTools {
		return fakemodel.Say("A summary.") // PicoClaw asks for these in the background.
	}
	if e.requests = append(e.requests, request{body: r.Body, arrived: arrived}); len(e.requests) < e.steps() {
		m.calling = &e.requests[0]
		return e.call
	}
	return fakemodel.Say(e.reply)
}

// expect returns a new exchange, to be verified once its message has a reply.
func (m *model) expect(call fakemodel.Reply) *exchange {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.count++
	number := fmt.Sprintf("%0*d", digits, m.count)
	e := &exchange{message: messagePrefix + number, reply: replyPrefix + number, call: call}
	m.expected[e.message] = e
	return e
}

// verify ends an exchange, and reports how it left its script, if it did.
func (m *model) verify(e *exchange, reply string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.expected, e.message)
	if strings.TrimSpace(reply) != e.reply || len(e.requests) != e.steps() {
		return fmt.Errorf("%q got %q after %d model requests, want %q after %d", e.message, reply, len(e.requests), e.reply, e.steps())
	}
	return nil
}

func (e *exchange) steps() int { return 1 + len(e.call.Calls) }

// step returns the time from the call being sent to the next request arriving.
func (e *exchange) step() time.Duration { return e.requests[1].arrived.Sub(e.requests[0].answered) }

// sent returns the texts of the last request's messages that have a role.
func (e *exchange) sent(role string) (texts []string, err error) {
	var body struct {
		Messages []struct {
			Role    string
			Content any
		}
	}
	err = json.Unmarshal(e.requests[len(e.requests)-1].body, &body)
	for _, message := range body.Messages {
		if message.Role == role {
			texts = append(texts, fmt.Sprint(message.Content))
		}
	}
	return texts, err
}

// result returns what the model was told of its call.
func (e *exchange) result() (string, error) {
	results, err := e.sent("tool")
	if err != nil || len(results) == 0 {
		return "", cmp.Or(err, errors.New("the call has no result"))
	}
	return results[len(results)-1], nil
}
