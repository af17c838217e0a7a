//go:build linux

// Package e2e tests Keel as people use it: through the built binary.
package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keel/e2e/harness"
	"keel/internal/engine"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/transcript"
)

func TestMain(m *testing.M) { harness.Main(m) }

type object = harness.Object

var (
	say   = fakemodel.Say
	call  = fakemodel.Call
	steps = fakemodel.Steps
)

func bash(command string) fakemodel.Reply { return call("bash", object{"command": command}) }

// words returns the first line of what the user last said, without the
// time that Keel adds.
func words(r *fakemodel.Request) string {
	first, _, _ := strings.Cut(r.LastUser(), "\n")
	return first
}

func echo(r *fakemodel.Request) fakemodel.Reply { return say("re: " + words(r)) }

// inOrder gives each request the next reply, and then repeats the last.
func inOrder(replies ...fakemodel.Reply) fakemodel.Script {
	queue := make(chan fakemodel.Reply, len(replies))
	for _, reply := range replies {
		queue <- reply
	}
	return func(*fakemodel.Request) fakemodel.Reply {
		select {
		case reply := <-queue:
			return reply
		default:
			return replies[len(replies)-1]
		}
	}
}

// serve starts a server and a session in it.
func serve(t *testing.T, script fakemodel.Script) (k *harness.Keel, s *harness.Server, session string) {
	t.Helper()
	k = harness.New(t, script)
	s = k.Serve()
	return k, s, s.Session()
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%.3000s", what, diff)
	}
}

func contains(t *testing.T, what, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%.2000s", what, want, got)
		}
	}
}

func ends(t *testing.T, run engine.Run, status journal.Status, answer string) {
	t.Helper()
	if run.Status != status || run.Answer != answer {
		t.Errorf("run %s is %s with %.300q (%s); want %s with %.300q", run.ID, run.Status, run.Answer, run.Error, status, answer)
	}
}

// refused checks that a response is an RFC 9457 problem.
func refused(t *testing.T, response harness.Response, status int, detail ...string) {
	t.Helper()
	var problem struct {
		Status int
		Detail string
	}
	if err := json.Unmarshal([]byte(response.Body), &problem); err != nil || response.Status != status || problem.Status != status ||
		response.Header.Get("Content-Type") != "application/problem+json" {
		t.Errorf("got %d %s %.500s; want a problem with %d", response.Status, response.Header.Get("Content-Type"), response.Body, status)
	}
	contains(t, "the problem", problem.Detail, detail...)
}

func last[T any](all []T) T { return all[len(all)-1] }

// said returns all the text of the user messages in a request.
func said(r *fakemodel.Request) string {
	var all strings.Builder
	for _, message := range r.Messages {
		if message.Role == fakemodel.User {
			all.WriteString(message.Text + "\n")
		}
	}
	return all.String()
}

func calls(turn transcript.Turn) (all []transcript.Call) {
	for _, step := range turn.Steps {
		if step.Call != nil {
			all = append(all, *step.Call)
		}
	}
	return all
}

func texts(turn transcript.Turn, kind transcript.StepKind) (all []string) {
	for _, step := range turn.Steps {
		if step.Kind == kind {
			all = append(all, step.Text)
		}
	}
	return all
}

// awaitBegun waits until a command has written the file "begun".
func awaitBegun(t *testing.T, k *harness.Keel) {
	t.Helper()
	harness.Eventually(t, "the command has begun", func() bool { return k.Read("begun") != "" })
}

// A stream is an open connection to a session's events.
type stream struct {
	t     *testing.T
	lines *bufio.Scanner
	close func() error
}

func follow(t *testing.T, s *harness.Server, session string, lastEventID int64) stream {
	t.Helper()
	request := s.Request("GET /api/sessions/"+session+"/events", nil)
	if lastEventID > 0 {
		request.Header.Set("Last-Event-ID", fmt.Sprint(lastEventID))
	}
	response, err := (&http.Client{Timeout: 2 * harness.Patience}).Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, 64<<20)
	return stream{t, lines, response.Body.Close}
}

// until reads updates up to the first that matches, and checks their ids.
func (s stream) until(match func(transcript.Update) bool) (updates []transcript.Update) {
	s.t.Helper()
	id := "0"
	for s.lines.Scan() {
		field, value, _ := strings.Cut(s.lines.Text(), ": ")
		switch field {
		case "id":
			id = value
		case "data":
			var update transcript.Update
			if err := json.Unmarshal([]byte(value), &update); err != nil || id != fmt.Sprint(update.ID) {
				s.t.Fatalf("event %s: %v in %s", id, err, value)
			}
			if updates, id = append(updates, update), "0"; match(update) {
				return updates
			}
		}
	}
	s.t.Fatalf("the stream ended: %v", s.lines.Err())
	return nil
}

func ofType(name string) func(transcript.Update) bool {
	return func(u transcript.Update) bool { return u.Type == name }
}

func ofDelta(kind journal.DeltaKind) func(transcript.Update) bool {
	return func(u transcript.Update) bool { return u.Delta != nil && u.Delta.Kind == kind }
}
