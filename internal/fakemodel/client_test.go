package fakemodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

func newServer(t *testing.T, config Config) *Server {
	t.Helper()
	s, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// newPost returns a request with the right path and headers. Its body holds the
// model, the fields that the protocol requires, the turns and any more fields.
func newPost(s *Server, stream bool, turns string, more ...string) *http.Request {
	var path, fields string
	switch s.profile.protocol.(type) {
	case chat:
		path, fields = "/chat/completions", `"messages":[%s],"model":"m","stream":%t`
	case responses:
		path, fields = "/responses", `"input":[%s],"model":"m","stream":%t,"include":["reasoning.encrypted_content"]`
	case anthropic:
		path, fields = "/messages", `"messages":[%s],"model":"m","stream":%t,"max_tokens":2000`
	case gemini:
		path, fields = "/models/m:generateContent", `"contents":[%[1]s]`
		if stream {
			path = "/models/m:streamGenerateContent?alt=sse"
		}
	}
	body := "{" + strings.Join(nonEmpty(append([]string{fmt.Sprintf(fields, turns, stream)}, more...)...), ",") + "}"
	req := httptest.NewRequest(http.MethodPost, s.BasePath()+path, strings.NewReader(body))
	req.Header.Set(s.profile.protocol.credential(s.config.Key))
	if s.profile.header != "" {
		req.Header.Set(s.profile.header, "1")
	}
	return req
}

func serve(s *Server, req *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, req)
	return w
}

func post(s *Server, turns string, more ...string) *httptest.ResponseRecorder {
	return serve(s, newPost(s, false, turns, more...))
}

// hello returns a user's turn in the server's protocol.
func hello(s *Server) string {
	if s.profile.protocol == (gemini{}) {
		return geminiUser
	}
	return user
}

const (
	user       = `{"role":"user","content":"hi"}`
	geminiUser = `{"role":"user","parts":[{"text":"hi"}]}`
)

func list(items ...string) string { return strings.Join(items, ",") }

// dig returns the JSON at a dotted path in a reply.
func dig(t *testing.T, w *httptest.ResponseRecorder, path string) string {
	t.Helper()
	var node any
	if err := json.Unmarshal(w.Body.Bytes(), &node); err != nil {
		t.Fatalf("%v in %s", err, w.Body)
	}
	for key := range strings.SplitSeq(path, ".") {
		if i, err := strconv.Atoi(key); err == nil {
			node = node.([]any)[i]
		} else if node = node.(obj)[key]; node == nil {
			t.Fatalf("no %s in %s", path, w.Body)
		}
	}
	return string(encode(node))
}

// wantRefusal checks the server's one refusal, or that it has none.
func wantRefusal(t *testing.T, s *Server, want Rule) {
	t.Helper()
	got := s.Refusals()
	if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || got[0].Rule != want) {
		t.Errorf("refusals = %v, want %q", got, want)
	}
}
