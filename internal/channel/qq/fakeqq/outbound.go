package fakeqq

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"keel/internal/channel/channeltest"
)

// A request has the fields of every route.
type request struct {
	Type     *int   `json:"msg_type"`
	Content  string `json:"content"`
	Markdown *struct{ Content string }
	Keyboard *struct {
		Content struct{ Rows []struct{ Buttons []button } }
	}
	Media *struct {
		Info string `json:"file_info"`
	}
	Message string `json:"msg_id"`
	Event   string `json:"event_id"`
	Seq     int    `json:"msg_seq"`

	FileType int    `json:"file_type"`
	FileName string `json:"file_name"`
	FileData []byte `json:"file_data"`
	SendNow  bool   `json:"srv_send_msg"`
	Code     *int   `json:"code"`
}

type button struct {
	Look struct {
		Label   string
		Visited string `json:"visited_label"`
	} `json:"render_data"`
	Action struct {
		Type       int
		Data       string
		Permission *struct{ Type int }
		Tips       string `json:"unsupport_tips"`
	}
}

type upload struct {
	chat string
	file channeltest.File
}

func chatOf(r *http.Request) (chat string, ok bool) {
	if id := r.PathValue("id"); id != group {
		return id, r.PathValue("kind") == "users"
	}
	return "", r.PathValue("kind") == "groups"
}

func (s *Server) upload(r *http.Request, body request) object {
	chat, ok := chatOf(r)
	sniffed := http.DetectContentType(body.FileData)
	picture := body.FileType == 1 && (sniffed == "image/png" || sniffed == "image/jpeg")
	if !ok || body.SendNow || len(body.FileData) > 20<<20 || !picture && body.FileType != 2 && (body.FileType != 4 || body.FileName == "") {
		return s.refuse(850019, "an upload to no chat, too large, or not of its file_type")
	}
	info := fmt.Sprint("info", len(s.uploads))
	s.uploads[info] = upload{chat, channeltest.File{Name: body.FileName, Data: body.FileData, Image: picture}}
	return object{"file_uuid": info, "file_info": info, "ttl": 0}
}

func (s *Server) send(r *http.Request, body request) object {
	chat, ok := chatOf(r)
	if !ok {
		return s.refuse(40011028, "a person's id was used as a group's, or the reverse")
	}
	p, refusal := s.permit(chat, body)
	if refusal != nil {
		return refusal
	}
	seen, buttons, refusal := s.display(chat, body)
	if refusal != nil {
		return refusal
	}
	how, fails := s.Mishap()
	if fails && how != channeltest.Lost {
		return failure(map[channeltest.Failure]int{channeltest.Limited: 22009, channeltest.Blocked: 40054013}[how])
	}
	if p != nil {
		p.left, p.used[cmp.Or(body.Seq, 1)] = p.left-1, true
	}
	seen.ID = fmt.Sprint("REFIDX_", len(s.buttons))
	s.buttons[seen.ID], s.bodies[seen.ID] = buttons, object{"content": seen.Text}
	if s.Show(chat, seen); fails {
		panic(http.ErrAbortHandler)
	}
	return object{"id": "ROBOT1.0_" + seen.ID, "timestamp": time.Now().Unix(), "ext_info": object{"ref_idx": seen.ID}}
}

// permit returns what a send replies to. A repeat is no breach, and nor is one unprompted try.
func (s *Server) permit(chat string, body request) (_ *prompt, refusal object) {
	switch p := cmp.Or(s.prompts["msg "+body.Message], s.prompts["event "+body.Event]); {
	case body.Message == "" && body.Event == "" && s.policy.Proactive:
		return nil, nil
	case body.Message == "" && body.Event == "":
		return nil, failure(40034105)
	case p == nil || p.chat != chat || body.Seq < 0 || body.Seq > 65535:
		return nil, s.refuse(40034024, "a reply to nothing in its chat, or with a bad msg_seq")
	case p.used[cmp.Or(body.Seq, 1)]:
		return nil, failure(40054005)
	case time.Now().After(p.until):
		return nil, s.refuse(40034005, "a reply after its window")
	case p.left == 0:
		return nil, s.refuse(40034128, "one reply too many")
	default:
		return p, nil
	}
}

var tags = regexp.MustCompile(`<@|<#|<qqbot-|@everyone|mqqapi:`)

func (s *Server) display(chat string, body request) (seen channeltest.Seen, buttons map[string]string, refusal object) {
	text := body.Content
	switch kind := *cmp.Or(body.Type, new(-1)); {
	case kind == 7 && body.Media != nil && body.Keyboard == nil && text != "":
		uploaded, found := s.uploads[body.Media.Info]
		if !found || uploaded.chat != chat {
			return seen, nil, s.refuse(304080, "a file_info that is not this chat's")
		}
		return channeltest.Seen{File: &uploaded.file}, nil, nil
	case kind == 2 && body.Markdown != nil && text == "":
		text, seen = body.Markdown.Content, channeltest.Displayed(body.Markdown.Content)
	case kind == 0 && body.Markdown == nil && body.Keyboard == nil && body.Media == nil:
		seen.Text = text
	default:
		return seen, nil, s.refuse(40011000, "a body that does not match its msg_type")
	}
	switch {
	case strings.TrimSpace(text) == "" || tags.MatchString(text):
		refusal = s.refuse(40011000, "a text that is empty, or has a mention or a command: %.80q", text)
	case utf8.RuneCountInString(text) > 5000:
		refusal = s.refuse(40054007, "a text that is too long")
	case s.policy.NoMarkdown && body.Markdown != nil, s.policy.NoButtons && body.Keyboard != nil:
		refusal = failure(40034012)
	case s.policy.NoLinks && strings.Contains(text, "://"):
		refusal = failure(40054010)
	case body.Keyboard != nil:
		buttons, refusal = s.keyboard(body, &seen)
	}
	seen.Text = strings.ReplaceAll(seen.Text, "\u200b", "")
	return seen, buttons, refusal
}

func (s *Server) keyboard(body request, seen *channeltest.Seen) (buttons map[string]string, refusal object) {
	buttons = map[string]string{}
	for y, row := range body.Keyboard.Content.Rows {
		for x, b := range row.Buttons {
			if a := b.Action; x >= 5 || y >= 5 || b.Look.Label == "" || b.Look.Visited == "" || a.Type != 1 || a.Data == "" || a.Permission == nil || a.Tips == "" {
				return nil, s.refuse(40034029, "a button beyond five by five, or without all its fields")
			}
			buttons[b.Look.Label], seen.Buttons = b.Action.Data, append(seen.Buttons, b.Look.Label)
		}
	}
	return buttons, nil
}
