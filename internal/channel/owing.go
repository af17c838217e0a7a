package channel

import (
	"strings"
	"time"

	"keel/internal/channel/markup"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
	"keel/internal/transcript"
)

// A letter is what a delivery carries. Its JSON is a storage format.
type letter struct {
	Text    string              `json:"text,omitempty"`
	Plain   bool                `json:"plain,omitempty"`
	Buttons []Button            `json:"buttons,omitempty"`
	File    *journal.Attachment `json:"file,omitempty"`
	ReplyTo string              `json:"reply_to,omitempty"`
	// Answers is the run whose draft it takes the place of. Replaces is the id of any other message that it does.
	Answers  string `json:"answers,omitempty"`
	Replaces string `json:"replaces,omitempty"`
	// Interrupts says that the work has paused, so a draft above it is not to be continued.
	Interrupts bool `json:"interrupts,omitempty"`
	// About is the queued run that it offers controls for. Once that has ended, it is not worth sending.
	About string `json:"about,omitempty"`
	// Slight letters are dropped if they are refused.
	Slight bool `json:"slight,omitempty"`
}

// owe adds a delivery to the end of a chat's, and returns its id.
func owe(tx *store.Tx, chat, session string, l letter) string {
	id := store.NewID()
	tx.Exec(`INSERT INTO deliveries (id, chat, session_id, body, at) VALUES ($1, $2, $3, $4, $5)`, id, chat, session, encode(l), time.Now().UnixMicro())
	return id
}

// Project writes what an event makes Keel owe a chat, in the event's own transaction.
func (h *Hub) Project(tx *store.Tx, session string, event journal.Event) {
	if !h.concerned(tx, event) {
		return
	}
	run := journal.RunID{Session: session, Number: event.Run}
	switch body := event.Body.(type) {
	case journal.Input:
		if body.From != nil {
			// A queued message that has become a steer has no answer of its own.
			tx.Exec(`DELETE FROM routes WHERE session_id = $1 AND run > $2 AND chat = $3 AND message = $4`, session, event.Run, body.From.Chat, body.From.Message)
			tx.Exec(`INSERT INTO routes (session_id, run, chat, message) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, session, event.Run, body.From.Chat, body.From.Message)
		}
	case journal.Receipt:
		if body.Presented != nil {
			reply(tx, run, letter{File: body.Presented})
		}
		if body.Unknown || body.Notice != "" {
			steps := transcript.UpdateOf(session, journal.Item{Event: event}).Steps
			reply(tx, run, letter{Text: steps[0].Text, Plain: true})
		}
	case journal.Wait:
		h.ask(tx, run, body)
	case journal.Answer:
		settle(tx, session, transcript.Verdict(body.Decision, body.Text))
	case journal.Halted:
		settle(tx, session, transcript.Verdict(journal.Withdrawn, ""))
	case journal.Ended:
		if reply(tx, run, letter{Text: endingOf(body), Answers: run.String()}) {
			tx.Exec(`DELETE FROM routes WHERE session_id = $1 AND run = $2`, session, event.Run)
		}
	}
}

// concerned reports whether any run can have come from a chat. It asks the store
// once, so that a Keel without channels pays nothing for them.
func (h *Hub) concerned(tx *store.Tx, event journal.Event) bool {
	if input, _ := event.Body.(journal.Input); input.From != nil {
		h.routing.Store(new(true))
	} else if h.routing.Load() == nil {
		routed := true // It stays so if the query fails.
		tx.Get(&routed, `SELECT EXISTS (SELECT 1 FROM routes)`)
		h.routing.Store(&routed)
	}
	return *h.routing.Load()
}

func routeOf(tx *store.Tx, run journal.RunID) (chat, message string) {
	tx.Get(&chat, `SELECT COALESCE(max(chat), '') FROM routes WHERE session_id = $1 AND run = $2`, run.Session, run.Number)
	if chat != "" {
		tx.Get(&message, `SELECT message FROM routes WHERE session_id = $1 AND run = $2`, run.Session, run.Number)
	}
	return chat, message
}

// reply owes a letter to the chat that a run came from, and reports whether there is one.
func reply(tx *store.Tx, run journal.RunID, l letter) bool {
	chat, message := routeOf(tx, run)
	if l.ReplyTo = message; chat != "" {
		owe(tx, chat, run.Session, l)
	}
	return chat != ""
}

// endingOf keeps the answer, whatever else must be said beside it.
func endingOf(ended journal.Ended) string {
	text := strings.TrimSpace(markup.Clean(ended.Answer))
	switch {
	case ended.Error != "":
		text += "\n\n⚠️ " + markup.Escape(ended.Error)
	case ended.Status == journal.Stopped:
		text += "\n\n" + lang.T("Stopped.")
	case text == "":
		text = lang.T("Done.")
	}
	return strings.TrimSpace(text)
}

// ask owes a wait's card to its chat. An approval that a guest alone would see goes to the owner's.
func (h *Hub) ask(tx *store.Tx, run journal.RunID, wait journal.Wait) {
	chat, message := routeOf(tx, run)
	if chat == "" {
		return
	}
	var account, peer string
	tx.Get(&account, `SELECT account FROM chats WHERE key = $1`, chat)
	tx.Get(&peer, `SELECT peer FROM chats WHERE key = $1`, chat)
	card, owner := cardOf(wait), h.Config.Config().Channels[account].Owner
	if card.ReplyTo, card.Interrupts = message, true; wait.Question == nil && peer != "" && peer != owner {
		owe(tx, chat, run.Session, letter{Text: lang.T("This needs the owner's approval, which I have asked for."), Plain: true, Interrupts: true})
		card.Text, card.ReplyTo, card.Interrupts = markup.Escape(lang.T("For the guest %s:", peer))+"\n\n"+card.Text, "", false
		tx.Get(&chat, `SELECT COALESCE(min(key), '') FROM chats WHERE peer = $2 AND peer <> '' AND topic = '' AND bot = (SELECT bot FROM chats WHERE key = $1)`, chat, owner)
	}
	if chat != "" {
		tx.Exec(`UPDATE deliveries SET asks = TRUE WHERE id = $1`, owe(tx, chat, run.Session, card))
	}
}

// settle owes the outcome of a session's wait to the chat that has its card, if any has.
func settle(tx *store.Tx, session, verdict string) {
	tx.Exec(`INSERT INTO deliveries (id, chat, session_id, body, at, settles) SELECT id || 's', chat, session_id, $2, $3, id
		FROM deliveries WHERE session_id = $1 AND asks`, session, encode(letter{Text: verdict, Plain: true, Slight: true}), time.Now().UnixMicro())
	tx.Exec(`UPDATE deliveries SET asks = FALSE WHERE session_id = $1 AND asks`, session)
}
