// Package card keeps each project's board. A card's number is global, and is never
// given again. An edit names the revision that it was made from, so of two that meet
// one is refused, and none is lost. Who may change a card is for the caller to say.
package card

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/store"
)

// A Status is a column of the board.
type Status string

// The statuses. A card that is not active is closed.
const (
	Active   Status = "active"
	Done     Status = "done"
	Archived Status = "archived"
)

// Words names it for people.
func (s Status) Words() string {
	switch s {
	case Done:
		return lang.T("done")
	case Archived:
		return lang.T("archived")
	}
	return lang.T("active")
}

// A Card is one piece of work.
type Card struct {
	Number    int        `json:"number" doc:"Global, and never given again. A message names it as @#12."`
	ProjectID string     `json:"project_id"`
	Title     string     `json:"title"`
	Spec      string     `json:"spec" doc:"Markdown."`
	Status    Status     `json:"status" enum:"active,done,archived"`
	Pinned    bool       `json:"pinned" doc:"Pinned cards come first in their column."`
	Links     []CardLink `json:"links" nullable:"false"`
	Revision  int        `json:"revision" doc:"Goes up with each change of the title, the spec or the status."`
	CreatedAt time.Time  `json:"created_at"`
	ChangedAt time.Time  `json:"changed_at"`

	position int
	editedBy string
}

// A Board holds the cards of all projects.
type Board struct {
	DB *store.DB
	// Closed is called in the transaction that closes or deletes a card, and Changed after any change.
	Closed  func(tx *store.Tx, number int)
	Changed func()
}

const selectCards = `SELECT number, project_id, title, spec, status, pinned, links, revision, created_at, changed_at, position, edited_by FROM cards `

// A row is a card as it is stored.
type row struct {
	Card
	links            []byte
	created, changed int64
}

func (r *row) columns() []any {
	return []any{&r.Number, &r.ProjectID, &r.Title, &r.Spec, &r.Status, &r.Pinned, &r.links, &r.Revision, &r.created, &r.changed, &r.position, &r.editedBy}
}

func (r *row) card() (Card, error) {
	r.CreatedAt, r.ChangedAt = time.UnixMicro(r.created), time.UnixMicro(r.changed)
	err := json.Unmarshal(r.links, &r.Links)
	return r.Card, err
}

func scan(from store.Row) (Card, error) {
	var r row
	if err := from.Scan(r.columns()...); err != nil {
		return Card{}, err
	}
	return r.card()
}

// In returns a card as a transaction sees it.
func In(tx *store.Tx, number int) (Card, error) {
	var r row
	if !tx.Find(r.columns(), selectCards+`WHERE number = $1`, number) {
		return Card{}, Missing(number)
	}
	return r.card()
}

// Missing returns the error for a card that does not exist, or not for whoever asks.
func Missing(number int) error {
	return fault.NotFound.Mark(lang.Errorf("There is no card #%d.", number))
}

// Get returns one card.
func (b Board) Get(ctx context.Context, number int) (Card, error) {
	c, found, err := store.One(ctx, b.DB, scan, selectCards+`WHERE number = $1`, number)
	if err == nil && !found {
		err = Missing(number)
	}
	return c, err
}

// A Listing says what is wanted of a board.
type Listing struct {
	Status Status `query:"status" enum:"active,done,archived" doc:"Absent is all."`
	Brief  bool   `query:"brief" doc:"Leaves each spec empty."`
}

// List returns a project's cards as the board shows them, column by column.
func (b Board) List(ctx context.Context, project string, wanted Listing, cursor string, limit int) (store.Page[Card], error) {
	skip, err := journal.SeqOf(cursor)
	if err != nil {
		return store.Page[Card]{}, err
	}
	query := selectCards
	if wanted.Brief {
		query = strings.Replace(query, "spec", "''", 1)
	}
	rows, err := store.All(ctx, b.DB, scan, query+`WHERE project_id = $1 AND $2 IN ('', status)
		ORDER BY status = 'archived', status, pinned DESC, position LIMIT $3 OFFSET $4`, project, string(wanted.Status), limit+1, skip)
	return store.Paged(rows, limit, func(Card) string { return fmt.Sprint(skip + int64(limit)) }), err
}

// Heading returns the line by which a model knows the card.
func (c Card) Heading() string {
	return fmt.Sprintf("#%d (%s, revision %d): %s", c.Number, c.Status, c.Revision, c.Title)
}

// Facts returns the card as a model reads it. Its spec is quoted, so that no line of it can pass for Keel's.
func (c Card) Facts() string {
	var b strings.Builder
	b.WriteString("Card " + c.Heading())
	if c.Spec != "" {
		b.WriteString("\n" + snip.Quoted(c.Spec))
	}
	for _, link := range c.Links {
		b.WriteString("\nLink: " + strings.TrimSpace(link.URL+" "+link.Title))
	}
	return b.String()
}
