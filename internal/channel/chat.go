package channel

import (
	"context"
	"time"

	"keel/internal/blob"
	"keel/internal/store"
)

// A chat is all that is kept about one.
type chat struct {
	Chat
	key, account, peer, session string
	// token permits replies since tokenAt, of which so many have been spent.
	token   string
	tokenAt time.Time
	spent   int
	held    bool
	// sentAt keeps the pace across a restart.
	sentAt time.Time
	// draft is the id of the message in which draftRun's answer is arriving.
	draft, draftRun string
}

// keyOf names one of the bot's chats. It is a hash, since ids may hold any character.
func (a *account) keyOf(c Chat) string {
	return blob.Hash([]byte(store.JSON([]string{a.bot, c.ID, c.Topic})))[:24]
}

const selectChats = `SELECT key, account, id, topic, peer, session_id, token, token_at, spent, held, sent_at, draft, draft_run FROM chats `

func scanChat(row store.Row) (c chat, err error) {
	var at, sentAt int64
	err = row.Scan(&c.key, &c.account, &c.ID, &c.Topic, &c.peer, &c.session, &c.token, &at, &c.spent, &c.held, &sentAt, &c.draft, &c.draftRun)
	c.tokenAt, c.sentAt, c.Group = time.UnixMicro(at), time.UnixMicro(sentAt), c.peer == ""
	return c, err
}

func (h *Hub) chat(ctx context.Context, key string) (chat, error) {
	c, _, err := store.One(ctx, h.DB, scanChat, selectChats+`WHERE key = $1`, key)
	return c, err
}

// isOwners reports whether a chat is that of its account's present owner alone.
func (h *Hub) isOwners(tx *store.Tx, key string) bool {
	var account, peer string
	tx.Find([]any{&account, &peer}, `SELECT account, peer FROM chats WHERE key = $1`, key)
	return peer != "" && peer == h.Config.Config().Channels[account].Owner
}

// meet records that somebody has written in a chat, which lets out what was held for it.
func (a *account) meet(tx *store.Tx, key string, m Message) {
	peer := m.Sender
	if m.Chat.Group {
		peer = ""
	}
	tx.Exec(`INSERT INTO chats (key, bot, account, id, topic, peer) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
		key, a.bot, a.name, m.Chat.ID, m.Chat.Topic, peer)
	if m.Token != "" {
		tx.Exec(`UPDATE chats SET token = $2, token_at = $3, spent = 0 WHERE key = $1`, key, m.Token, m.At.UnixMicro())
	}
	tx.Exec(`UPDATE chats SET held = FALSE WHERE key = $1 AND held`, key)
}

// left returns how many more sends the chat's token permits.
func (c chat) left(limits Limits) int {
	if c.token == "" || limits.Window > 0 && time.Since(c.tokenAt) > limits.Window {
		return 0
	}
	return max(0, limits.Allowance-c.spent)
}
