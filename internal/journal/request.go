package journal

import (
	"context"
	"encoding/json"
	"time"

	"keel/internal/model"
	"keel/internal/store"
)

// Request records a request to a model, before it is sent.
type Request struct {
	model.Choice
	// Brief, Tools and Recipe are the hashes under which those are stored. With
	// the events before this one, they are all that the body was made from.
	Brief  string `json:"brief"`
	Tools  string `json:"tools"`
	Recipe string `json:"recipe"`
	// Body is the hash of the bytes that were sent.
	Body        string `json:"body"`
	NoTools     bool   `json:"no_tools,omitempty"`
	NoReasoning bool   `json:"no_reasoning,omitempty"`
	Tokens      Tokens `json:"tokens"`
	// Room is how many tokens the model was believed to take.
	Room int `json:"room,omitempty"`
	// OwnBrief says that the brief holds the session's own instructions, and must go when that does.
	OwnBrief bool `json:"own_brief,omitempty"`
}

// Tokens estimates the size of a request's parts.
type Tokens struct {
	System  int `json:"system"`
	Tools   int `json:"tools"`
	Primer  int `json:"primer" doc:"Its example exchanges. Its sections are part of the system prompt."`
	History int `json:"history"`
}

// Total returns the size of all the parts.
func (t Tokens) Total() int { return t.System + t.Tools + t.Primer + t.History }

// A Charge says what a reply cost, and whom it is counted against. A fork's copy has none.
type Charge struct {
	Model   string  `json:"model"`
	Agent   string  `json:"agent"`
	Channel string  `json:"channel"`
	Cost    float64 `json:"cost,omitempty"`
}

// Dollars returns the cost. No charge has none.
func (c *Charge) Dollars() float64 {
	if c == nil {
		return 0
	}
	return c.Cost
}

func (c *Charge) count(tx *store.Tx, at time.Time, u model.Usage) {
	if c == nil {
		return
	}
	tx.Exec(`INSERT INTO usage (day, model, agent, channel, requests, input, cache_read, cache_write, output, cost)
		VALUES ($1, $2, $3, $4, 1, $5, $6, $7, $8, $9) ON CONFLICT (day, model, agent, channel) DO UPDATE SET
		requests = usage.requests + 1, input = usage.input + $5, cache_read = usage.cache_read + $6,
		cache_write = usage.cache_write + $7, output = usage.output + $8, cost = usage.cost + $9`,
		at.Local().Format(time.DateOnly), c.Model, c.Agent, c.Channel, u.Input, u.CacheRead, u.CacheWrite, u.Output, c.Cost)
}

// Count charges for a request that belongs to no session.
func (j *Journal) Count(c Charge, u model.Usage) error {
	return j.db.Write(func(tx *store.Tx) error {
		c.count(tx, time.Now(), u)
		return nil
	})
}

// SpentToday returns all that has been charged since midnight.
func (j *Journal) SpentToday(ctx context.Context) (tokens int, dollars float64, err error) {
	_, _, err = store.One(ctx, j.db, func(row store.Row) (struct{}, error) { return struct{}{}, row.Scan(&tokens, &dollars) },
		`SELECT COALESCE(SUM(input + output), 0), COALESCE(SUM(cost), 0) FROM usage WHERE day = $1`, time.Now().Format(time.DateOnly))
	return tokens, dollars, err
}

// An Errand is the purpose of a request.
type Errand string

// The errands. All but the first are asides.
const (
	ForConversation Errand = "conversation"
	ForSummary      Errand = "summary"
	ForTitle        Errand = "title"
	ForReflection   Errand = "reflection"
	ForDigest       Errand = "digest"
	// ForVision asks about images, and is part of a run.
	ForVision Errand = "vision"
	// ForMedia makes a picture, speech or a transcript for a run. That is no prompt, so it has only an [AsideDone].
	ForMedia Errand = "media"
)

// Aside records a request that is no part of the conversation, before it is sent.
type Aside struct {
	ID      string `json:"id"`
	Purpose Errand `json:"purpose"`
	// Input is the hash of its one message, which the Quotes and the Images follow.
	Input   string        `json:"input"`
	Quotes  []model.Quote `json:"quotes,omitempty"`
	Images  []model.Image `json:"images,omitempty"`
	Request Request       `json:"request"`
}

// AsideDone is the outcome of the aside with its id.
type AsideDone struct {
	ID      string        `json:"id"`
	Purpose Errand        `json:"purpose"`
	Error   string        `json:"error,omitempty"`
	Usage   model.Usage   `json:"usage,omitzero"`
	Charge  *Charge       `json:"charge,omitempty"`
	Took    time.Duration `json:"took"`
}

// Compacted changes what later requests hold of the history, and nothing that is
// stored. It counts the history's messages, from the first.
type Compacted struct {
	// Trimmed is how many have their tool results shortened.
	Trimmed int `json:"trimmed,omitempty"`
	// Summarised is how many the Summary stands for.
	Summarised int    `json:"summarised,omitempty"`
	Summary    string `json:"summary,omitempty"`
	// Those from CutFrom on have each of their texts cut to CutTo tokens.
	CutFrom int `json:"cut_from,omitempty"`
	CutTo   int `json:"cut_to,omitempty"`
}

// Snapshot holds what all the events before it come to, when no run is open.
type Snapshot struct {
	History json.RawMessage `json:"history"`
	Facts   json.RawMessage `json:"facts"`
}

func (Request) eventType() string   { return "request" }
func (Aside) eventType() string     { return "aside" }
func (AsideDone) eventType() string { return "aside_done" }
func (Compacted) eventType() string { return "compacted" }
func (Snapshot) eventType() string  { return "snapshot" }
