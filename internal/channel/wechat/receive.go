package wechat

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"keel/internal/channel"
	"keel/internal/lang"
)

const (
	usualHold = 35 * time.Second
	// grace is how much longer than the server means to hold a poll it may take.
	grace = 15 * time.Second

	fromPerson, fromBot = 1, 2
	stateFinished       = 2
)

// The types of item.
const (
	textItem = iota + 1
	imageItem
	voiceItem
	fileItem
	videoItem
)

type update struct {
	ID      id     `json:"message_id"`
	Seq     id     `json:"seq"`
	From    string `json:"from_user_id"`
	Group   string `json:"group_id"`
	Created int64  `json:"create_time_ms"`
	Type    int    `json:"message_type"`
	Token   string `json:"context_token"`
	Items   []item `json:"item_list"`
}

type item struct {
	Type  int     `json:"type"`
	ID    id      `json:"msg_id"`
	Text  content `json:"text_item"`
	Image content `json:"image_item"`
	Voice content `json:"voice_item"`
	File  content `json:"file_item"`
	Video content `json:"video_item"`
	Quote *struct {
		ID    id     `json:"svr_id"`
		Title string `json:"title"`
		Item  item   `json:"message_item"`
	} `json:"ref_msg"`
}

// Receive polls. Asking with a cursor is what confirms all before it.
func (a *adapter) Receive(ctx context.Context, cursor string, take channel.Take) error {
	announcing, cancel := context.WithTimeout(ctx, a.settings.Silence(usualHold+grace))
	defer cancel()
	if _, err := a.Connect(announcing); err != nil {
		return err
	}
	// A cursor does not outlive the login under which it was given.
	sum := sha256.Sum256([]byte(a.settings.Token))
	login := fmt.Sprintf("%x ", sum[:4])
	position, ours := strings.CutPrefix(cursor, login)
	if !ours {
		position = ""
	}
	var messages []channel.Message
	for hold := usualHold; ; {
		if err := take(messages, login+position); err != nil {
			return err
		}
		batch, err := a.poll(ctx, position, a.settings.Silence(hold+grace))
		if err != nil {
			return err
		}
		hold, position, messages = cmp.Or(time.Duration(batch.Hold)*time.Millisecond, hold), cmp.Or(batch.Position, position), nil
		for _, u := range batch.Updates {
			if u.Type == fromPerson && u.Group == "" { // A bot has no way to answer in a group.
				messages = append(messages, u.message())
			}
		}
	}
}

type batch struct {
	Updates  []update `json:"msgs"`
	Position string   `json:"get_updates_buf"`
	Hold     int      `json:"longpolling_timeout_ms"`
}

func (a *adapter) poll(ctx context.Context, position string, silence time.Duration) (b batch, err error) {
	limited, cancel := context.WithTimeout(ctx, silence)
	defer cancel()
	if err = a.call(limited, "getupdates", object{"get_updates_buf": position}, &b); err != nil && ctx.Err() == nil && limited.Err() != nil {
		err = lang.Errorf("The connection has been silent for %s.", silence)
	}
	return b, err
}

func (u update) message() channel.Message {
	m := channel.Message{
		ID:   cmp.Or(string(u.ID), fmt.Sprint(u.Seq, "@", u.Created)),
		Chat: channel.Chat{ID: u.From}, Sender: u.From, Token: u.Token,
	}
	if u.Created > 0 {
		m.At = time.UnixMilli(u.Created)
	}
	for _, it := range u.Items {
		text, media, known := it.read()
		m.Text, m.Media = strings.TrimSpace(m.Text+"\n"+text), append(m.Media, media...)
		if !known {
			m.Unknown = fmt.Sprint("item-", it.Type)
		}
		if quoted := it.Quote; quoted != nil {
			m.Quote = &channel.Quote{ID: string(cmp.Or(quoted.ID, quoted.Item.ID))}
			m.Quote.Text, m.Quote.Media, _ = quoted.Item.read()
			if m.Quote.ID == "" { // With an id, the whole message can be looked up.
				m.Quote.Text = cmp.Or(m.Quote.Text, quoted.Title)
			}
		}
	}
	return m
}

func (it item) read() (text string, media []channel.Media, known bool) {
	if it.Type == textItem {
		return it.Text.Text, nil, true
	}
	c, known := map[int]content{imageItem: it.Image, voiceItem: it.Voice, fileItem: it.File, videoItem: it.Video}[it.Type]
	if known {
		media = []channel.Media{{Ref: c.ref(), Name: c.Name, Voice: it.Type == voiceItem, Transcript: c.Text}}
	}
	return "", media, known
}
