// Package search finds what was said in conversations. A search sees every
// message that was stored before it began and that retention lets it see, and
// no other. It needs no model, and ranks by meaning too if it is given one.
//
// The index costs a turn nothing: it is filled later, from a cursor in each
// session's journal. What may be shown is decided as each search reads it.
package search

import (
	"context"
	"iter"
	"strconv"
	"time"

	"keel/internal/channel/markup"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/store"
)

// pageBytes ends a page early, since every hit has its whole message.
const pageBytes = 8 << 20

// A Request asks for a page of hits. Empty filters match everything.
type Request struct {
	Text      string     `query:"q" required:"true" maxLength:"2000" doc:"Words or a question. What is in double quotes must be there, in that order."`
	SessionID string     `query:"session_id"`
	ProjectID string     `query:"project_id"`
	Agent     string     `query:"agent"`
	Channel   string     `query:"channel" doc:"The account in whose chat the session began."`
	Role      model.Role `query:"role" enum:"user,assistant"`
	After     string     `query:"after" doc:"Said at or after this time, or the start of this day." example:"2027-03-01"`
	Before    string     `query:"before" doc:"Said before this time, or the start of this day."`
	Cursor    string     `query:"cursor" doc:"The \"next\" of the page before."`
	Limit     int        `query:"limit" default:"20" minimum:"1" maximum:"200"`

	// asker is the turn that searches, which must not find itself.
	asker journal.RunID
	// withheld keeps the text from the embeddings endpoint.
	withheld bool
}

// A Hit is a message that was found.
type Hit struct {
	SessionID string     `json:"session_id"`
	Title     string     `json:"title" doc:"The session's."`
	Agent     string     `json:"agent"`
	ProjectID string     `json:"project_id,omitempty"`
	Channel   string     `json:"channel,omitempty"`
	Archived  bool       `json:"archived"`
	RunID     string     `json:"run_id"`
	Turn      int        `json:"turn" doc:"The number of that run in its session."`
	Seq       int64      `json:"seq" doc:"The id of the message's event."`
	Role      model.Role `json:"role" enum:"user,assistant"`
	At        time.Time  `json:"at"`
	Text      string     `json:"text" doc:"The whole message."`
	Snippet   string     `json:"snippet" doc:"One line of plain text from where it matches best."`
	// A hit has none if it was found by its meaning, or as the reply to a match.
	Highlights []Highlight `json:"highlights" nullable:"false" doc:"The matching parts of the snippet, in order. There may be none."`

	// rank is its position among all candidates, and from is where its snippet starts in its text.
	rank, from int
}

// Search returns a page of the messages that best answer a request.
func (x *Index) Search(ctx context.Context, r Request) (page store.Page[Hit], err error) {
	skip, err := journal.SeqOf(r.Cursor)
	if err != nil {
		return page, err
	}
	only, err := r.filter()
	if err != nil {
		return page, err
	}
	q := parse(r.Text, time.Now())
	ranked, err := x.rank(ctx, q, r, only)
	if err != nil {
		return page, err
	}
	page.Items = []Hit{}
	size := 0
	for hit, err := range x.passing(ctx, ranked, only, int(skip), r.Limit+1) {
		if err != nil {
			return page, err
		}
		if len(page.Items) == r.Limit || size > pageBytes {
			page.Next = strconv.Itoa(hit.rank)
			break
		}
		said, found, err := x.message(ctx, hit.SessionID, hit.Seq)
		if err != nil {
			return page, err
		}
		if found {
			hit.show(said, q)
			page.Items, size = append(page.Items, hit), size+len(hit.Text)
		}
	}
	return page, nil
}

func (h *Hit) show(said journal.Said, q query) {
	h.Turn, h.RunID = said.Run, journal.RunID{Session: h.SessionID, Number: said.Run}.String()
	h.Role, h.At, h.Text = said.Role, said.At, said.Text
	h.Snippet, h.Highlights, h.from = snippet(said.Text, q)
	if said.Role == model.RoleAssistant { // An answer is read as it is rendered, and a person's words as they were typed.
		h.Snippet, h.Highlights, _ = snippet(markup.Render(said.Text, markup.Dialect{}), q)
	}
}

// rank yields the places of all candidates, best first.
func (x *Index) rank(ctx context.Context, q query, r Request, only filter) (iter.Seq[place], error) {
	if len(q.words) == 0 {
		return func(func(place) bool) {}, nil
	}
	if err := x.catchUp(ctx); err != nil {
		return nil, err
	}
	found, err := x.gather(ctx, q, r.SessionID)
	if err != nil {
		return nil, err
	}
	if len(q.phrases) > 0 || r.withheld { // Whoever quotes wants those very words.
		return found.ranking(), nil
	}
	similar, err := x.similar(ctx, r.Text, only)
	return fuse(found.ranking(), similar), err
}

// message reads one from the journal, if a search may still find it.
func (x *Index) message(ctx context.Context, session string, seq int64) (_ journal.Said, found bool, err error) {
	said, found, err := x.Journal.Message(ctx, session, seq)
	return said, found && said.Retention.InSearch(), err
}
