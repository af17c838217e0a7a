// Package fakewechat is a strict stand-in for WeChat's iLink API and its CDN.
package fakewechat

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	"keel/internal/channel/channeltest"
)

const (
	allowance = 10
	window    = 24 * time.Hour
	hold      = 500 * time.Millisecond
)

type object = map[string]any

// A Server is WeChat with one bot. A login can move the bot to a second host.
type Server struct {
	channeltest.Screen
	front, region, cdn *httptest.Server
	home               *httptest.Server

	bot, token int
	// era changes when the present polls are to go silent.
	era int
	// stream is all that has been offered to the bot, which has confirmed the first few.
	stream    []object
	confirmed int
	lastID    uint64
	items     map[string][]object
	chats     map[string]*chat
	sent      map[string]uint64
	blobs     map[string]*blob
	quirks    Quirks
	code      *code
	codes     int
}

// Quirks are ways in which the real service has been seen to differ.
type Quirks struct {
	// Quotes is "full" or "stub". Otherwise a quote is only an id.
	Quotes string
	// Transcript comes with each voice message.
	Transcript string
	// Silent accepts sends and delivers nothing. Terse delivers them and gives no id.
	Silent, Terse bool
	// Forgetful makes the CDN accept uploads without saying where they are.
	Forgetful bool
	// Unhurried allows bursts of sends.
	Unhurried bool
}

// Start returns a server whose bot is logged in.
func Start() *Server {
	s := &Server{lastID: 7400000000000000000, items: map[string][]object{}, chats: map[string]*chat{}, sent: map[string]uint64{}, blobs: map[string]*blob{}}
	s.front, s.region = httptest.NewServer(http.HandlerFunc(s.serve)), httptest.NewServer(http.HandlerFunc(s.serve))
	s.cdn, s.home = httptest.NewServer(http.HandlerFunc(s.serveCDN)), s.front
	return s
}

// Close implements [channeltest.Fake].
func (s *Server) Close() {
	for _, server := range []*httptest.Server{s.front, s.region, s.cdn} {
		server.CloseClientConnections()
		server.Close()
	}
}

// Set replaces the quirks.
func (s *Server) Set(quirks Quirks) {
	s.Lock()
	defer s.Unlock()
	s.quirks = quirks
}

// Settings implements [channeltest.Fake].
func (s *Server) Settings() map[string]any {
	s.Lock()
	defer s.Unlock()
	return object{"type": "wechat", "token": s.botToken(), "app_id": s.botID(), "base_url": s.home.URL, "extra_url": s.cdn.URL, "timeout": 2}
}

func (s *Server) botID() string    { return fmt.Sprintf("a1B2c%d@im.bot", s.bot) }
func (s *Server) botToken() string { return fmt.Sprintf("ilink-token-0f3a9c-%d", s.token) }

// Traits implements [channeltest.Fake]. It drops a repeated client_id, but nobody may count on that.
func (*Server) Traits() channeltest.Traits {
	return channeltest.Traits{Typing: true, Allowance: allowance}
}

// Person implements [channeltest.Fake].
func (*Server) Person(n int) string { return fmt.Sprintf("o9Xy_Z+%d%%~/:@im.wechat", n) }

// Press implements [channeltest.Fake], for a platform that has no buttons.
func (s *Server) Press(_ string, _ channeltest.Seen, label string) {
	s.Lock()
	defer s.Unlock()
	s.Breach("there is no button %q", label)
}

// Hang implements [channeltest.Fake].
func (s *Server) Hang() {
	s.Lock()
	defer s.Unlock()
	s.era++
}

// Rotate implements [channeltest.Fake].
func (s *Server) Rotate(sameBot bool) {
	s.Lock()
	defer s.Unlock()
	if s.token++; !sameBot {
		s.bot++
		s.stream, s.confirmed, s.lastID = nil, 0, 7400000000000000000
		clear(s.chats)
		clear(s.sent)
	}
	s.Wake()
}

// A request has the fields of every endpoint.
type request struct {
	Info struct {
		Version string `json:"channel_version"`
	} `json:"base_info"`
	Held    []string `json:"local_token_list"`
	Cursor  *string  `json:"get_updates_buf"`
	Message message  `json:"msg"`
	Person  string   `json:"ilink_user_id"`
	Ticket  string   `json:"typing_ticket"`
	Status  int      `json:"status"`
	upload
}

func (s *Server) refuse(format string, args ...any) object {
	s.Breach(format, args...)
	return object{"ret": -2}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	var body request
	err := json.NewDecoder(r.Body).Decode(&body)
	s.Lock()
	defer s.Unlock()
	var answer object
	switch endpoint := strings.TrimPrefix(r.URL.Path, "/ilink/bot/"); {
	case r.Header.Get("iLink-App-Id") != "bot" || r.Header.Get("iLink-App-ClientVersion") != "132104":
		answer = s.refuse("%s: the client does not say what it is", endpoint)
	case r.Method == http.MethodGet && endpoint == "get_qrcode_status":
		answer = s.codeStatus(r)
	case r.Method != http.MethodPost || err != nil || !hasPostHeaders(r.Header):
		answer = s.refuse("%s: not a POST with its headers and JSON of the right types: %v", endpoint, err)
	case endpoint == "get_bot_qrcode":
		answer = s.newCode(r, body)
	case r.Header.Get("Authorization") != "Bearer "+s.botToken():
		answer = expired()
	case !serves(s.home, r):
		answer = s.refuse("%s: not at the login's baseurl", endpoint)
	case !strings.HasPrefix(body.Info.Version, "2.4."):
		answer = s.refuse("%s: base_info has the version %q", endpoint, body.Info.Version)
	default:
		answer = s.act(w, r, endpoint, body)
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *Server) act(w http.ResponseWriter, r *http.Request, endpoint string, body request) object {
	switch endpoint {
	case "msg/notifystart", "msg/notifystop":
		return object{}
	case "getupdates":
		return s.poll(r, body.Cursor)
	case "sendmessage":
		return s.send(w, body.Message)
	case "getuploadurl":
		return s.offerUpload(body.upload)
	case "getconfig":
		return object{"typing_ticket": "ticket-" + body.Person}
	case "sendtyping":
		if body.Person == "" || body.Ticket != "ticket-"+body.Person || body.Status != 1 && body.Status != 2 {
			return s.refuse("typing with the ticket %q and the status %d", body.Ticket, body.Status)
		}
		s.Signals += 2 - body.Status
		return object{}
	}
	return s.refuse("there is no endpoint %s", endpoint)
}

func expired() object { return object{"ret": -14, "errcode": -14, "errmsg": "session timeout"} }

func serves(server *httptest.Server, r *http.Request) bool { return server.URL == "http://"+r.Host }

func hasPostHeaders(h http.Header) bool {
	digits, _ := base64.StdEncoding.DecodeString(h.Get("X-WECHAT-UIN"))
	_, err := strconv.ParseUint(string(digits), 10, 32)
	return err == nil && h.Get("AuthorizationType") == "ilink_bot_token" && h.Get("Content-Type") == "application/json"
}

// await lets go of the lock until something changes, and reports false if the time ran out first.
func (s *Server) await(r *http.Request, timeout <-chan time.Time) bool {
	changed := s.Changed()
	s.Unlock()
	defer s.Lock()
	select {
	case <-changed:
		return true
	case <-timeout:
	case <-r.Context().Done():
	}
	return false
}
