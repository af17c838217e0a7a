package memory

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/snip"
	"keel/internal/store"
)

const (
	// QuoteKind starts the ref of a memory, which goes on with its id and version.
	QuoteKind = "memory"
	// mostRecalled is how many relevant memories a turn is given.
	mostRecalled = 5
	// askedBytes is how much of a message, from both its ends, they are chosen by.
	askedBytes = 2 << 10
)

func (c *card) quote() model.Quote {
	return model.Quote{Ref: QuoteKind + ":" + c.id + ":" + strconv.Itoa(c.version), Tokens: c.tokens}
}

// Recall returns what a turn is given: the pinned memories of its scopes, and the relevant ones within the budget.
func (s *Shelf) Recall(ctx context.Context, session journal.Created, input journal.Input) (quotes []model.Quote, err error) {
	scopes, now := ScopesOf(session), time.Now()
	r, err := s.rank(ctx, snip.Ends(input.Text, askedBytes, " "))
	for _, c := range r.pinned {
		if c.inUse(scopes, now) {
			quotes = append(quotes, c.quote())
		}
	}
	budget, most := s.Config.Config().Memory.Budget(), len(quotes)+mostRecalled
	relevant := r.relevant(func(c *card) bool { return c.inUse(scopes, now) })
	for _, m := range relevant {
		if len(quotes) == most || m.score() < relevant[0].score()/4 {
			break
		}
		if m.tokens <= budget && !slices.Contains(r.pinned, m.card) {
			quotes, budget = append(quotes, m.quote()), budget-m.tokens
		}
	}
	return quotes, err
}

// Related returns up to so many of a session's memories that share any words with a text, best first.
// With candidates, it has those too.
func (s *Shelf) Related(ctx context.Context, session journal.Created, text string, most int, candidates bool) (quotes []model.Quote, err error) {
	scopes, now := ScopesOf(session), time.Now()
	r, err := s.rank(ctx, text)
	matches := r.best(func(m match) bool {
		return m.inUse(scopes, now) || candidates && m.state == Candidate && slices.Contains(scopes, m.scope)
	})
	for _, m := range matches[:min(len(matches), most)] {
		quotes = append(quotes, m.quote())
	}
	return quotes, err
}

// line is a memory as a model reads it.
func line(id, text string, at time.Time) string {
	return fmt.Sprintf("- %s (memory %s, %s)", text, id, at.UTC().Format(time.DateOnly))
}

// A Given is a memory as a turn had it.
type Given struct {
	ID   string `json:"id"`
	Text string `json:"text" doc:"As it was worded then. Empty if it has since been deleted."`

	at time.Time
}

func (s *Shelf) given(ctx context.Context, ref string) (Given, error) {
	id, digits, _ := strings.Cut(ref, ":")
	version, _ := strconv.Atoi(digits) // No wording is the 0th.
	if c := s.index.cached(id, s.Engine.Sources.Revision()); c != nil && c.version == version && c.state == Kept {
		return Given{id, c.text, time.UnixMicro(c.worded)}, nil
	}
	g, _, err := store.One(ctx, s.DB, func(row store.Row) (g Given, err error) {
		var at int64
		err = row.Scan(&g.Text, &at)
		g.at = time.UnixMicro(at)
		return g, err
	}, `SELECT COALESCE(w.text, m.text), COALESCE(w.at, worded_at) FROM memories AS m LEFT JOIN wordings AS w ON memory = n AND w.version = $2
		WHERE id = $1 AND doubt <> $3`, id, version, string(AskedToForget))
	g.ID = id
	return g, err
}

// Quote looks up the rest of a ref, for a request.
func (s *Shelf) Quote(ctx context.Context, ref string) (string, error) {
	g, err := s.given(ctx, ref)
	if g.Text == "" {
		return "", err
	}
	return line(g.ID, g.Text, g.at), nil
}

// GivenTo returns the memories that a turn was given, and those that it looked up.
func (s *Shelf) GivenTo(ctx context.Context, run journal.RunID) ([]Given, error) {
	_, missing := s.Engine.Journal.Retention(ctx, run)
	quotes, err := s.quotesOf(ctx, run)
	all := make([]Given, len(quotes))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = s.given(ctx, strings.TrimPrefix(quotes[i].Ref, QuoteKind+":"))
	}
	return all, cmp.Or(missing, err)
}

// quotesOf returns those of a turn that are of memories, each once.
func (s *Shelf) quotesOf(ctx context.Context, run journal.RunID) (all []model.Quote, err error) {
	err = s.Engine.Journal.EachOfRun(ctx, run, math.MaxInt64, func(event journal.Event) {
		started, _ := event.Body.(journal.Started)
		receipt, _ := event.Body.(journal.Receipt)
		spoken, _ := event.Body.(journal.Interpreted)
		for _, quote := range slices.Concat(started.Recalled, spoken.Recalled, receipt.Quotes) {
			if strings.HasPrefix(quote.Ref, QuoteKind+":") && !slices.Contains(all, quote) {
				all = append(all, quote)
			}
		}
	})
	return all, err
}
