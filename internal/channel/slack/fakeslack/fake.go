// Package fakeslack is a strict stand-in for a Slack workspace with one app in Socket Mode.
package fakeslack

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/coder/websocket"

	"keel/internal/channel/channeltest"
	"keel/internal/channel/channeltest/push"
)

const groupChannel = "C1"

type object = map[string]any

// A Server is the workspace.
type Server struct {
	*push.Platform
	// messages are everybody's, by their timestamps, as events show them.
	messages  map[string]object
	files     map[string]*upload
	reactions map[string]bool
}

type upload struct {
	channeltest.File
	length int
	shared bool
}

// Start listens on loopback.
func Start() *Server {
	s := &Server{Platform: push.Start(), messages: map[string]object{}, files: map[string]*upload{}, reactions: map[string]bool{}}
	s.serveAPI()
	s.Listen("/link", push.Wire{
		Type: websocket.MessageText, Greeting: []byte(`{"type":"hello","num_connections":1}`), Wrap: wrap, Read: s.read,
		Admit: func(w http.ResponseWriter, r *http.Request) bool {
			current := r.FormValue("ticket") == strconv.Itoa(s.Secret)
			if !current {
				w.WriteHeader(http.StatusUnauthorized)
			}
			return current
		},
	})
	return s
}

func wrap(number int, envelope []byte) [][]byte {
	return [][]byte{fmt.Appendf(nil, `{"envelope_id":"%d",%s`, number, envelope[1:])}
}

func (s *Server) read(frame []byte) (acknowledged int, _ []byte) {
	var ack struct {
		ID int `json:"envelope_id,string"`
	}
	if json.Unmarshal(frame, &ack) != nil || ack.ID == 0 {
		s.Refuse("%q acknowledges nothing", frame)
	}
	return ack.ID, nil
}

func (s *Server) self() string      { return fmt.Sprint("UBOT", s.Bot) }
func (s *Server) botToken() string  { return fmt.Sprint("xoxb-fake-", s.Secret) }
func (s *Server) appToken() string  { return fmt.Sprint("xapp-fake-", s.Secret) }
func (s *Server) timestamp() string { return fmt.Sprintf("1790000000.%06d", s.Next()) }

// Settings implements [channeltest.Fake].
func (s *Server) Settings() map[string]any {
	s.Lock()
	defer s.Unlock()
	return object{"type": "slack", "token": s.botToken(), "app_token": s.appToken(), "base_url": s.URL, "extra_url": s.URL, "timeout": 2}
}

// Traits implements [channeltest.Fake].
func (*Server) Traits() channeltest.Traits {
	return channeltest.Traits{Groups: true, Buttons: true, Edits: true, Typing: true}
}

// Person implements [channeltest.Fake].
func (*Server) Person(n int) string { return fmt.Sprintf("U%d@:+%%~/", n) }

// Say implements [channeltest.Fake]. A quote is a message that is shared.
func (s *Server) Say(said channeltest.Said) string { return s.SayWith(said, nil) }

// SayWith also sets fields of the event.
func (s *Server) SayWith(said channeltest.Said, fields object) string {
	s.Lock()
	defer s.Unlock()
	id, text := s.timestamp(), strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(said.Text)
	if strings.HasPrefix(text, "/") {
		text = " " + text // Else the client would keep it.
	}
	if said.Mention {
		text = "<@" + s.self() + "> " + text
	}
	event := object{"type": "message", "ts": id, "user": said.From, "text": text, "channel": "D" + said.From}
	if said.InGroup {
		event["channel"] = groupChannel
	}
	if said.Odd {
		event["text"], event["blocks"] = "", []object{{"type": "call", "call_id": "raw payload"}}
	}
	if shared := s.messages[said.Quote]; shared != nil {
		event["attachments"] = []object{{"is_share": true, "ts": said.Quote, "author_id": shared["user"], "text": shared["text"], "files": shared["files"]}}
	}
	if len(said.Files) > 0 {
		event["subtype"], event["files"] = "file_share", s.store(said.Files)
	}
	maps.Copy(event, fields)
	s.messages[id] = event
	s.emit(id, "events_api", object{"type": "event_callback", "event": event})
	return id
}

func (s *Server) store(files []channeltest.File) (stored []object) {
	for _, file := range files {
		id := fmt.Sprint("F", s.Next())
		s.files[id] = &upload{File: file, shared: true}
		entry := object{"id": id, "name": file.Name, "url_private_download": s.URL + "/files-pri/" + id}
		if file.Voice {
			entry["subtype"] = "slack_audio"
		}
		stored = append(stored, entry)
	}
	return stored
}

// Press implements [channeltest.Fake].
func (s *Server) Press(person string, on channeltest.Seen, label string) {
	s.Lock()
	defer s.Unlock()
	at := s.timestamp()
	s.emit(at, "interactive", object{
		"type": "block_actions", "user": object{"id": person}, "channel": object{"id": s.messages[on.ID]["channel"]}, "message": s.messages[on.ID],
		"actions": []object{{"type": "button", "value": s.Find(on.ID).Values[label], "action_ts": at}},
	})
}

// Command has a person type /keel and a text in their own chat.
func (s *Server) Command(person, text string) {
	s.Lock()
	defer s.Unlock()
	at := s.timestamp()
	s.emit(at, "slash_commands", object{"command": "/keel", "text": text, "user_id": person, "channel_id": "D" + person, "trigger_id": at})
}

func (s *Server) emit(id, kind string, payload object) {
	envelope, _ := json.Marshal(object{"type": kind, "payload": payload})
	s.Push(id, envelope)
}
