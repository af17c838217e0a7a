package channel

import (
	"keel/internal/journal"
	"keel/internal/store"
)

// Divert has a run ask its approvals and questions in a chat. It must come before [Hub.Project] of the wait.
func (h *Hub) Divert(tx *store.Tx, run journal.RunID, chat string) {
	h.routing.Store(new(true))
	tx.Exec(`INSERT INTO routes (session_id, run, chat, message, only_waits) VALUES ($1, $2, $3, '', TRUE)
		ON CONFLICT (session_id, run) DO UPDATE SET chat = $3`, run.Session, run.Number, chat)
}

// Ask diverts a run that is waiting already, and owes the chat its card. [Hub.Wake] sends it.
func (h *Hub) Ask(tx *store.Tx, run journal.RunID, chat string, wait journal.Wait) {
	h.Divert(tx, run, chat)
	if r, found := h.routeOf(tx, run); found {
		r.ask(tx, run.Session, wait)
	}
}

// Tell owes a chat a line about a run, if it is still the owner's own. [Hub.Wake] sends it.
func (h *Hub) Tell(tx *store.Tx, run journal.RunID, chat, text string) {
	if h.isOwners(tx, chat) {
		owe(tx, chat, run.Session, letter{Text: text, Plain: true, Run: run.Number})
	}
}
