package channel

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"time"

	"keel/internal/channel/markup"
	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/store"
)

// margin is the room that each part leaves for what Keel may have to add to it.
const margin = 200

// A delivery is a letter that is owed to a chat.
type delivery struct {
	id, session, settles string
	letter
	progress
}

// progress is how far a delivery has come. Its JSON is a storage format.
type progress struct {
	// Part is the next to be sent, and Last the platform's id of the one before.
	Part int    `json:"part,omitempty"`
	Last string `json:"last,omitempty"`
	// Unconfirmed says that the platform gave no id for some part.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	attempt
}

// An attempt is on disk before its part is sent, so that a crash leaves it in doubt too.
type attempt struct {
	// InDoubt is since when the part may have arrived, and Repeated says that a marked copy may have too.
	InDoubt  time.Time `json:"in_doubt,omitzero"`
	Repeated bool      `json:"repeated,omitempty"`
	Serial   int       `json:"serial,omitempty"`
	Token    string    `json:"token,omitempty"`
}

const selectDeliveries = `SELECT id, session_id, settles, post, run, echoes, body, progress FROM deliveries `

func scanDelivery(row store.Row) (d delivery, err error) {
	var body, progress string
	if err = row.Scan(&d.id, &d.session, &d.settles, &d.Post, &d.Run, &d.Echoes, &body, &progress); err != nil {
		return d, err
	}
	if err = json.Unmarshal([]byte(body), &d.letter); err == nil {
		err = json.Unmarshal([]byte(progress), &d.progress)
	}
	return d, err
}

// deliverAll sends what a chat is owed, in order, until none is left or it is held.
func (a *account) deliverAll(key string) {
	for failures := 0; a.ctx.Err() == nil; {
		d, found, err := store.One(a.ctx, a.DB, scanDelivery, selectDeliveries+
			`WHERE chat = $1 AND state = 'pending' AND NOT (SELECT held FROM chats WHERE key = $1) ORDER BY seq LIMIT 1`, key)
		if err == nil && !found {
			return
		}
		if err == nil {
			if err = a.deliver(key, d); d.Post != "" {
				a.Posted()
			}
		}
		if err == nil {
			failures = 0
		} else if a.ctx.Err() == nil {
			slog.Warn("a delivery will be tried again", "account", a.name, "error", err)
			lanes.Sleep(a.ctx, lanes.Backoff(failures, explain(err).After))
			failures++
		}
	}
}

// deliver takes a delivery as far as it can go. With an error, it is still first.
func (a *account) deliver(key string, d delivery) (err error) {
	defer survive(&err)
	line := a.line(key)
	line.Lock()
	defer line.Unlock()
	c, err := a.chat(a.ctx, key)
	if err != nil {
		return err
	}
	s := &sending{account: a, line: line, chat: c, limits: a.adapter.Limits(c.Chat), delivery: d}
	if s.isStale() {
		return s.close("")
	}
	// A card's words are for this attempt alone. The account may have got another owner while it waited.
	if d.Review != nil && c.peer == a.settings().Owner {
		if d.letter, err = s.word(*d.Review, d.Replaces != ""); err != nil {
			return err
		}
	}
	parts, err := s.partsOf(d.letter)
	if err != nil {
		return s.giveUp(err)
	}
	if err := s.replace(parts); err != nil {
		return err
	}
	for s.Part < len(parts) {
		if goOn, err := s.send(parts); !goOn {
			return err
		}
	}
	return s.finish()
}

// sending is a delivery on its way.
type sending struct {
	*account
	line   *line
	chat   chat
	limits Limits
	delivery
}

func (s *sending) isStale() bool {
	run, err := journal.ParseRunID(s.About)
	if err != nil || !s.InDoubt.IsZero() {
		return false
	}
	_, ended, _ := s.Engine.Journal.Ending(s.ctx, run) // Then it is sent.
	return ended
}

