package journal

import (
	"context"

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

// Check reports whether an input is a call of Keel's own, which nobody said.
func (i Input) Check() bool { return i.Call != nil && i.To == nil }

// Members returns a session's lasting children.
func (j *Journal) Members(ctx context.Context, session string) ([]string, error) {
	return store.All(ctx, j.db, store.Column[string], `SELECT id FROM sessions WHERE parent = $1 AND parent <> '' AND last_turn = $2`, session, Endless)
}

// Conversing reports whether the user talks to a session's model: in a conversation, or in a room of which it is a member.
func (c Created) Conversing() bool { return c.Purpose == Conversation || c.Lasting() }
