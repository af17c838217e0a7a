package fakewechat

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"keel/internal/channel/channeltest"
)

type message struct {
	To       string `json:"to_user_id"`
	ClientID string `json:"client_id"`
	Type     int    `json:"message_type"`
	State    int    `json:"message_state"`
	Token    string `json:"context_token"`
	Items    []item `json:"item_list"`
}

type item struct {
	Type  int                   `json:"type"`
	Text  struct{ Text string } `json:"text_item"`
	Image attached              `json:"image_item"`
	File  attached              `json:"file_item"`
	Video attached              `json:"video_item"`
}

func (s *Server) send(w http.ResponseWriter, m message) object {
	c := s.chats[m.To]
	switch {
	case m.ClientID == "" || m.Type != 2 || m.State != 2 || len(m.Items) != 1:
		return s.refuse("a send needs a client_id, the type and state 2, and one item")
	case c == nil || !slices.Contains(c.tokens, m.Token):
		return s.refuse("the context_token %q is not one of %q", m.Token, m.To)
	case s.sent[m.ClientID] != 0:
		return object{"message_id": s.sent[m.ClientID]}
	case m.Items[0].Type == 3:
		s.Breach("a bot's voice is never shown")
		return object{}
	case time.Since(c.since) >= window:
		return object{"ret": -2} // The bot's own clock cannot tell it so.
	case c.left == 0:
		return s.refuse("more than %d sends for one message", allowance)
	case len(c.sends) >= 2 && time.Since(c.sends[len(c.sends)-2]) < time.Second && !s.quirks.Unhurried:
		return s.refuse("three sends in a second")
	}
	seen, err := s.display(m.Items[0])
	if err != nil {
		return s.refuse("%v", err)
	}
	how, fails := s.Mishap()
	switch {
	case fails && how == channeltest.Limited: // The API has no word for that, so it is a gateway's.
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
		return nil
	case fails && how == channeltest.Blocked:
		return object{"ret": -2, "errmsg": "unknown error"}
	case s.quirks.Silent:
		return object{"ret": 0}
	}
	s.lastID++
	seen.ID = strconv.FormatUint(s.lastID, 10)
	s.sent[m.ClientID], s.items[seen.ID] = s.lastID, []object{{"type": 1, "text_item": object{"text": seen.Text}}}
	c.left, c.sends = c.left-1, append(c.sends, time.Now())
	s.Show(m.To, seen)
	if fails {
		panic(http.ErrAbortHandler)
	}
	if s.quirks.Terse {
		return object{}
	}
	return object{"message_id": s.lastID}
}

func (s *Server) display(it item) (channeltest.Seen, error) {
	if it.Type != 1 {
		file, err := s.unwrap(it)
		return channeltest.Seen{File: file}, err
	}
	if strings.TrimSpace(it.Text.Text) == "" || len(it.Text.Text) > 16384 {
		return channeltest.Seen{}, errors.New("a text that is empty, or over 16,384 bytes")
	}
	return channeltest.Displayed(it.Text.Text), nil
}
