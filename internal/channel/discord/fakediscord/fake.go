// Package fakediscord is a strict Discord on loopback: its REST API, its gateway
// and its host for attachments, with one server that has one channel.
package fakediscord

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"

	"keel/internal/channel/channeltest"
)

type object = map[string]any

// Group is the id of the server's channel.
const Group = "800000000000000001"

// A Server is Discord.
type Server struct {
	channeltest.Paced
	web *httptest.Server

	bot, secret, serial int
	// history holds every message, the oldest first.
	history []object
	buttons map[string]map[string]string
	nonces  map[string]object
	presses map[string]time.Time
	files   []channeltest.File

	session *session
	// early holds what was said before a bot's first session. Discord would drop it.
	early []object
}

var _ channeltest.Fake = (*Server)(nil)

// Start starts one.
func Start() *Server {
	s := &Server{buttons: map[string]map[string]string{}, nonces: map[string]object{}, presses: map[string]time.Time{}, early: []object{}}
	routes := http.NewServeMux()
	s.route(routes)
	routes.HandleFunc("GET /gateway/", s.connect)
	routes.HandleFunc("GET /attachments/{n}", s.download)
	s.web = httptest.NewServer(routes)
	return s
}

// Close ends its connection too.
func (s *Server) Close() {
	s.ExpireSession()
	s.web.Close()
}

func (s *Server) token() string { return fmt.Sprintf("discord-%d.secret-%d", s.bot, s.secret) }

func (s *Server) me() object {
	return object{"id": fmt.Sprint(900000000000000000 + int64(s.bot)), "username": "keel", "bot": true}
}

// Settings implements [channeltest.Fake].
func (s *Server) Settings() map[string]any {
	s.Lock()
	defer s.Unlock()
	return object{"type": "discord", "token": s.token(), "base_url": s.web.URL, "extra_url": s.web.URL, "timeout": 3}
}

// Traits implements [channeltest.Fake].
func (*Server) Traits() channeltest.Traits {
	return channeltest.Traits{Groups: true, Buttons: true, Edits: true, Typing: true, Dedup: true}
}

// Person implements [channeltest.Fake]. The id of their chat is theirs after a 1.
func (*Server) Person(n int) string { return fmt.Sprintf("7%017d", n) }

func person(id string) object { return object{"id": id, "username": "person", "global_name": nil} }

func (s *Server) snowflake() string {
	s.serial++
	return fmt.Sprintf("12%017d", s.serial)
}

// compose adds a message to a person's chat, or with "" to the group.
func (s *Server) compose(chat string, author object, content string) object {
	message := object{"id": s.snowflake(), "type": 0, "channel_id": "1" + chat, "author": author, "content": content}
	if chat == "" {
		message["channel_id"], message["guild_id"] = Group, "600000000000000001"
	}
	s.history = append(s.history, message)
	return message
}

func (s *Server) message(id string) object {
	for _, message := range s.history {
		if message["id"] == id {
			return message
		}
	}
	return nil
}

// Say implements [channeltest.Fake].
func (s *Server) Say(said channeltest.Said) string {
	s.Lock()
	defer s.Unlock()
	chat := said.From
	if said.InGroup {
		chat = ""
	}
	message := s.compose(chat, person(said.From), said.Text)
	if said.Mention {
		message["content"], message["mentions"] = fmt.Sprintf("<@%s> %s", s.me()["id"], said.Text), []object{s.me()}
	}
	if quoted := s.message(said.Quote); quoted != nil {
		message["type"], message["referenced_message"] = 19, quoted
	}
	if said.Odd {
		message["content"], message["poll"] = "", object{"question": object{"text": "raw payload"}}
	}
	attachments := []object{}
	for _, file := range said.Files {
		attachments = append(attachments, object{"filename": file.Name, "url": fmt.Sprintf("%s/attachments/%d?hm=signed", s.web.URL, len(s.files))})
		if s.files = append(s.files, file); file.Voice {
			message["flags"] = 1 << 13
		}
	}
	message["attachments"] = attachments
	s.dispatch("MESSAGE_CREATE", message)
	return message["id"].(string)
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	if r.Header.Get("Authorization") != "" {
		s.Breach("the token was sent with a download")
	}
	if n, err := strconv.Atoi(r.PathValue("n")); err != nil || n >= len(s.files) || s.files[n].Broken || r.FormValue("hm") == "" {
		http.NotFound(w, r)
	} else {
		_, _ = w.Write(s.files[n].Data) // The bot may be gone.
	}
}

// Redeliver implements [channeltest.Fake].
func (s *Server) Redeliver(id string) {
	s.Lock()
	defer s.Unlock()
	s.dispatch("MESSAGE_CREATE", s.message(id))
}

// Press implements [channeltest.Fake].
func (s *Server) Press(who string, on channeltest.Seen, label string) {
	s.Lock()
	defer s.Unlock()
	id, message := s.snowflake(), s.message(on.ID)
	event := object{
		"id": id, "token": "token-" + id, "type": 3, "channel_id": message["channel_id"], "message": message,
		"data": object{"component_type": 2, "custom_id": s.buttons[on.ID][label]},
	}
	if guild, ok := message["guild_id"]; ok {
		event["guild_id"], event["member"] = guild, object{"user": person(who)}
	} else {
		event["user"] = person(who)
	}
	s.presses[id] = time.Now()
	s.dispatch("INTERACTION_CREATE", event)
}

// Refusals implements [channeltest.Fake].
func (s *Server) Refusals() []string {
	refusals := s.Paced.Refusals()
	s.Lock()
	defer s.Unlock()
	for id := range s.presses {
		refusals = append(refusals, "the interaction "+id+" had no response")
	}
	return refusals
}

// Rotate implements [channeltest.Fake].
func (s *Server) Rotate(sameBot bool) {
	s.Lock()
	defer s.Unlock()
	s.endSession()
	if s.secret++; !sameBot {
		s.bot, s.serial, s.history, s.nonces, s.early = s.bot+1, 0, nil, map[string]object{}, []object{}
	}
}
