// Package faketelegram is a strict Bot API on loopback, with one forum group
// and a bot whose privacy mode is off.
package faketelegram

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"keel/internal/channel/channeltest"
)

type object = map[string]any

// The group, the one topic in it, and the bot.
const (
	Group    = -1001230000001
	Topic    = 4
	Username = "keel_test_bot"

	firstPerson = 7_000_000_000
)

// A Server is Telegram.
type Server struct {
	channeltest.Paced
	web *httptest.Server

	bot, secret, group int64
	// serial numbers messages, and lastUpdate what is queued.
	serial, lastUpdate int64
	queue              []object
	// polls counts them, and hung is the last that must never answer.
	polls, hung int
	webhook     bool
	messages    map[string]object
	buttons     map[string]map[string]string
	presses     map[string]time.Time
	files       []channeltest.File
}

var _ channeltest.Fake = (*Server)(nil)

// Start starts one.
func Start() *Server {
	s := &Server{
		bot: 5000, group: Group, lastUpdate: 500,
		messages: map[string]object{}, buttons: map[string]map[string]string{}, presses: map[string]time.Time{},
	}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /{token}/{method}", s.serve)
	routes.HandleFunc("GET /file/{token}/files/{n}", s.download)
	s.web = httptest.NewServer(routes)
	return s
}

// Close ends its polls too.
func (s *Server) Close() {
	s.web.CloseClientConnections()
	s.web.Close()
}

func (s *Server) token() string { return fmt.Sprintf("%d:telegram-secret-%d", s.bot, s.secret) }

func (s *Server) me() object {
	return object{"id": s.bot, "is_bot": true, "first_name": "Keel", "username": Username}
}

// Settings implements [channeltest.Fake].
func (s *Server) Settings() map[string]any {
	s.Lock()
	defer s.Unlock()
	return object{"type": "telegram", "token": s.token(), "base_url": s.web.URL, "timeout": 3}
}

// Traits implements [channeltest.Fake].
func (*Server) Traits() channeltest.Traits {
	return channeltest.Traits{Groups: true, Buttons: true, Edits: true, Typing: true}
}

// Person implements [channeltest.Fake].
func (*Server) Person(n int) string { return strconv.FormatInt(firstPerson+int64(n), 10) }

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64) // Nothing has the id 0.
	return n
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }

func person(id string) object {
	return object{"id": number(id), "is_bot": false, "first_name": "Person"}
}

// compose returns a new message in a person's chat, or with "" in the group.
func (s *Server) compose(chat string, from object) (id string, message object) {
	s.serial++
	message = object{"message_id": s.serial, "date": time.Now().Unix(), "from": from, "chat": object{"id": number(chat), "type": "private"}}
	if chat == "" {
		message["chat"] = object{"id": s.group, "type": "supergroup", "is_forum": true}
	}
	id = strconv.FormatInt(s.serial, 10)
	s.messages[id] = message
	return id, message
}

func (s *Server) offer(kind string, payload object) {
	s.lastUpdate++
	s.queue = append(s.queue, object{"update_id": s.lastUpdate, kind: payload})
	s.Wake()
}

// Offer queues an update as it is given.
func (s *Server) Offer(kind string, payload map[string]any) {
	s.Lock()
	defer s.Unlock()
	s.offer(kind, payload)
}

// Say implements [channeltest.Fake].
func (s *Server) Say(said channeltest.Said) string {
	s.Lock()
	defer s.Unlock()
	chat, text, entities := said.From, said.Text, []object{}
	if said.InGroup {
		chat = ""
	}
	if said.Mention {
		text, entities = "@"+Username+" "+text, append(entities, object{"type": "mention", "offset": 0, "length": 1 + len(Username)})
	}
	if command, _, _ := strings.Cut(said.Text, " "); strings.HasPrefix(command, "/") {
		entities = append(entities, object{"type": "bot_command", "offset": units(text) - units(said.Text), "length": units(command)})
	}
	id, first := s.compose(chat, person(said.From))
	if quoted := s.messages[said.Quote]; quoted != nil {
		first["reply_to_message"] = quoted
	}
	if said.Forwarded {
		first["forward_origin"] = object{"type": "hidden_user", "sender_user_name": "Somebody", "date": time.Now().Unix()}
	}
	switch {
	case said.Odd:
		first["hologram"] = object{"content": "raw payload"}
	case said.Files == nil:
		first["text"], first["entities"] = text, entities
	case text != "":
		first["caption"], first["caption_entities"] = text, entities
	}
	s.offer("message", first)
	for i, file := range said.Files {
		message := first
		if i > 0 {
			_, message = s.compose(chat, person(said.From))
			first["media_group_id"], message["media_group_id"] = id, id
			s.offer("message", message)
		}
		s.attach(message, file)
	}
	return id
}

func (s *Server) attach(message object, file channeltest.File) {
	s.files = append(s.files, file)
	switch id := strconv.Itoa(len(s.files)); {
	case file.Image:
		message["photo"] = []object{{"file_id": "thumbnail", "width": 90}, {"file_id": id, "width": 1280}}
	case file.Voice:
		message["voice"] = object{"file_id": id, "duration": 2, "mime_type": "audio/ogg"}
	default:
		message["document"] = object{"file_id": id, "file_name": file.Name}
	}
}

// Redeliver implements [channeltest.Fake].
func (s *Server) Redeliver(id string) {
	s.Lock()
	defer s.Unlock()
	s.offer("message", s.messages[id])
}

// Press implements [channeltest.Fake].
func (s *Server) Press(who string, on channeltest.Seen, label string) {
	s.Lock()
	defer s.Unlock()
	id := fmt.Sprint("query", s.lastUpdate)
	s.presses[id] = time.Now()
	s.offer("callback_query", object{"id": id, "from": person(who), "message": s.messages[on.ID], "data": s.buttons[on.ID][label]})
}

// Refusals implements [channeltest.Fake].
func (s *Server) Refusals() []string {
	refusals := s.Paced.Refusals()
	s.Lock()
	defer s.Unlock()
	for id := range s.presses {
		refusals = append(refusals, "the press "+id+" was not acknowledged")
	}
	return refusals
}

// Hang implements [channeltest.Fake].
func (s *Server) Hang() {
	s.Lock()
	defer s.Unlock()
	s.hung = s.polls
}

// Rotate implements [channeltest.Fake].
func (s *Server) Rotate(sameBot bool) {
	s.Lock()
	defer s.Unlock()
	if s.secret++; !sameBot {
		s.bot, s.serial, s.lastUpdate, s.queue = s.bot+1, 0, 0, nil
	}
	s.Wake()
}

// SetWebhook does as other software might have.
func (s *Server) SetWebhook() {
	s.Lock()
	defer s.Unlock()
	s.webhook = true
}

// Migrate gives the group a new id.
func (s *Server) Migrate(to int64) {
	s.Lock()
	defer s.Unlock()
	s.group = to
}
