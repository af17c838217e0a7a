package fakewechat

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"keel/internal/channel/channeltest"
)

// A chat is what a person's messages permit the bot.
type chat struct {
	tokens []string
	since  time.Time
	left   int
	sends  []time.Time
}

// Say implements [channeltest.Fake].
func (s *Server) Say(said channeltest.Said) string {
	s.Lock()
	defer s.Unlock()
	var items []object
	if said.Odd {
		items = append(items, object{"type": 77, "odd_item": object{"text": "raw payload"}})
	} else if said.Text != "" {
		items = append(items, object{"type": 1, "text_item": object{"text": said.Text}})
	}
	for _, file := range said.Files {
		items = append(items, s.store(file))
	}
	if said.Quote != "" {
		items[0]["ref_msg"] = s.quote(said.Quote)
	}
	s.lastID++
	id := strconv.FormatUint(s.lastID, 10)
	s.items[id] = items
	if s.chats[said.From] == nil {
		s.chats[said.From] = &chat{}
	}
	c := s.chats[said.From]
	c.tokens, c.since, c.left = append(c.tokens, fmt.Sprint("ctx-", s.bot, "-", id)), time.Now(), allowance
	s.stream = append(s.stream, object{
		"seq": len(s.stream) + 1, "message_id": s.lastID, "from_user_id": said.From, "to_user_id": s.botID(), "create_time_ms": c.since.UnixMilli(),
		"message_type": 1, "message_state": 2, "context_token": c.tokens[len(c.tokens)-1], "item_list": items,
	})
	s.Wake()
	return id
}

func (s *Server) quote(id string) object {
	switch s.quirks.Quotes {
	case "full":
		return object{"title": "summary", "message_item": s.items[id][0]}
	case "stub":
		return object{"message_item": object{"type": 8, "msg_id": id}}
	}
	return object{"svr_id": id}
}

// Redeliver implements [channeltest.Fake].
func (s *Server) Redeliver(id string) {
	s.Lock()
	defer s.Unlock()
	s.stream = append(s.stream, s.stream[slices.IndexFunc(s.stream, func(m object) bool { return fmt.Sprint(m["message_id"]) == id })])
	s.Wake()
}

// CloseWindow makes it a day since a person last wrote.
func (s *Server) CloseWindow(person string) {
	s.Lock()
	defer s.Unlock()
	s.chats[person].since = time.Now().Add(-window)
}

func (s *Server) poll(r *http.Request, cursor *string) object {
	if cursor == nil {
		return s.refuse("a poll without get_updates_buf")
	}
	prefix, from := fmt.Sprintf("buf/%d/", s.token), s.confirmed
	if *cursor != "" {
		n, err := strconv.Atoi(strings.TrimPrefix(*cursor, prefix))
		if err != nil || n > len(s.stream) {
			return s.refuse("the cursor %q was not given to this login", *cursor)
		}
		from, s.confirmed = n, max(n, s.confirmed)
	}
	era, token, timeout := s.era, s.token, time.After(hold)
	for waiting := true; waiting && token == s.token && from == len(s.stream); {
		waiting = s.await(r, timeout)
	}
	for era != s.era && r.Context().Err() == nil {
		s.await(r, nil)
	}
	switch {
	case token != s.token:
		return expired()
	case from == len(s.stream):
		return object{"get_updates_buf": ""}
	}
	return object{"msgs": s.stream[from:], "get_updates_buf": prefix + strconv.Itoa(len(s.stream)), "longpolling_timeout_ms": 35000}
}
