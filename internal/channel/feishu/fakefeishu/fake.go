// Package fakefeishu is a strict stand-in for Feishu's open platform, with one app on it.
package fakefeishu

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"keel/internal/channel/channeltest"
	"keel/internal/channel/channeltest/push"
)

const groupChat = "oc_group"

type object = map[string]any

// A Server is the platform.
type Server struct {
	*push.Platform
	// renewals counts the access tokens that have been ended early.
	renewals  int
	messages  map[string]*message
	uploads   map[string]resource
	uuids     map[string]string
	reactions map[string]bool
}

// A message is a person's or the bot's.
type message struct {
	chat, sender, kind, content string
	resources                   map[string]resource
	recalled                    bool
}

// A resource has the type image or file.
type resource struct {
	channeltest.File
	kind string
}

// Start listens on loopback.
func Start() *Server {
	s := &Server{Platform: push.Start(), messages: map[string]*message{}, uploads: map[string]resource{}, uuids: map[string]string{}, reactions: map[string]bool{}}
	s.serveAPI()
	s.serveSocket()
	return s
}

func (s *Server) appID() string  { return fmt.Sprint("cli_app", s.Bot) }
func (s *Server) openID() string { return fmt.Sprint("ou_bot", s.Bot) }
func (s *Server) secret() string { return fmt.Sprint("fake-app-secret-", s.Secret) }
func (s *Server) token() string  { return fmt.Sprintf("t-%d-%d", s.Secret, s.renewals) }

// Settings implements [channeltest.Fake].
func (s *Server) Settings() map[string]any {
	s.Lock()
	defer s.Unlock()
	return object{"type": "feishu", "app_id": s.appID(), "app_secret": s.secret(), "base_url": s.URL, "timeout": 2}
}

// Traits implements [channeltest.Fake].
func (*Server) Traits() channeltest.Traits {
	return channeltest.Traits{Groups: true, Buttons: true, Edits: true, Typing: true, Dedup: true}
}

// Person implements [channeltest.Fake].
func (*Server) Person(n int) string { return fmt.Sprintf("ou_%d@:+%%~/", n) }

// Rotate implements [channeltest.Fake].
func (s *Server) Rotate(sameBot bool) {
	s.Platform.Rotate(sameBot)
	s.Lock()
	defer s.Unlock()
	if !sameBot {
		clear(s.uuids)
		clear(s.messages)
	}
}

// EndToken ends the access token before its time, and leaves the credentials.
func (s *Server) EndToken() {
	s.Lock()
	defer s.Unlock()
	s.renewals++
}

// Recall takes a message back.
func (s *Server) Recall(id string) {
	s.Lock()
	defer s.Unlock()
	s.messages[id].recalled = true
}

// Reactions counts those that the bot has left standing.
func (s *Server) Reactions() int {
	s.Lock()
	defer s.Unlock()
	return len(s.reactions)
}

// Say implements [channeltest.Fake].
func (s *Server) Say(said channeltest.Said) string { return s.SayWith(said, nil) }

// SayWith also sets fields of the event's message.
func (s *Server) SayWith(said channeltest.Said, fields object) string {
	s.Lock()
	defer s.Unlock()
	id := fmt.Sprint("om_", s.Next())
	m := &message{chat: "oc_" + said.From, sender: said.From, resources: map[string]resource{}}
	body := object{"message_id": id, "chat_type": "p2p", "parent_id": said.Quote, "root_id": said.Quote}
	if said.InGroup {
		m.chat, body["chat_type"] = groupChat, "group"
	}
	if said.Mention {
		body["mentions"] = []object{{"key": "@_user_1", "name": "Keel", "id": object{"open_id": s.openID()}}}
	}
	kind, content := s.compose(said, m.resources)
	m.kind, m.content, s.messages[id] = kind, encode(content), m
	body["chat_id"], body["message_type"], body["content"] = m.chat, m.kind, m.content
	maps.Copy(body, fields)
	s.emit(id, "im.message.receive_v1", object{"message": body, "sender": object{"sender_type": "user", "sender_id": object{"open_id": said.From}}})
	return id
}

func (s *Server) compose(said channeltest.Said, resources map[string]resource) (kind string, content object) {
	line := []object{{"tag": "text", "text": said.Text}}
	for _, file := range said.Files {
		key := fmt.Sprint("key_", s.Next())
		kind, content, resources[key] = "file", object{"tag": "media", "file_key": key, "file_name": file.Name}, resource{file, "file"}
		if file.Image {
			kind, content, resources[key] = "image", object{"tag": "img", "image_key": key}, resource{file, "image"}
		} else if file.Voice {
			kind = "audio"
		}
		line = append(line, content)
	}
	switch {
	case said.Odd:
		return "todo", object{"task_id": "1", "text": "raw payload"}
	case len(said.Files) == 0 && said.Mention:
		return "text", object{"text": "@_user_1 " + said.Text}
	case len(said.Files) == 0:
		return "text", object{"text": said.Text}
	case said.Mention:
		line = slices.Insert(line, 0, object{"tag": "at", "user_id": "@_user_1", "user_name": "Keel"})
	case len(said.Files) == 1 && said.Text == "":
		delete(content, "tag")
		return kind, content
	}
	return "post", object{"title": "", "content": [][]object{line}}
}

// Press implements [channeltest.Fake].
func (s *Server) Press(person string, on channeltest.Seen, label string) {
	s.Lock()
	defer s.Unlock()
	s.emit(fmt.Sprint("press_", s.Next()), "card.action.trigger", object{
		"operator": object{"open_id": person}, "action": object{"tag": "button", "value": s.Find(on.ID).Values[label]},
		"context": object{"open_message_id": on.ID, "open_chat_id": s.messages[on.ID].chat},
	})
}

func (s *Server) emit(id, kind string, event object) {
	s.Push(id, []byte(encode(object{"schema": "2.0", "header": object{"event_id": "event_" + id, "event_type": kind}, "event": event})))
}

func personIn(chat string) (person string, known bool) {
	if chat == groupChat {
		return "", true
	}
	return strings.TrimPrefix(chat, "oc_"), strings.HasPrefix(chat, "oc_ou_")
}

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func answer(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
