package telegram

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"keel/internal/channel"
)

type user struct {
	ID        int64
	IsBot     bool   `json:"is_bot"`
	FirstName string `json:"first_name"`
	LastName  string `json:"last_name"`
	Username  string
}

func (u user) name() string { return strings.TrimSpace(u.FirstName + " " + u.LastName) }

type file struct {
	ID   string `json:"file_id"`
	Name string `json:"file_name"`
}

// An entity marks a stretch of text, in UTF-16 units.
type entity struct {
	Type, URL      string
	Offset, Length int
	User           user
}

type message struct {
	ID         int64 `json:"message_id"`
	From       user
	SenderChat *struct{} `json:"sender_chat"`
	Chat       struct {
		ID   int64
		Type string
	}
	Thread       int64     `json:"message_thread_id"`
	InTopic      bool      `json:"is_topic_message"`
	TopicCreated *struct{} `json:"forum_topic_created"`
	ReplyTo      *message  `json:"reply_to_message"`
	Quote        struct{ Text string }
	Origin       *struct{} `json:"forward_origin"`
	ViaBot       *struct{} `json:"via_bot"`

	Text, Caption   string
	Entities        []entity
	CaptionEntities []entity `json:"caption_entities"`
	Location        *struct{ Latitude, Longitude float64 }

	Album                         string `json:"media_group_id"`
	Photo                         []file
	Document, Audio, Video, Voice *file
	VideoNote                     *file `json:"video_note"`
}

func (m *message) chat() channel.Chat {
	chat := channel.Chat{ID: decimal(m.Chat.ID), Group: m.Chat.Type != "private"}
	if m.InTopic && m.Thread != generalTopic { // A mere reply has a thread too.
		chat.Topic = decimal(m.Thread)
	}
	return chat
}

// generalTopic is a forum's first, which Telegram takes only if it is left unnamed.
const generalTopic = 1

func (m *message) media() (media []channel.Media) {
	if len(m.Photo) > 0 { // Its sizes rise.
		media = append(media, channel.Media{Ref: m.Photo[len(m.Photo)-1].ID})
	}
	for _, f := range []*file{m.Document, m.Audio, m.Video, m.VideoNote, m.Voice} {
		if f != nil {
			media = append(media, channel.Media{Ref: f.ID, Name: f.Name, Voice: f == m.Voice})
		}
	}
	return media
}

// words returns the text without the bot's name, and with the address of each link that hides one.
func (m *message) words(me *user) (text string, addressed, forAnother bool) {
	if m.Location != nil {
		return fmt.Sprintf("geo:%g,%g", m.Location.Latitude, m.Location.Longitude), false, false
	}
	units, done := utf16.Encode([]rune(m.Text+m.Caption)), 0
	for _, e := range slices.Concat(m.Entities, m.CaptionEntities) {
		end := e.Offset + e.Length
		if e.Offset < done || end < e.Offset || end > len(units) {
			continue
		}
		marked := string(utf16.Decode(units[e.Offset:end]))
		command, bot, named := strings.Cut(marked, "@")
		switch mine := strings.EqualFold(bot, me.Username); {
		case e.Type == "mention" && mine, e.Type == "text_mention" && e.User.ID == me.ID:
			marked, addressed = "", true
		case e.Type == "bot_command" && (mine || !named && e.Offset == 0):
			marked, addressed = command, true
		case e.Type == "bot_command" && e.Offset == 0:
			return "", false, true
		case e.Type == "text_link":
			marked += " (" + e.URL + ")"
		default:
			continue
		}
		text, done = text+string(utf16.Decode(units[done:e.Offset]))+marked, end
	}
	return strings.TrimSpace(text + string(utf16.Decode(units[done:]))), addressed, false
}

// kindOf names the content of a message that has no words or media. It is empty
// for a notice, such as of somebody joining.
func kindOf(raw json.RawMessage) string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(raw, &fields) // It has been read once already.
	const envelope = "message_id message_thread_id from sender_ chat date is_ has_ forward_ reply_ external_reply quote via_bot effect_id author_signature"
	const notices = "new_chat_ left_chat_ delete_chat_ chat_ group_chat_ supergroup_ migrate_ pinned_ forum_topic_ general_forum_ video_chat_ message_auto_ write_access_ boost_"
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		among := func(prefixes string) bool {
			return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		}
		if !among(envelope) && !among(notices) {
			return name
		}
	}
	return ""
}
