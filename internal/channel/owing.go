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
	// Post is the id of the one that it is part of.
	Post string `json:"-"`
	// Run is the turn that it is a copy of, if that is known. Echoes says that it may repeat a memory, or another session.
	Run    int  `json:"-"`
	Echoes bool `json:"-"`
	// Review stands in for its text and buttons.
	Review *review `json:"review,omitempty"`
	// Slight letters are dropped if they are refused.
	Slight bool `json:"slight,omitempty"`
}

// owe adds a delivery to the end of a chat's, and returns its id.
func owe(tx *store.Tx, chat, session string, l letter) string {
	id := store.NewID()
	tx.Exec(`INSERT INTO deliveries (id, chat, session_id, body, at, post, run, echoes) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		id, chat, session, store.JSON(l), time.Now().UnixMicro(), l.Post, l.Run, l.Echoes)
	return id
}

// Project writes what an event makes Keel owe a chat, in the event's own transaction.
func (h *Hub) Project(tx *store.Tx, session string, event journal.Event) {
	if _, erased := event.Body.(journal.Erased); erased {
		erase(tx, session, event.Run)
	}
	if !h.concerned(tx, event) {
		return
	}
	run := journal.RunID{Session: session, Number: event.Run}
	switch body := event.Body.(type) {
	case journal.Input:
		if body.From != nil {
			h.Duty.KickWith(tx, "")
			// A queued message that has become a steer has no answer of its own.
			tx.Exec(`DELETE FROM routes WHERE session_id = $1 AND run > $2 AND chat = $3 AND message = $4`, session, event.Run, body.From.Chat, body.From.Message)
			tx.Exec(`INSERT INTO routes (session_id, run, chat, message, only_waits) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
				session, event.Run, body.From.Chat, body.From.Message, body.From.OnlyWaits)
		}
		if body.From != nil && body.Notice != "" && !body.From.OnlyWaits { // Only the owner's references are looked up.
			owe(tx, body.From.Chat, session, letter{Text: body.Notice, Plain: true, ReplyTo: body.From.Message, Run: event.Run})
		}
	case journal.Receipt, journal.Inner:
		if r, found := h.routeOf(tx, run); found {
			r.receive(tx, session, event)
		}
	case journal.Heard:
		if r, found := h.routeOf(tx, run); found {
			for _, file := range body.Presented {
				r.owe(tx, session, letter{File: &file})
			}
		}
	case journal.Wait:
		if r, found := h.routeOf(tx, run); found {
			r.ask(tx, session, body)
		}
	case journal.Answer:
		h.settle(tx, session, transcript.Verdict(body.Decision, "")) // The words may be for the owner alone.
	case journal.Halted:
		h.settle(tx, session, transcript.Verdict(journal.Withdrawn, ""))
	case journal.Ended:
		r, found := h.routeOf(tx, run)
		if found {
			r.owe(tx, session, letter{Text: r.ending(body), Answers: run.String()})
		}
		if found && !r.guest && !r.onlyWaits {
			h.Offer(tx, session, r.chat, h.Candidates.From(tx, run))
		}
		if r.chat != "" {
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

// A route is where a run is answered.
type route struct {
	chat, message string
	run           int
	// owner is that of the chat's account, and guest says that anybody else can read the chat.
	owner, peer string
	guest       bool
	onlyWaits   bool
	// worker is the name of the one whose run it is, if the chat talks to its leader instead.
	worker string
}

// routeOf finds none for an owner's session in the chat of somebody who no longer is that.
func (h *Hub) routeOf(tx *store.Tx, run journal.RunID) (r route, found bool) {
	const its = `FROM routes JOIN chats ON chats.key = chat JOIN sessions ON sessions.id = routes.session_id WHERE routes.session_id = $1 AND run = $2`
	var name string
	if !tx.Find([]any{&r.chat, &r.message, &r.peer, &r.guest, &r.onlyWaits, &name, &r.worker},
		`SELECT chat, message, peer, guest, only_waits, account, CASE WHEN only_waits AND post = 'worker' THEN title ELSE '' END `+its, run.Session, run.Number) {
		return r, false
	}
	h.Duty.KickWith(tx, "") // Whoever asks is about to owe the chat something.
	account, exists := h.Config.Config().Channels[name]
	r.owner, r.run = account.Owner, run.Number
	return r, r.guest || !exists || r.peer == r.owner
}

func (r route) owe(tx *store.Tx, session string, l letter) {
	if l.ReplyTo, l.Run = r.message, r.run; !r.onlyWaits {
		owe(tx, r.chat, session, l)
	}
}

// receive owes a chat the file that a call presented, and what the user must be told of it.
func (r route) receive(tx *store.Tx, session string, event journal.Event) {
	update := transcript.UpdateOf(session, journal.Item{Event: event})
	if update.Presented != nil {
		r.owe(tx, session, letter{File: update.Presented})
	}
	if len(update.Steps) > 0 && !r.guest {
		r.owe(tx, session, letter{Text: update.Steps[0].Text, Plain: true})
	}
}

// ending keeps the answer, whatever else must be said beside it. An error may tell of the owner's settings.
func (r route) ending(ended journal.Ended) string {
	text := strings.TrimSpace(markup.Clean(ended.Answer))
	switch {
	case ended.Error != "" && r.guest:
		text += "\n\n⚠️ " + unexplained()
	case ended.Error != "":
		text += "\n\n⚠️ " + markup.Escape(ended.Error)
	case ended.Status == journal.Stopped:
		text += "\n\n" + lang.T("Stopped.")
	case text == "":
		text = lang.T("Done.")
	}
	return strings.TrimSpace(text)
}

// ask owes a wait's card to its chat. An approval may show the owner's files, so a guest's goes to the owner's chat.
func (r route) ask(tx *store.Tx, session string, wait journal.Wait) {
	card, chat := cardOf(wait, r.onlyWaits), r.chat
	if r.worker != "" {
		card.Text = markup.Escape(lang.T("From the worker %s:", r.worker)) + "\n\n" + card.Text
	}
	if card.ReplyTo, card.Interrupts, card.Run = r.message, true, r.run; wait.Question == nil && r.guest {
		r.owe(tx, session, letter{Text: lang.T("This needs the owner's approval, and waits for it."), Plain: true, Interrupts: true})
		heading := lang.T("For the guest %s:", r.peer)
		if r.peer == "" {
			heading = lang.T("For a group:")
		}
		card.Text, card.ReplyTo, card.Interrupts = markup.Escape(heading)+"\n\n"+card.Text, "", false
		tx.Get(&chat, `SELECT COALESCE(min(key), '') FROM chats WHERE peer = $2 AND peer <> '' AND topic = '' AND bot = (SELECT bot FROM chats WHERE key = $1)`, r.chat, r.owner)
	}
	if chat != "" {
		tx.Exec(`UPDATE deliveries SET asks = TRUE WHERE id = $1`, owe(tx, chat, session, card))
	}
}

// Farewell tells the chats that wait on a session which is being deleted, and erases its copies.
func (h *Hub) Farewell(tx *store.Tx, session string) {
	h.settle(tx, session, transcript.Verdict(journal.Withdrawn, ""))
	erase(tx, session, everyRun)
	tx.Exec(`INSERT INTO deliveries (id, chat, session_id, body, at) SELECT substr(session_id, 1, 12) || min(run), chat, '', $2, $3
		FROM routes WHERE session_id = $1 AND NOT only_waits GROUP BY session_id, chat`,
		session, store.JSON(letter{Text: lang.T("This chat's session was deleted, so its work has stopped."), Plain: true}), time.Now().UnixMicro())
}

// settle owes the outcome of a session's wait to the chat that has its card, if any has.
func (h *Hub) settle(tx *store.Tx, session, verdict string) {
	tx.Exec(`INSERT INTO deliveries (id, chat, session_id, body, at, settles) SELECT id || 's', chat, session_id, $2, $3, id
		FROM deliveries WHERE session_id = $1 AND asks`, session, store.JSON(letter{Text: verdict, Plain: true, Slight: true}), time.Now().UnixMicro())
	if tx.Count(`UPDATE deliveries SET asks = FALSE WHERE session_id = $1 AND asks`, session) > 0 {
		h.Duty.KickWith(tx, "")
	}
}
