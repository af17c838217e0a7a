package importer

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"keel/internal/lang"
)

// A thread is a conversation as ChatGPT exports it: a tree, in which each edit and each retry is a branch.
type thread struct {
	ID       string          `json:"id"`
	OtherID  string          `json:"conversation_id"`
	Title    string          `json:"title"`
	Created  seconds         `json:"create_time"`
	Nodes    map[string]node `json:"mapping"`
	Current  string          `json:"current_node"`
	Archived bool            `json:"is_archived"`
	Private  bool            `json:"is_do_not_remember"`
}

// roles are all that its messages have. Only the first two are shown.
var roles = []string{user, assistant, "system", "developer", "tool", "function", "critic", "unknown"}

// A node's children are not read, since some exports leave them out.
type node struct {
	Parent  string   `json:"parent"`
	Message *message `json:"message"`
}

type message struct {
	Author  struct{ Role string } `json:"author"`
	Created seconds               `json:"create_time"`
	// Recipient is "all", or the tool that it calls.
	Recipient string `json:"recipient"`
	Content   struct {
		Type  string `json:"content_type"`
		Parts []part `json:"parts"`
	} `json:"content"`
	Metadata struct {
		Hidden      bool                    `json:"is_visually_hidden_from_conversation"`
		Preamble    bool                    `json:"is_thinking_preamble_message"`
		Attachments []struct{ Name string } `json:"attachments"`
	} `json:"metadata"`
}

// seconds is a Unix time. Whatever else stands in its place is no time, which costs the conversation nothing.
type seconds struct{ time.Time }

func (s *seconds) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) != nil {
		_ = s.Time.UnmarshalJSON(data) // It may be RFC 3339.
	} else if n, _ := number.Float64(); n > 0 && n < 1e11 {
		s.Time = time.UnixMicro(int64(n * 1e6))
	} else if n > 0 && n < 1e14 { // No date is that many seconds.
		s.Time = time.UnixMilli(int64(n))
	}
	if !plausible(s.Time, time.Now()) {
		s.Time = time.Time{}
	}
	return nil
}

// A part is a string, or an object such as a picture or the transcript of speech.
type part struct {
	Type string `json:"content_type"`
	Text string `json:"text"`
}

func (p *part) UnmarshalJSON(data []byte) error {
	type object part
	if json.Unmarshal(data, &p.Text) != nil {
		_ = json.Unmarshal(data, (*object)(p)) // A part of an unknown shape has no words.
	}
	return nil
}

// conversation returns what the user last saw of a thread.
func (t thread) conversation() (PastConversation, error) {
	c := PastConversation{Title: t.Title, Archived: t.Archived}
	for id, steps := t.leaf(), 0; id != ""; steps++ {
		n, found := t.Nodes[id]
		if steps > len(t.Nodes) {
			return c, lang.Errorf("Its messages follow each other in a circle.")
		} else if !found {
			break
		}
		if m := n.Message; m != nil && !slices.Contains(roles, m.Author.Role) {
			return c, lang.Errorf("A message has the role %.40q, which Keel does not know.", m.Author.Role)
		}
		if text := n.Message.shown(); text != "" {
			c.Messages = append(c.Messages, PastMessage{n.Message.Author.Role, text, n.Message.Created.Time})
		}
		id = n.Parent
	}
	if slices.Reverse(c.Messages); len(c.Messages) > 0 {
		c.Messages[0].At = cmp.Or(c.Messages[0].At, t.Created.Time)
	}
	return c, nil
}

// leaf returns the end of the branch that was shown, or else of the latest.
func (t thread) leaf() (latest string) {
	if _, found := t.Nodes[t.Current]; found {
		return t.Current
	}
	parents := map[string]bool{}
	for _, n := range t.Nodes {
		parents[n.Parent] = true
	}
	at := func(id string) time.Time { return cmp.Or(t.Nodes[id].Message, &message{}).Created.Time }
	for id := range t.Nodes {
		if !parents[id] && (latest == "" || cmp.Or(at(id).Compare(at(latest)), cmp.Compare(id, latest)) > 0) {
			latest = id
		}
	}
	return latest
}

// shown returns a message's text, or none for instructions, reasoning, and calls of tools with their results.
func (m *message) shown() string {
	switch {
	case m == nil, m.Metadata.Hidden, m.Metadata.Preamble, cmp.Or(m.Recipient, "all") != "all",
		m.Author.Role != user && m.Author.Role != assistant,
		!slices.Contains([]string{"", "text", "multimodal_text"}, m.Content.Type):
		return ""
	}
	var lines []string
	for _, file := range m.Metadata.Attachments {
		lines = append(lines, lang.T("[A file that was not imported: %s]", asTitle(file.Name)))
	}
	for _, p := range m.Content.Parts {
		switch {
		case p.Type == "image_asset_pointer" && len(m.Metadata.Attachments) == 0:
			lines = append(lines, lang.T("[An image that was not imported]"))
		case m.Author.Role == assistant && p.Text != "":
			lines = append(lines, unmarked(p.Text))
		case p.Text != "":
			lines = append(lines, p.Text)
		}
	}
	text := strings.Join(lines, "\n\n")
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return text
}

// marks are what ChatGPT's page turns into citations and widgets: a kind and its
// fields between private-use characters, or in older answers a source in brackets.
var marks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x{e200}[^\x{e200}\x{e201}]*\x{e201}|【[^【】†]*†[^【】]*】|[\x{e200}-\x{e206}]`)
})

// unmarked drops the marks, but for the words of those that stand for part of a sentence.
func unmarked(text string) string {
	if !strings.Contains(text, "\xee\x88") && !strings.Contains(text, "†") {
		return text
	}
	return marks().ReplaceAllStringFunc(text, func(mark string) string {
		fields := strings.Split(strings.Trim(mark, "\ue200\ue201"), "\ue202")
		if len(fields) < 2 {
			return ""
		}
		switch fields[0] {
		case "entity", "product_entity":
			var about []string // Its kind, its name, and more.
			if _ = json.Unmarshal([]byte(fields[1]), &about); len(about) > 1 {
				return about[1]
			}
		case "url", "link_title":
			if last := fields[len(fields)-1]; len(fields) > 2 && strings.HasPrefix(last, "http") {
				return "[" + fields[1] + "](" + last + ")"
			}
			return fields[1]
		}
		return ""
	})
}
