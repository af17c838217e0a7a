package channel

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"keel/internal/channel/markup"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
)

// overdue is how long a post may be on its way before it counts as undelivered.
const overdue = 30 * time.Second

// A Post is something that Keel says in a chat unasked. Its JSON is a storage format.
type Post struct {
	ID string `json:"id"`
	// Speaker names the work that it comes from.
	Speaker string `json:"speaker"`
	journal.Relayed
}

// Post stores a post for the chat at an address, once for its id. It goes through
// the inbox, so that it takes its turn with the messages that may change the chat's session.
func (h *Hub) Post(ctx context.Context, address string, post Post) error {
	c, err := h.reach(ctx, address)
	if err != nil {
		return err
	}
	post.Text = h.Engine.Vault.Redact(post.Text)
	m := arrival{Message: Message{ID: "post:" + post.ID, Chat: c.Chat, Sender: c.peer}, Post: &post}
	err = h.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`INSERT INTO inbox (bot, chat, id, body, at, state) SELECT bot, key, $2, $3, $4, 'new' FROM chats WHERE key = $1 ON CONFLICT DO NOTHING`,
			c.key, m.ID, store.JSON(m), time.Now().UnixMicro())
		h.Duty.KickWith(tx, "")
		return nil
	})
	h.Wake()
	return err
}

// Origin returns what sends a run's approvals and questions to the chat at an address.
func (h *Hub) Origin(ctx context.Context, address string) (*journal.Origin, error) {
	c, err := h.reach(ctx, address)
	if err != nil {
		return nil, err
	}
	return &journal.Origin{Chat: c.key, OnlyWaits: true}, nil
}

// reach returns the stored chat at an address.
func (h *Hub) reach(ctx context.Context, address string) (chat, error) {
	d, err := h.Find(ctx, address)
	switch {
	case err != nil || d.chat.key != "":
	case d.bot == "": // A chat's key depends on the bot.
		err = fault.Unavailable.Mark(lang.Errorf("The account %s is not connected.", d.Account))
	default:
		a := &account{name: d.Account, bot: d.bot}
		d.chat.key = a.keyOf(d.chat.Chat)
		err = h.DB.Write(func(tx *store.Tx) error {
			a.meet(tx, d.chat.key, Message{Chat: d.chat.Chat, Sender: d.chat.peer})
			return nil
		})
	}
	return d.chat, err
}

// relay puts a post in the chat's session, for a reply to have as context, and owes it to the chat.
func (v *visit) relay() error {
	post := v.Post
	err := v.enter()
	if err == nil {
		err = v.Engine.Relay(v.ctx, v.chat.session, v.ID, post.Speaker, post.Relayed)
	}
	if kind := fault.KindOf(err); kind == fault.Unavailable || kind == fault.Full || v.ctx.Err() != nil {
		return err
	} else if err != nil {
		slog.Warn("a post is sent, but the chat's session lacks it", "account", v.name, "error", err)
	}
	turn, _, _ := v.Engine.Journal.FindInput(v.ctx, v.chat.session, v.ID) // Without it, the post is erased with any turn.
	if !post.Plain {
		post.Text = strings.TrimSpace(markup.Clean(post.Text))
	}
	if post.Text != "" {
		v.replies = append(v.replies, letter{Text: post.Text, Plain: post.Plain, Post: post.ID, Run: turn.Run})
	}
	for _, file := range post.Files {
		v.replies = append(v.replies, letter{File: &file, Post: post.ID, Run: turn.Run})
	}
	return nil
}

// dropPosts gives up deliveries, and keeps just enough of them to say that their post never arrived.
const dropPosts = `UPDATE deliveries SET state = 'dropped', body = '{}' WHERE post <> '' AND `

// Fate says how a post stands: arrived, or on its way, or else why it is neither.
func (h *Hub) Fate(ctx context.Context, post string) (arrived bool, trouble string, err error) {
	var state string
	var at int64
	_, open, err := store.One(ctx, h.DB, func(row store.Row) (bool, error) { return true, row.Scan(&state, &trouble, &at) },
		`SELECT CASE WHEN state = 'pending' AND held THEN 'held' ELSE state END AS state, error, at FROM deliveries JOIN chats ON key = chat
		WHERE post = $1 AND post <> '' AND state <> 'sent'
		UNION ALL SELECT 'pending', '', at FROM inbox WHERE id = 'post:' || $1 AND state <> 'handled' ORDER BY state LIMIT 1`, post)
	switch {
	case !open || trouble != "":
	case state == "dropped":
		trouble = lang.T("Its delivery was given up.")
	case state == "held":
		trouble = lang.T("The platform lets it out only once somebody writes in the chat.")
	case time.Since(time.UnixMicro(at)) > overdue:
		trouble = lang.T("It has not reached the chat yet, and Keel is still trying.")
	}
	return !open && err == nil, trouble, err
}