// split cuts a text into parts, in the same way each time.
func split(text string, plain bool, limits Limits) []string {
	return markup.Split(text, plain, func(part string) bool {
		if limits.Measure != nil && !plain {
			return limits.Measure(part)+margin <= limits.Text
		} else if limits.Measure != nil {
			return limits.Measure(markup.Escape(part))+margin <= limits.Text
		}
		return markup.Units(part)+margin <= limits.Text
	})
}

// partsOf returns the messages that a letter takes.
func (s *sending) partsOf(l letter) (parts []Outgoing, err error) {
	if l.File != nil {
		if l.File.Size > s.limits.File {
			return nil, lang.Errorf("%s is over this chat's limit of %d MB.", l.File.Name(), s.limits.File>>20)
		}
		data, err := s.Engine.Blobs.Get(l.File.Hash)
		return []Outgoing{{Chat: s.chat.Chat, File: &File{l.File.Name(), http.DetectContentType(data), data}}}, err
	}
	for _, text := range split(s.Engine.Vault.Redact(l.Text), l.Plain, s.limits) {
		parts = append(parts, Outgoing{Chat: s.chat.Chat, Text: text, Plain: l.Plain})
	}
	if len(parts) > 0 && s.chat.Group { // Elsewhere it is plain what is being answered.
		parts[0].ReplyTo = l.ReplyTo
	}
	if len(parts) > 0 && len(l.Buttons) <= s.limits.Buttons {
		parts[len(parts)-1].Buttons = l.Buttons
	}
	return parts, nil
}

// save stores the progress, together with any other change.
func (s *sending) save(also func(*store.Tx)) error {
	return s.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`UPDATE deliveries SET progress = $2 WHERE id = $1`, s.id, store.JSON(s.progress))
		also(tx)
		return nil
	})
}

func (s *sending) finish() error {
	if s.Unconfirmed && !s.Slight {
		return s.close(lang.T("The platform took it without confirming it, so it may not have arrived."))
	}
	return s.close("")
}

// close ends a delivery. A card is kept until it is settled, and one with a doubt for the owner to see.
func (s *sending) close(doubt string) error {
	return s.DB.Write(func(tx *store.Tx) error {
		state := "sent"
		if doubt != "" {
			state = "unconfirmed"
		}
		tx.Exec(`UPDATE deliveries SET state = $2, error = $3 WHERE id = $1`, s.id, state, doubt)
		s.letGo(tx)
		return nil
	})
}

func (s *sending) letGo(tx *store.Tx) {
	tx.Exec(`DELETE FROM deliveries WHERE id IN ($1, $2) AND state = 'sent' AND NOT asks
		AND id NOT IN (SELECT settles FROM deliveries WHERE chat = $3 AND state = 'pending')`, s.id, s.settles, s.chat.key)
	if s.Interrupts || s.Answers != "" && s.Answers == s.chat.draftRun {
		tx.Exec(`UPDATE chats SET draft = '', draft_run = '' WHERE key = $1`, s.chat.key)
	}
}

// giveUp shows a delivery as undelivered, and tells its chat if that can be told anything.
func (s *sending) giveUp(cause error) error {
	reason := s.Engine.Vault.Redact(cause.Error())
	slog.Warn("a message was not delivered", "account", s.name, "session", s.session, "error", reason)
	if s.Slight {
		return s.close("")
	}
	s.attempt = attempt{}
	return s.save(func(tx *store.Tx) {
		s.fail(tx, s.id, reason)
		s.letGo(tx)
	})
}

func (s *sending) fail(tx *store.Tx, id, reason string) {
	tx.Exec(`UPDATE deliveries SET state = 'failed', error = $2 WHERE id = $1`, id, reason)
	owe(tx, s.chat.key, s.session, letter{Plain: true, Slight: true, Text: lang.T("A message could not be delivered here, and is in the web app. %s", reason)})
}

// callContext outlasts the account a little, so that stopping seldom leaves a send in doubt.
func (a *account) callContext(timeout time.Duration) (context.Context, func()) {
	const grace = 3 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.ctx), timeout)
	stop := context.AfterFunc(a.ctx, func() { time.AfterFunc(grace, cancel) })
	return ctx, func() { stop(); cancel() }
}
