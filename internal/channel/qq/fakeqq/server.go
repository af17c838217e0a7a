// Package fakeqq is a strict stand-in for QQ's bot API, its gateway and its host for tokens.
package fakeqq

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"keel/internal/channel/channeltest"
)

const group = "GROUP+1/~"

type object = map[string]any

// A Server is QQ with one bot, and one group.
type Server struct {
	channeltest.Screen
	api, others *httptest.Server
	policy      Policy

	bot, secret, token int
	// events are all that the bot has been offered, and it has confirmed the first few.
	events    []object
	confirmed int
	session   *session
	sessions  int
	// era changes when the present connection is to go silent. kick is what it is to be told.
	era  int
	kick int
	// present is the latest connection. An earlier one may not know yet that it is closed.
	present *peer

	count    int
	prompts  map[string]*prompt
	bodies   map[string]object
	buttons  map[string]map[string]string
	presses  map[string]bool
	uploads  map[string]upload
	attached map[string][]byte
}

// A Policy is how QQ treats this bot.
type Policy struct {
	NoMarkdown, NoButtons, NoLinks bool
	// Proactive allows messages that are not replies.
	Proactive bool
	// Delay is how old each message is when it reaches the bot.
	Delay time.Duration
}

// Start returns a server.
func Start() *Server {
	s := &Server{
		prompts: map[string]*prompt{}, bodies: map[string]object{}, buttons: map[string]map[string]string{},
		presses: map[string]bool{}, uploads: map[string]upload{}, attached: map[string][]byte{},
	}
	api, others := http.NewServeMux(), http.NewServeMux()
	api.HandleFunc("GET /websocket", s.serveGateway)
	api.Handle("GET /gateway", s.route(func(*http.Request, request) object {
		return object{"url": "ws" + strings.TrimPrefix(s.api.URL, "http") + "/websocket"}
	}))
	api.Handle("POST /v2/{kind}/{id}/messages", s.route(s.send))
	api.Handle("POST /v2/{kind}/{id}/files", s.route(s.upload))
	api.Handle("PUT /interactions/{id}", s.route(s.acknowledge))
	api.Handle("/", s.route(func(r *http.Request, _ request) object {
		return s.refuse(404, "there is no %s %s", r.Method, r.URL.Path)
	}))
	others.HandleFunc("POST /app/getAppAccessToken", s.grant)
	others.HandleFunc("GET /attachments/{id}", s.download)
	s.api, s.others = httptest.NewServer(api), httptest.NewServer(others)
	return s
}

// Close implements [channeltest.Fake].
func (s *Server) Close() {
	s.Kick(1001)
	s.api.Close()
	s.others.Close()
}

// Set replaces the policy.
func (s *Server) Set(policy Policy) {
	s.Lock()
	defer s.Unlock()
	s.policy = policy
}

// Settings implements [channeltest.Fake].
func (s *Server) Settings() map[string]any {
	s.Lock()
	defer s.Unlock()
	return object{"type": "qq", "app_id": s.appID(), "app_secret": s.appSecret(), "base_url": s.api.URL, "extra_url": s.others.URL, "timeout": 2}
}

func (s *Server) appID() string       { return fmt.Sprint(1020001 + s.bot) }
func (s *Server) appSecret() string   { return fmt.Sprint("qq-secret-7d41e2-", s.secret) }
func (s *Server) accessToken() string { return fmt.Sprint("access-", s.token) }

// Traits implements [channeltest.Fake]. A group's allowance is one more.
func (*Server) Traits() channeltest.Traits {
	return channeltest.Traits{Groups: true, Buttons: true, Dedup: true, Allowance: 4}
}

// Person implements [channeltest.Fake].
func (*Server) Person(n int) string { return fmt.Sprintf("OPEN@%d:+%%~/ID", n) }

// ExpireToken ends the access token before its time.
func (s *Server) ExpireToken() {
	s.Lock()
	defer s.Unlock()
	s.token++
}

// Rotate implements [channeltest.Fake].
func (s *Server) Rotate(sameBot bool) {
	s.Lock()
	defer s.Unlock()
	s.secret, s.token, s.kick = s.secret+1, s.token+1, 4004
	if !sameBot {
		s.bot++
		s.events, s.confirmed, s.session, s.count = nil, 0, nil, 0
		clear(s.prompts)
	}
	s.Wake()
}

func (s *Server) grant(w http.ResponseWriter, r *http.Request) {
	var keys map[string]string
	_ = json.NewDecoder(r.Body).Decode(&keys)
	s.Lock()
	defer s.Unlock()
	answer := object{"access_token": s.accessToken(), "expires_in": "7200"}
	if keys["appId"] != s.appID() || keys["clientSecret"] != s.appSecret() {
		answer = object{"code": 100016, "message": "invalid appid or secret"}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func failure(code int) object { return object{"code": code, "err_code": code, "message": "refused"} }

func (s *Server) refuse(code int, format string, args ...any) object {
	s.Breach(format, args...)
	return failure(code)
}

func (s *Server) route(handle func(*http.Request, request) object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body request
		err := json.NewDecoder(r.Body).Decode(&body)
		s.Lock()
		defer s.Unlock()
		var answer object
		switch token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "QQBot "); {
		case !ok:
			answer = s.refuse(11241, "the authorization is not QQBot")
		case token != s.accessToken():
			answer = failure(11244)
		case err != nil && r.Method != http.MethodGet:
			answer = s.refuse(40011000, "bad JSON: %v", err)
		default:
			answer = handle(r, body)
		}
		switch answer["code"] {
		case nil:
		case 11244:
			w.WriteHeader(http.StatusInternalServerError)
		case 22009:
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			w.WriteHeader(http.StatusBadRequest)
		}
		_ = json.NewEncoder(w).Encode(answer)
	}
}
