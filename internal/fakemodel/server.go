// Package fakemodel is a model server for tests and benchmarks. It speaks
// OpenAI Chat, OpenAI Responses, Anthropic Messages and Gemini, says what a
// script tells it to, and refuses what the service that it imitates would
// refuse or silently get wrong.
//
// It shares no code with Keel's clients, so that a mistake cannot be made on
// both sides at once. Only its prompt cache remembers earlier requests: a
// conversation may go on across a restart of either side.
package fakemodel

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Config describes a server. Its zero value is a plain Chat server that echoes.
type Config struct {
	// Profile is one of [Profiles]. The default is "compatible".
	Profile string
	// Listen is the address that [Start] and [Listen] use. The default is a
	// free loopback port.
	Listen string
	// Key is the only key accepted. If it is empty, none is needed.
	Key string
	// Models are the names served. The default is "m".
	Models []string
	// Window limits the input, at four bytes a token. Zero is no limit.
	Window int
	// TextOnly refuses images.
	TextOnly bool
	// BindThinking makes Anthropic's signatures cover the conversation before
	// them, so that thinking is refused once that has been edited.
	BindThinking bool
	// Instant is for benchmarks. Bodies are not parsed, checked or recorded,
	// the script sees only Header, Body and Stream, and a reply is one write.
	Instant bool
	// Forgetful is for long runs, whose requests would not fit in memory. They are checked, and not recorded.
	Forgetful bool
	// Script answers the requests that pass. The default is [Echo].
	Script Script
	// Embed gives a text its vector. Without it, there are no embeddings.
	Embed Embedder
	// Studio answers requests for pictures, speech and transcripts. The default is [Obliging].
	Studio Studio
}

// A Server is a fake model. Its methods are safe for concurrent use.
type Server struct {
	// URL is the base URL to configure in a client. It is empty after [New].
	URL string

	config  Config
	profile *profile
	cache   cache
	http    http.Server

	mu       sync.Mutex
	requests []*Request
	refusals []Refusal
	embedded []Embedding
	orders   []Order
}

// New returns a server to be used as an [http.Handler].
func New(config Config) (*Server, error) {
	name := cmp.Or(config.Profile, "compatible")
	profile, ok := profiles[name]
	if !ok {
		return nil, fmt.Errorf("unknown profile %q; choose from %s", name, strings.Join(Profiles(), ", "))
	}
	if len(config.Models) == 0 {
		config.Models = []string{"m"}
	}
	if config.Script == nil {
		config.Script = Echo
	}
	if config.Studio == nil {
		config.Studio = Obliging
	}
	return &Server{config: config, profile: profile}, nil
}

// Listen returns a server that serves until it is closed.
func Listen(config Config) (*Server, error) {
	s, err := New(config)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", cmp.Or(config.Listen, "127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	s.URL = "http://" + listener.Addr().String() + s.BasePath()
	s.http.Handler = s
	go func() { _ = s.http.Serve(listener) }() // It ends with Close.
	return s, nil
}

// Start is [Listen] for tests: it panics where that would fail.
func Start(config Config) *Server {
	s, err := Listen(config)
	if err != nil {
		panic("fakemodel: " + err.Error())
	}
	return s
}

// Close stops listening and drops every connection, held ones included.
func (s *Server) Close() { _ = s.http.Close() }

// BasePath returns the path of the base URL, such as "/v1".
func (s *Server) BasePath() string { return s.profile.base }

// Requests returns the requests for a reply so far, refused ones included.
func (s *Server) Requests() []*Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Refusals returns what the server has refused so far. Failures that the
// script asked for are not among them.
func (s *Server) Refusals() []Refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refusals)
}

// ServeHTTP answers a request for a reply, for media, for embeddings or for the list of models.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var err error
	switch r.Method + " " + r.URL.Path {
	case "GET " + s.profile.base + "/models":
		err = s.serveModels(w, r)
	case "POST " + s.profile.base + "/embeddings":
		err = s.serveEmbeddings(w, r)
	case "POST " + s.profile.base + "/images/generations", "POST " + s.profile.base + "/images/edits",
		"POST " + s.profile.base + "/audio/speech", "POST " + s.profile.base + "/audio/transcriptions":
		err = s.serveOpenAIMedia(w, r)
	default:
		err = s.serveReply(w, r)
	}
	if err == nil {
		return
	}
	refusal, ok := errors.AsType[Refusal](err)
	if !ok {
		refusal = Refusal{Rule: RuleEndpoint, Reason: "Unreadable request: " + err.Error()}
	}
	s.mu.Lock()
	s.refusals = append(s.refusals, refusal)
	s.mu.Unlock()
	s.profile.writeFailure(w, refusal.worded(s.profile))
}

func (s *Server) serveModels(w http.ResponseWriter, r *http.Request) error {
	if err := s.checkKey(r.Header); err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, encode(s.profile.protocol.models(s.config.Models)))
	return nil
}

func (s *Server) serveReply(w http.ResponseWriter, r *http.Request) error {
	req := &Request{Header: r.Header, profile: s.profile, bindThinking: s.config.BindThinking}
	path, ok := strings.CutPrefix(r.URL.RequestURI(), s.profile.base)
	if !ok || r.Method != http.MethodPost || !s.profile.protocol.route(path, req) {
		return Refusal{Rule: RuleEndpoint, Reason: fmt.Sprintf("Invalid URL (%s %s)", r.Method, r.URL.Path), class: wrongPath}
	}
	body := bytes.NewBuffer(make([]byte, 0, min(r.ContentLength, maxBody)+bytes.MinRead))
	if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, maxBody)); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return Refusal{Rule: RuleWindow, Reason: "Request exceeds the maximum size", class: tooManyBytes}
		}
		return nil // The client went away in mid-request, which breaks no rule.
	}
	req.Body = body.Bytes()
	if _, google := s.profile.protocol.(gemini); google && !req.Stream && asksForMedia(req.Body) {
		return s.serveGeminiMedia(w, r, req)
	}
	if s.config.Instant {
		req.skim()
	} else if err := s.admit(req); err != nil {
		return err
	}
	newAnswer(req, s.config.Script(req), s.config.Instant).send(r.Context(), w)
	return nil
}

const maxBody = 64 << 20

// admit parses, checks and records a request.
func (s *Server) admit(req *Request) error {
	parsing := s.profile.protocol.parse(req)
	err := cmp.Or(s.checkKey(req.Header), parsing, s.check(req))
	if err == nil {
		s.cache.use(req)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.config.Forgetful {
		s.requests = append(s.requests, req)
	}
	return err
}

func (s *Server) checkKey(header http.Header) error {
	name, value := s.profile.protocol.credential(s.config.Key)
	bearer := s.profile.bearerToo && header.Get("Authorization") == "Bearer "+s.config.Key
	if s.config.Key != "" && header.Get(name) != value && !bearer {
		return Refusal{Rule: RuleEndpoint, Reason: "The key in " + name + " is missing or wrong.", class: Auth}
	}
	return nil
}
