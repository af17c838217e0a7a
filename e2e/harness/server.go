package harness

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"keel/internal/engine"
	"keel/internal/store"
	"keel/internal/transcript"
)

// An Object is JSON as a client would write it.
type Object = map[string]any

// A Server is a running keel serve.
type Server struct {
	t   testing.TB
	dir string
	URL string
	Cmd *exec.Cmd
	// Stdout is the read end of its output.
	Stdout io.Closer
	// Wait returns its exit code, once it has ended.
	Wait func() int
	// Printed returns its output, once it has ended.
	Printed func() string
}

// Serve starts a server on a free port, and returns once it listens.
func (k *Keel) Serve() *Server {
	k.t.Helper()
	return k.ServeWith(k.Command("serve", "--listen", "127.0.0.1:0"))
}

// ServeWith is [Keel.Serve] for a command that the test has prepared.
func (k *Keel) ServeWith(cmd *exec.Cmd) *Server {
	k.t.Helper()
	output, input, err := os.Pipe()
	if err != nil {
		k.t.Fatal(err)
	}
	cmd.Stdout, cmd.Stderr = input, input
	err = cmd.Start()
	if input.Close(); err != nil {
		k.t.Fatal(err)
	}
	s := &Server{t: k.t, dir: k.Dir, Cmd: cmd, Stdout: output, Wait: sync.OnceValue(func() int {
		_ = cmd.Wait() // The exit code says it all.
		return cmd.ProcessState.ExitCode()
	})}

	var printed strings.Builder
	lines := bufio.NewReader(output)
	for s.URL == "" {
		line, err := lines.ReadString('\n')
		if printed.WriteString(line); err != nil {
			k.t.Fatalf("keel serve exited with %d:\n%s", s.Wait(), &printed)
		}
		if _, address, ok := strings.Cut(line, "http://"); ok {
			s.URL = "http://" + strings.Fields(address)[0]
		}
	}
	var copying sync.WaitGroup
	copying.Go(func() {
		_, _ = io.Copy(&printed, lines) // It ends with the server, or when a test closes Stdout.
		output.Close()
	})
	s.Printed = func() string {
		copying.Wait()
		return printed.String()
	}
	k.t.Cleanup(func() {
		s.Kill()
		if strings.Contains(s.Printed(), "DATA RACE") {
			k.t.Fail()
		}
		if k.t.Failed() {
			k.t.Logf("keel serve printed:\n%.5000s", &printed)
		}
	})
	return s
}

// Kill is kill -9.
func (s *Server) Kill() {
	_ = s.Cmd.Process.Kill() // It may have ended already.
	s.Wait()
}

// Stop asks the server to shut down, and returns its exit code.
func (s *Server) Stop() int {
	_ = s.Cmd.Process.Signal(syscall.SIGTERM) // It may have ended already.
	return s.Wait()
}

// A Response is a whole answer of the API.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Request returns a request with the token. A body of bytes is sent as it is.
func (s *Server) Request(route string, body any) *http.Request {
	s.t.Helper()
	data, raw := body.([]byte)
	if !raw && body != nil {
		data, _ = json.Marshal(body) // Tests pass plain values.
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, bytes.NewReader(data))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+Token)
	request.Header.Set("Content-Type", "application/json")
	return request
}

// Try sends a request that may find no server.
func Try(request *http.Request) (Response, error) {
	response, err := (&http.Client{Timeout: 2 * Patience}).Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return Response{response.StatusCode, response.Header, string(body)}, err
}

// Do calls a route, such as "GET /api/sessions".
func (s *Server) Do(route string, body any) Response {
	s.t.Helper()
	response, err := Try(s.Request(route, body))
	if err != nil {
		s.t.Fatalf("%s: %v", route, err)
	}
	return response
}

// Call calls a route that must succeed, and decodes its answer.
func Call[T any](s *Server, route string, body any) (answer T) {
	s.t.Helper()
	response := s.Do(route, body)
	if response.Status >= http.StatusMultipleChoices {
		s.t.Fatalf("%s: %d %s", route, response.Status, response.Body)
	}
	if err := json.Unmarshal([]byte(response.Body), &answer); err != nil {
		s.t.Fatalf("%s: %v in %s", route, err, response.Body)
	}
	return answer
}

// List returns every page of a list, such as "sessions?archived=true".
func List[T any](s *Server, path string) (all []T) {
	s.t.Helper()
	if !strings.Contains(path, "?") {
		path += "?"
	}
	for cursor := ""; ; {
		page := Call[store.Page[T]](s, "GET /api/"+path+"&cursor="+cursor, nil)
		if all, cursor = append(all, page.Items...), page.Next; cursor == "" {
			return all
		}
	}
}

// Session creates a session in the installation's Dir.
func (s *Server) Session() string {
	s.t.Helper()
	return Call[Object](s, "POST /api/sessions", Object{"dir": s.dir})["id"].(string)
}

// Post sends a message, and returns its run's id.
func (s *Server) Post(session string, message Object) string {
	s.t.Helper()
	return Call[Object](s, "POST /api/sessions/"+session+"/messages", message)["run_id"].(string)
}

// Send sends a text, and returns its run's id.
func (s *Server) Send(session, text string) string {
	s.t.Helper()
	return s.Post(session, Object{"text": text})
}

// Await returns a run once it has ended.
func (s *Server) Await(id string) engine.Run {
	s.t.Helper()
	run := Call[engine.Run](s, "GET /api/runs/"+id+"?wait="+Patience.String(), nil)
	if run.Status.Active() {
		s.t.Fatalf("run %s is still %s", id, run.Status)
	}
	return run
}

// Ask sends a text, and returns its run once it has ended.
func (s *Server) Ask(session, text string) engine.Run {
	s.t.Helper()
	return s.Await(s.Send(session, text))
}

// Turns returns a session's latest turns.
func (s *Server) Turns(session string) []transcript.Turn {
	s.t.Helper()
	return Call[transcript.Transcript](s, "GET /api/sessions/"+session+"/transcript?limit=200", nil).Items
}
