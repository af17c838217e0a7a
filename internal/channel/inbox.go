package channel

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"keel/internal/fault"
	"keel/internal/lanes"
	"keel/internal/store"
)

const (
	// albumQuiet is how long an album must have had no more items to be whole.
	albumQuiet = 700 * time.Millisecond
	// patience is how often Keel's own failure may keep a message, and so its chat, waiting.
	patience     = 5
	longestQuote = 2000
)

// take stores what the bot is meant to hear, together with the cursor.
func (a *account) take(messages []Message, cursor string) error {
	messages = slices.DeleteFunc(slices.Clone(messages), func(m Message) bool {
		return m.Sender == "" || m.Chat.Group && !m.Addressed && m.Press == nil && m.Album == "" && !startsWithCode(m.Text)
	})
	if len(messages) == 0 && cursor == "" {
		return nil
	}
	now := time.Now()
	err := a.DB.Write(func(tx *store.Tx) error {
		for _, m := range messages {
			m = m.redacted(a.Engine.Vault.Redact)
			m.At = cmp.Or(m.At, now)
			key := a.keyOf(m.Chat)
			fresh := tx.Count(`INSERT INTO inbox (bot, chat, id, body, at, state) VALUES ($1, $2, $3, $4, $5, 'new') ON CONFLICT DO NOTHING`,
				a.bot, key, m.ID, store.JSON(m), now.UnixMicro())
			if fresh == 1 {
				a.meet(tx, key, m)
			}
		}
		if cursor != "" {
			tx.Exec(`UPDATE bots SET cursor = $2 WHERE id = $1`, a.bot, cursor)
		}
		return nil
	})
	for _, m := range messages {
		a.handling.Kick(a.keyOf(m.Chat))
		a.delivering.Kick(a.keyOf(m.Chat))
	}
	return err
}

// An arrival is a stored message that has yet to be handled. An album is one.
type arrival struct {
	Message
	// Post is set if it is no message, but something that Keel itself has to say there.
	Post *Post `json:"post"`
	rows []int64
	at   time.Time
	// begun says that a crash cut it off while it was a command at work.
	begun bool
}

func scanArrival(row store.Row) (m arrival, err error) {
	var seq, at int64
	var body string
	if err = row.Scan(&seq, &body, &at, &m.begun); err == nil {
		err = json.Unmarshal([]byte(body), &m)
	}
	m.rows, m.at = []int64{seq}, time.UnixMicro(at)
	return m, err
}

// nextArrival returns a chat's oldest, with the rest of its album.
func (a *account) nextArrival(key string) (first arrival, found bool, err error) {
	waiting, err := store.All(a.ctx, a.DB, scanArrival,
		`SELECT seq, body, at, state = 'begun' FROM inbox WHERE bot = $1 AND chat = $2 AND state <> 'handled' ORDER BY seq LIMIT 30`, a.bot, key)
	if len(waiting) == 0 {
		return first, false, err
	}
	first = waiting[0]
	for _, m := range waiting[1:] {
		if first.Album != "" && m.Album == first.Album && m.Sender == first.Sender {
			first.Text, first.Media = strings.TrimSpace(first.Text+"\n"+m.Text), append(first.Media, m.Media...)
			first.rows, first.at, first.Addressed = append(first.rows, m.rows...), m.at, first.Addressed || m.Addressed
		}
	}
	return first, true, nil
}

// handleAll handles what has come from a chat. That takes no time, but for
// downloads: a run goes on by itself, so a stop or an answer never waits for one.
func (a *account) handleAll(key string) {
	for failures := 0; a.ctx.Err() == nil; {
		m, found, err := a.nextArrival(key)
		if quiet := albumQuiet - time.Since(m.at); err == nil && m.Album != "" && quiet > 0 {
			lanes.Sleep(a.ctx, quiet)
			continue
		}
		if err == nil && !found {
			return
		}
		if err == nil {
			err = a.handleOne(key, m, failures >= patience)
		}
		if err == nil {
			failures = 0
		} else if a.ctx.Err() == nil {
			slog.Error("cannot handle a chat's message yet", "account", a.name, "error", err)
			lanes.Sleep(a.ctx, lanes.Backoff(failures, 0))
			failures++
		}
	}
}

// handleOne marks a message as handled in the commit that owes the chat its replies.
func (a *account) handleOne(key string, m arrival, lastTry bool) error {
	c, err := a.chat(a.ctx, key)
	if err != nil {
		return err
	}
	v := &visit{account: a, chat: c, arrival: m}
	if err := v.handle(); err != nil {
		kind := fault.KindOf(err)
		if a.ctx.Err() != nil || kind == fault.Unavailable || kind == fault.Full || kind == fault.Internal && !lastTry {
			return err
		}
		v.excuse(err)
	}
	err = a.DB.Write(func(tx *store.Tx) error {
		for _, row := range m.rows {
			tx.Exec(`UPDATE inbox SET state = 'handled', body = '{}' WHERE seq = $1`, row)
			if v.quotable.Text != "" || len(v.quotable.Media) > 0 {
				keepForQuotes(tx, row, v.chat.session, v.run, v.quotable)
			}
		}
		for _, reply := range v.replies {
			owe(tx, key, v.chat.session, reply)
		}
		tx.Exec(`UPDATE chats SET session_id = $2 WHERE key = $1`, key, v.chat.session)
		return nil
	})
	a.delivering.Kick(key)
	return err
}

// quotable returns as much of a text as is kept for quoting it.
func quotable(text string, media []Media) Quote {
	return Quote{Text: fmt.Sprintf("%.*s", longestQuote, text), Media: media}
}

// lookUp completes a quote that has only an id.
func (a *account) lookUp(ctx context.Context, c chat, quote Quote) Quote {
	if quote.Text != "" || len(quote.Media) > 0 {
		return quote
	}
	body, _, _ := store.One(ctx, a.DB, store.Column[string], `SELECT body FROM inbox WHERE chat = $1 AND id = $2`, c.key, quote.ID)
	_ = json.Unmarshal([]byte(body), &quote) // One that is not found stays empty, and the model is told so.
	if quoter, can := a.adapter.(Quoter); can && quote.Text == "" && len(quote.Media) == 0 {
		quote, _ = quoter.Quoted(ctx, c.Chat, quote.ID)
	}
	return quote
}
