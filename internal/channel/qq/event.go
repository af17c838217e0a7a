package qq

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/link"
)

const pressEvent = "INTERACTION_CREATE"

// An event has the fields of each that Keel reads.
type event struct {
	body
	Session string `json:"session_id"`
	ID      string `json:"id"`
	Group   string `json:"group_openid"`
	Time    string `json:"timestamp"`
	Kind    int    `json:"message_type"`
	Author  struct {
		User   string `json:"user_openid"`
		Member string `json:"member_openid"`
		Name   string `json:"username"`
		Bot    bool   `json:"bot"`
	} `json:"author"`
	Mentions []struct {
		ID    string `json:"id"`
		IsYou bool   `json:"is_you"`
	} `json:"mentions"`
	Quoted []body `json:"msg_elements"`
	Scene  struct {
		Ext []string `json:"ext"`
	} `json:"message_scene"`

	Presser       string `json:"user_openid"`
	MemberPresser string `json:"group_member_openid"`
	Press         struct {
		Resolved struct {
			Data string `json:"button_data"`
		} `json:"resolved"`
	} `json:"data"`
}

type body struct {
	Content     string `json:"content"`
	Attachments []struct {
		Type       string `json:"content_type"`
		URL        string `json:"url"`
		Name       string `json:"filename"`
		WAV        string `json:"voice_wav_url"`
		Transcript string `json:"asr_refer_text"`
	} `json:"attachments"`
}

// messages returns the one that an event is, if it is one. Its token is the field
// and the value that make a send a reply to it.
func (e event) messages(f link.Event) []channel.Message {
	m := channel.Message{ID: e.ID, Sender: cmp.Or(e.Author.Member, e.Author.User, e.MemberPresser, e.Presser), SenderName: e.Author.Name}
	m.Chat = channel.Chat{ID: cmp.Or(e.Group, m.Sender), Group: e.Group != ""}
	m.At, _ = time.Parse(time.RFC3339, e.Time) // Without one, it is now.
	switch f.Type {
	case pressEvent:
		m.Press, m.Addressed, m.Token = &channel.Press{Data: e.Press.Resolved.Data}, m.Chat.Group, "event_id="+cmp.Or(f.ID, e.ID)
	case "C2C_MESSAGE_CREATE", "GROUP_AT_MESSAGE_CREATE", "GROUP_MESSAGE_CREATE":
		m.Addressed, m.Token = f.Type == "GROUP_AT_MESSAGE_CREATE", "msg_id="+e.ID
		e.fill(&m)
	default:
		return nil
	}
	if e.Author.Bot || m.Chat.ID == "" {
		return nil
	}
	return []channel.Message{m}
}

func (e event) fill(m *channel.Message) {
	for _, mention := range e.Mentions {
		if mention.IsYou {
			m.Addressed, e.Content = true, strings.NewReplacer("<@"+mention.ID+">", "", "<@!"+mention.ID+">", "").Replace(e.Content)
		}
	}
	m.Text, m.Media = e.read()
	const quoting = 103
	if e.Kind == quoting {
		m.Quote = &channel.Quote{}
		if len(e.Quoted) > 0 {
			m.Quote.Text, m.Quote.Media = e.Quoted[0].read()
		}
		for _, ext := range e.Scene.Ext {
			if id, found := strings.CutPrefix(ext, "ref_msg_idx="); found {
				m.Quote.ID = id
			}
		}
	} else if e.Kind != 0 && m.Text == "" && m.Media == nil {
		m.Unknown = fmt.Sprint("type-", e.Kind)
	}
}

func (b body) read() (text string, media []channel.Media) {
	for _, a := range b.Attachments {
		address := cmp.Or(a.WAV, a.URL)
		if strings.HasPrefix(address, "//") {
			address = "https:" + address
		}
		media = append(media, channel.Media{Ref: address, Name: a.Name, Voice: a.Type == "voice", Transcript: a.Transcript})
	}
	return strings.TrimSpace(face().ReplaceAllStringFunc(b.Content, nameFace)), media
}

var face = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<faceType=\d+,faceId="[^"]*",ext="([^"]*)">`) })

// nameFace turns the tag of one of QQ's own emoji into its name.
func nameFace(tag string) string {
	var ext struct{ Text string }
	data, _ := base64.StdEncoding.DecodeString(face().FindStringSubmatch(tag)[1])
	_ = json.Unmarshal(data, &ext) // Some have no name.
	return "[" + cmp.Or(ext.Text, "emoji") + "]"
}
