package channel

import (
	"context"

	"keel/internal/journal"
	"keel/internal/store"
)

// answerInRoom returns the answer that a message of Keel's carried, if one member of the chat's room gave it.
// Otherwise, and if that cannot be told, the message is only quoted.
func (v *visit) answerInRoom(ctx context.Context, message string) *journal.ReplyTo {
	turn, found, _ := store.One(ctx, v.DB, store.Column[int], `SELECT run FROM inbox JOIN sessions ON sessions.id = session_id
		WHERE chat = $1 AND inbox.id = $2 AND session_id = $3 AND post = 'room' AND run > 0`, v.chat.key, message, v.chat.session)
	if !found {
		return nil
	}
	if _, usersOwn, _ := v.Engine.Journal.FindInput(ctx, v.chat.session, v.chat.key+":"+message); usersOwn {
		return nil
	}
	agents, _ := v.Engine.Journal.Addressed(ctx, journal.RunID{Session: v.chat.session, Number: turn})
	if len(agents) != 1 {
		return nil
	}
	return &journal.ReplyTo{Turn: turn, Agent: agents[0]}
}
