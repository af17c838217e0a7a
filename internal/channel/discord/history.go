package discord

import (
	"context"
	"slices"

	"keel/internal/channel"
)

// maxBookmarks keeps the cursor small, and catching up below Discord's 50 requests a second.
const maxBookmarks = 20

// A bookmark is the last message that was taken from a chat.
type bookmark struct {
	Chat channel.Chat `json:"chat"`
	Last string       `json:"last"`
}

func (p *position) mark(m channel.Message) {
	i := slices.IndexFunc(p.Chats, func(b bookmark) bool { return b.Chat == m.Chat })
	if i >= 0 {
		p.Chats[i].Last = m.ID
	}
	if m.Chat.Group && !m.Addressed {
		return
	}
	if i >= 0 {
		p.Chats = slices.Delete(p.Chats, i, i+1)
	}
	p.Chats = slices.Insert(p.Chats[:min(len(p.Chats), maxBookmarks-1)], 0, bookmark{m.Chat, m.ID})
}

// catchUp starts a session. Discord replays nothing from before it, so up to 100
// messages are read from each bookmark. The session is stored only with them.
func (c *connection) catchUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, c.silence)
	defer cancel()
	var missed []channel.Message
	for _, b := range slices.Clone(c.at.Chats) {
		var page []message
		err := c.call(ctx, "GET /channels/"+b.Chat.ID+"/messages?limit=100&after="+b.Last, nil, &page)
		if err != nil && channel.CauseOf(err) != channel.Refused { // The bot may have left a chat.
			return err
		}
		for _, m := range slices.Backward(page) {
			missed = append(missed, c.read(m, b.Chat.Group)...)
		}
	}
	return c.store(missed...)
}
