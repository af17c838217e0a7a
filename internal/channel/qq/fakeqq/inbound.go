package fakeqq

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"keel/internal/channel/channeltest"
)

const pressDeadline = 5 * time.Second

// A prompt is a message or a press, to which the bot may reply for a while.
type prompt struct {
	// chat is a person, or empty for the group.
	chat  string
	until time.Time
	left  int
	used  map[int]bool
}

// offer adds an event, and permits replies that name it by a key.
func (s *Server) offer(kind, chat, key string, d object) {
	at := time.Now().Add(-s.policy.Delay)
	p := &prompt{chat, at.Add(time.Hour), 4, map[int]bool{}}
	if chat == "" {
		p.until, p.left, d["group_openid"] = at.Add(5*time.Minute), 5, group
	}
	s.prompts[key], d["timestamp"] = p, at.Format(time.RFC3339)
	s.events = append(s.events, object{"op": 0, "t": kind, "id": fmt.Sprint("event", s.count), "d": d})
	s.Wake()
}

// Say implements [channeltest.Fake].
func (s *Server) Say(said channeltest.Said) string {
	s.Lock()
	defer s.Unlock()
	s.count++
	id, d := fmt.Sprint("ROBOT1.0_m=", s.count), object{"content": said.Text, "attachments": s.attach(said.Files)}
	s.bodies[id] = maps.Clone(d)
	if said.Quote != "" {
		d["message_type"], d["msg_elements"], d["message_scene"] = 103, []object{s.bodies[said.Quote]}, object{"ext": []string{"ref_msg_idx=" + said.Quote}}
	}
	if said.Odd {
		d["message_type"], d["content"], d["ark_data"] = 3, "", object{"prompt": "raw payload"}
	}
	kind, chat := "C2C_MESSAGE_CREATE", said.From
	d["id"], d["author"] = id, object{"user_openid": said.From}
	if said.InGroup {
		kind, chat, d["author"] = "GROUP_MESSAGE_CREATE", "", object{"member_openid": said.From}
		if said.Mention || strings.HasPrefix(said.Quote, "REFIDX") { // To quote somebody mentions them.
			kind, d["content"] = "GROUP_AT_MESSAGE_CREATE", fmt.Sprint(" ", d["content"])
		}
	}
	s.offer(kind, chat, "msg "+id, d)
	return id
}

func (s *Server) attach(files []channeltest.File) (attachments []object) {
	for i, file := range files {
		id, kind := fmt.Sprint(s.bot, "-", s.count, "-", i), "file"
		if file.Image {
			kind = "image/png"
		} else if file.Voice {
			kind = "voice"
		}
		if !file.Broken {
			s.attached[id] = file.Data
		}
		attachments = append(attachments, object{"content_type": kind, "url": s.others.URL + "/attachments/" + id, "filename": file.Name, "size": len(file.Data)})
	}
	return attachments
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	if r.Header.Get("Authorization") != "" {
		s.Breach("the token was sent to the host of attachments")
	}
	data, found := s.attached[r.PathValue("id")]
	if !found {
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = w.Write(data)
}

// Redeliver implements [channeltest.Fake].
func (s *Server) Redeliver(id string) {
	s.Lock()
	defer s.Unlock()
	s.events = append(s.events, s.events[slices.IndexFunc(s.events, func(e object) bool { return e["d"].(object)["id"] == id })])
	s.Wake()
}

// Press implements [channeltest.Fake].
func (s *Server) Press(person string, on channeltest.Seen, label string) {
	inGroup := slices.ContainsFunc(s.Seen(""), func(m channeltest.Seen) bool { return m.ID == on.ID })
	s.Lock()
	defer s.Unlock()
	data, found := s.buttons[on.ID][label]
	if !found {
		s.Breach("there is no button %q", label)
		return
	}
	s.count++
	id, chat, field := fmt.Sprint("press", s.count), person, "user_openid"
	if inGroup {
		chat, field = "", "group_member_openid"
	}
	s.presses[id] = false
	s.offer("INTERACTION_CREATE", chat, fmt.Sprint("event event", s.count), object{"id": id, field: person, "data": object{"resolved": object{"button_data": data}}})
	time.AfterFunc(pressDeadline, func() {
		s.Lock()
		defer s.Unlock()
		if !s.presses[id] {
			s.Breach("the press of %q was not acknowledged in time", label)
		}
	})
}

// Acknowledged reports whether every press has been.
func (s *Server) Acknowledged() bool {
	s.Lock()
	defer s.Unlock()
	return !slices.Contains(slices.Collect(maps.Values(s.presses)), false)
}

func (s *Server) acknowledge(r *http.Request, body request) object {
	if _, known := s.presses[r.PathValue("id")]; !known || body.Code == nil {
		return s.refuse(40011000, "an acknowledgement without a code, or of no press")
	}
	s.presses[r.PathValue("id")] = true
	return object{}
}
