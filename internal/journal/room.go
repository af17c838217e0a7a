package journal

import (
	"context"
	"math"

	"keel/internal/model"
	"keel/internal/store"
)

// ReplyTo names an answer in a room.
type ReplyTo struct {
	Turn  int    `json:"turn" minimum:"1"`
	Agent string `json:"agent,omitempty" maxLength:"64" doc:"It may be left out if only one answered."`
}

// A Passage is a note of Keel's for the model, with the texts that it introduces.
type Passage struct {
	Note   string        `json:"note"`
	Quotes []model.Quote `json:"quotes,omitempty"`
}

// IsCheck reports whether an input is a call of Keel's own, which nobody said.
func (i Input) IsCheck() bool { return i.Call != nil && i.To == nil }

// Members returns a session's lasting children.
func (j *Journal) Members(ctx context.Context, session string) ([]string, error) {
	return store.All(ctx, j.db, store.Column[string], `SELECT id FROM sessions WHERE parent = $1 AND parent <> '' AND last_turn = $2`, session, Endless)
}

// Addressed returns the agents whom a room's turn was for.
func (j *Journal) Addressed(ctx context.Context, id RunID) (agents []string, err error) {
	err = j.EachOfRun(ctx, id, math.MaxInt64, func(event Event) {
		if input, ok := event.Body.(Input); ok {
			agents = input.To
		}
	})
	return agents, err
}

// Conversing reports whether the user talks to a session's model: in a conversation, or in a room of which it is a member.
func (c Created) Conversing() bool { return c.Purpose == Conversation || c.Lasting() }
