package fakefeishu

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"keel/internal/channel/channeltest"
	"keel/internal/channel/channeltest/push"
)

const (
	rateLimited = 99991400
	maxRequest  = 30 << 10
)

var (
	marked    = regexp.MustCompile("(?ms)^(?:````+[^\n]*\n(?P<code>.*?)\n````+$|```[^\n]*\n(?P<code>.*?)\n```$)|`(?P<code>[^`\n]+)`|\\*\\*(?P<bold>.+?)\\*\\*|\\[(?P<label>[^]]*)\\]\\([^)]*\\)|[*~]")
	tagged    = regexp.MustCompile(`<\w`)
	tableRule = regexp.MustCompile(`(?m)^\|?[ :]*-+[ :]*\|`)
)

type request struct {
	Chat     string `json:"receive_id"`
	Type     string `json:"msg_type"`
	Content  string `json:"content"`
	UUID     string `json:"uuid"`
	InThread bool   `json:"reply_in_thread"`
}

func readRequest(r *http.Request) (body request, _ *refusal) {
	data, _ := io.ReadAll(r.Body)
	if len(data) > maxRequest {
		return body, breach(230025, "the request has %d bytes", len(data))
	}
	if err := strictly(string(data), &body); err != nil || len(body.UUID) > 50 {
		return body, breach(230001, "a parameter is not valid: %v", err)
	}
	return body, nil
}

func strictly(text string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (s *Server) send(r *http.Request) (object, *refusal) {
	body, refused := readRequest(r)
	if refused != nil {
		return nil, refused
	}
	if parent := s.messages[r.PathValue("id")]; parent != nil {
		body.Chat = parent.chat
	} else if r.URL.Query().Get("receive_id_type") != "chat_id" {
		return nil, breach(99992402, "receive_id_type is required")
	}
	person, known := personIn(body.Chat)
	if !known {
		return nil, breach(230034, "there is no chat %q", body.Chat)
	}
	post, refused := s.draw(body.Type, body.Content)
	if refused != nil {
		return nil, refused
	}
	refused = s.attempt(body.Chat, func() {
		if post.ID = s.uuids[body.UUID]; post.ID != "" && body.UUID != "" {
			return
		}
		post.ID, post.Person, post.At = fmt.Sprint("om_", s.Next()), person, time.Now()
		if body.InThread {
			post.Thread = r.PathValue("id")
		}
		s.Posts, s.uuids[body.UUID] = append(s.Posts, post), post.ID
		s.messages[post.ID] = &message{chat: body.Chat, sender: s.appID(), kind: body.Type, content: body.Content}
	})
	return object{"message_id": post.ID}, refused
}

func (s *Server) patch(r *http.Request) (object, *refusal) {
	body, refused := readRequest(r)
	if refused != nil {
		return nil, refused
	}
	id := r.PathValue("id")
	if s.messages[id].kind != "interactive" {
		return nil, breach(230001, "This message is NOT a card")
	}
	edited, refused := s.draw("interactive", body.Content)
	if refused != nil {
		return nil, refused
	}
	return object{}, s.attempt(id, func() { s.Find(id).Become(edited) })
}

// attempt delivers, unless the rate of 5 a second or a test stands in the way.
func (s *Server) attempt(target string, deliver func()) *refusal {
	switch s.Fate(target, 5, 5) {
	case channeltest.Limited:
		return &refusal{rateLimited, "request trigger frequency limit", true}
	case channeltest.Blocked:
		return &refusal{230053, "The user has stopped the bot from sending messages", true}
	case channeltest.Lost:
		defer panic(http.ErrAbortHandler)
	}
	deliver()
	return nil
}

type plainText struct{ Tag, Content string }

// content has every property that Keel may use, so that any other is refused.
type content struct {
	Post struct {
		Content [][]struct{ Tag, Text string }
	} `json:"zh_cn"`
	ImageKey string `json:"image_key"`
	FileKey  string `json:"file_key"`
	Schema   string
	Config   struct {
		Shared bool `json:"update_multi"`
	}
	Body struct {
		Elements []struct {
			Tag, Content, Width string
			Text                plainText
			Behaviors           []struct {
				Type  string
				Value object
			}
		}
	}
}

// draw returns what a person would see of some content.
func (s *Server) draw(kind, source string) (*push.Post, *refusal) {
	var c content
	if err := strictly(source, &c); err != nil {
		return nil, breach(230001, "the content is not valid: %v", err)
	}
	post := &push.Post{}
	switch upload := s.uploads[c.ImageKey+c.FileKey]; {
	case kind == upload.kind && kind != "":
		post.File = &upload.File
		return post, nil
	case kind == "interactive":
		return post, drawCard(post, c)
	case kind == "post" && len(c.Post.Content) == 1 && len(c.Post.Content[0]) == 1:
		return post, drawText(post, c.Post.Content[0][0].Text, c.Post.Content[0][0].Tag == "md")
	}
	return nil, breach(230055, "the content is not that of a %q", kind)
}

func drawCard(post *push.Post, c content) (refused *refusal) {
	if c.Schema != "2.0" || !c.Config.Shared || len(c.Body.Elements) > 200 {
		return breach(230099, "a card needs schema 2.0, update_multi and at most 200 elements")
	}
	for _, e := range c.Body.Elements {
		switch {
		case refused != nil:
		case e.Tag == "markdown":
			refused = drawText(post, e.Content, true)
		case e.Tag == "div" && e.Text.Tag == "plain_text":
			refused = drawText(post, e.Text.Content, false)
		case e.Tag == "button" && e.Text.Tag == "plain_text" && len(e.Behaviors) == 1 && e.Behaviors[0].Type == "callback":
			post.AddButton(e.Text.Content, e.Behaviors[0].Value)
		default:
			refused = breach(230099, "ErrCode: 200861; unsupported tag %s", e.Tag)
		}
	}
	return refused
}

func drawText(post *push.Post, text string, markdown bool) *refusal {
	if post.Text = text; strings.TrimSpace(text) == "" {
		return breach(230001, "the text is empty")
	}
	if !markdown {
		return nil
	}
	words := marked.ReplaceAllString(text, "${bold}${label}")
	if strings.Contains(text, "<at ") || tagged.MatchString(words) || len(tableRule.FindAllString(words, -1)) > 3 {
		return breach(230099, "ErrCode: 11310; a mention, a tag or a fourth table")
	}
	post.Show(text, marked, false)
	return nil
}
