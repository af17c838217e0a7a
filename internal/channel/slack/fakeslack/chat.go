package fakeslack

import (
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"keel/internal/channel/channeltest"
	"keel/internal/channel/channeltest/push"
)

var (
	marked  = regexp.MustCompile("(?s)```\n?(?P<code>.*?)\n?```|`(?P<code>[^`\n]+)`|\\B\\*(?P<bold>[^*\n\u200b][^*\n]*)\\*\\B|\\b_(?P<label>[^_\n\u200b][^\n]*?)_\\b|<(?:https?|mailto):[^|>]*\\|(?P<label>[^>]*)>|\u200b")
	mention = regexp.MustCompile(`<[@!#]`)
)

type textObject struct {
	Type, Text string
	Verbatim   bool
}

func (t textObject) within(most int) bool {
	return t.Text != "" && utf8.RuneCountInString(t.Text) <= most
}

type block struct {
	Type     string
	Text     textObject
	Elements []struct {
		Type, Value string
		ID          string `json:"action_id"`
		Text        textObject
	}
}

// draw returns what a person would see. A mention, which Slack would take, is a breach of Keel's.
func draw(form url.Values) (*push.Post, refusal) {
	var blocks []block
	switch text := form.Get("text"); {
	case json.Unmarshal([]byte(form.Get("blocks")), &blocks) != nil || len(blocks) > 50:
		return nil, "invalid_blocks_format"
	case text == "":
		return nil, "no_text"
	case utf8.RuneCountInString(text) > 4000:
		return nil, "msg_too_long"
	case mention.MatchString(text):
		return nil, "mentions_somebody"
	}
	post := &push.Post{}
	for _, b := range blocks {
		if refused := drawBlock(post, b); refused != "" {
			return nil, refused
		}
	}
	return post, ""
}

func drawBlock(post *push.Post, b block) refusal {
	before := post.Text
	switch {
	case b.Type == "actions" && len(b.Elements) > 0 && len(b.Elements) <= 25:
		taken := map[string]bool{}
		for _, e := range b.Elements {
			if e.Type != "button" || e.Text.Type != "plain_text" || !e.Text.within(75) || len(e.Value) > 2000 || taken[e.ID] {
				return "invalid_blocks"
			}
			taken[e.ID] = true
			post.AddButton(html.UnescapeString(e.Text.Text), e.Value)
		}
		return ""
	case b.Type != "section" || !b.Text.within(3000):
		return "invalid_blocks"
	case b.Text.Type == "plain_text":
		post.Text = html.UnescapeString(b.Text.Text)
	case mention.MatchString(b.Text.Text) || !b.Text.Verbatim && strings.Contains(b.Text.Text, "@"):
		return "mentions_somebody"
	default:
		post.Show(b.Text.Text, marked, true)
	}
	post.Text = strings.TrimPrefix(before+"\n"+post.Text, "\n")
	return ""
}

func (s *Server) post(form url.Values) (object, refusal) {
	post, refused := draw(form)
	if refused == "" {
		refused = s.publish(post, form.Get("channel"), form)
	}
	if refused != "" {
		return nil, refused
	}
	return object{"ts": post.ID}, ""
}

// publish also tells the bot of its own message, as Slack does.
func (s *Server) publish(post *push.Post, channel string, form url.Values) refusal {
	person, direct := strings.CutPrefix(channel, "D")
	if post.Thread = form.Get("thread_ts"); !direct && channel != groupChannel {
		return "channel_not_found"
	} else if form.Has("thread_ts") && s.find(channel, post.Thread) == nil {
		return "invalid_thread_ts"
	}
	return s.attempt(channel, func() {
		if post.ID, post.At = s.timestamp(), time.Now(); direct {
			post.Person = person
		}
		event := object{"type": "message", "ts": post.ID, "thread_ts": post.Thread, "channel": channel, "user": s.self(), "bot_id": "B1", "text": form.Get("text")}
		s.Posts, s.messages[post.ID] = append(s.Posts, post), event
		s.emit(post.ID, "events_api", object{"type": "event_callback", "event": event})
	})
}

func (s *Server) update(form url.Values) (object, refusal) {
	message, post := s.find(form.Get("channel"), form.Get("ts")), s.Find(form.Get("ts"))
	if message == nil || post == nil {
		return nil, "cant_update_message"
	}
	edited, refused := draw(form)
	if refused != "" {
		return nil, refused
	}
	return object{"ts": post.ID}, s.attempt(form.Get("channel"), func() {
		post.Become(edited)
		message["text"] = form.Get("text")
	})
}

func (s *Server) complete(form url.Values) (object, refusal) {
	var files []struct{ ID string }
	if json.Unmarshal([]byte(form.Get("files")), &files) != nil || len(files) != 1 {
		return nil, "invalid_arguments"
	}
	file := s.files[files[0].ID]
	if file == nil || file.Data == nil || file.shared {
		return nil, "file_not_found"
	}
	file.shared, file.Image = true, strings.HasPrefix(http.DetectContentType(file.Data), "image/")
	return object{}, s.publish(&push.Post{Seen: channeltest.Seen{File: &file.File}}, form.Get("channel_id"), form)
}

// attempt delivers, unless a test or the rate stands in the way: one a second, with short bursts.
func (s *Server) attempt(channel string, deliver func()) refusal {
	fate := s.Fate(channel, 1, 4)
	if refused := map[channeltest.Failure]refusal{channeltest.Limited: "ratelimited", channeltest.Blocked: "is_archived"}[fate]; refused != "" {
		return refused
	}
	if deliver(); fate == channeltest.Lost {
		panic(http.ErrAbortHandler)
	}
	return ""
}
