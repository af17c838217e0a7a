// Package inspect shows every request that was made of a model, byte for byte,
// and where each run's time went. It stores nothing: all is made again from the
// journal, so it is always on.
package inspect

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"keel/internal/blob"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/prompt"
	"keel/internal/store"
)

// An Inspector reads a journal.
type Inspector struct {
	Journal *journal.Journal
	Blobs   *blob.Store
	Sources *prompt.Sources
	// Encoder returns the one that had a recipe.
	Encoder func(recipe []byte) (model.Encoder, error)
}

// A Request is one that was sent to a model, and what came of it.
type Request struct {
	ID      string         `json:"id"`
	RunID   string         `json:"run_id,omitempty"`
	Purpose journal.Errand `json:"purpose" enum:"conversation,summary,title,reflection,digest,vision"`
	At      time.Time      `json:"at"`
	model.Choice
	Tokens journal.Tokens `json:"tokens" doc:"Keel's estimate, by part."`
	// The rest is its outcome.
	Status string      `json:"status" enum:"answered,failed,open" doc:"Open if it is under way, or was cut off."`
	Usage  model.Usage `json:"usage" doc:"As the provider counted, cache hits too."`
	Cost   float64     `json:"cost" doc:"In US dollars; 0 if the model's price is not known."`
	TookMS int64       `json:"took_ms"`
	Error  string      `json:"error,omitempty"`

	seq    int64
	record journal.Request
	// aside is nil for a request of the conversation.
	aside *journal.Aside
}

// requestOf returns the request that an event records, if it is of that sort.
func requestOf(session string, event journal.Event) (r Request, ok bool) {
	switch body := event.Body.(type) {
	case journal.Request:
		r = Request{Purpose: journal.ForConversation, record: body}
	case journal.Aside:
		r = Request{Purpose: body.Purpose, record: body.Request, aside: &body}
	default:
		return r, false
	}
	r.ID, r.seq = session+"-"+strconv.FormatInt(event.Seq, 10), event.Seq
	r.At, r.Choice, r.Tokens, r.Status = event.At, r.record.Choice, r.record.Tokens, "open"
	if event.Run != 0 {
		r.RunID = journal.RunID{Session: session, Number: event.Run}.String()
	}
	return r, true
}

// settle takes in a later event, and reports whether no other can be the request's outcome.
func (r *Request) settle(later journal.Event) bool {
	switch body := later.Body.(type) {
	case journal.AsideDone:
		if r.aside == nil || r.aside.ID != body.ID {
			return false
		}
		r.end(body.Usage, body.Charge, body.Took, body.Error)
		return true
	case journal.Aside: // A session has one of each purpose under way at most, but reads run side by side.
		return body.Purpose == r.Purpose && r.Purpose != journal.ForVision
	}
	if r.aside != nil {
		return false
	}
	switch body := later.Body.(type) {
	case journal.Reply:
		r.end(body.Usage, body.Charge, body.Took, "")
	case journal.Failure:
		if !body.Unsent {
			r.end(model.Usage{}, nil, body.Took, body.Message)
		}
	}
	return true
}

func (r *Request) end(usage model.Usage, charge *journal.Charge, took time.Duration, failure string) {
	r.Status, r.Usage, r.Cost, r.TookMS, r.Error = "answered", usage, charge.Dollars(), took.Milliseconds(), failure
	if failure != "" {
		r.Status = "failed"
	}
}

// Requests lists a session's requests, oldest first.
func (in Inspector) Requests(ctx context.Context, session, cursor string, limit int) (store.Page[Request], error) {
	after, err := journal.SeqOf(cursor)
	if err == nil {
		_, err = in.Journal.Session(ctx, session)
	}
	if err != nil {
		return store.Page[Request]{}, err
	}
	requests, err := in.from(ctx, session, after, limit+1)
	return store.Paged(requests, limit, Request.cursor), err
}

// RequestsOf lists a run's requests, oldest first, with those for a title that were made before the next run's.
func (in Inspector) RequestsOf(ctx context.Context, id journal.RunID, cursor string, limit int) (store.Page[Request], error) {
	after, err := journal.SeqOf(cursor)
	var exists, started bool
	if err == nil {
		err = in.Journal.EachOfRun(ctx, id, math.MaxInt64, func(event journal.Event) {
			exists = true
			if _, ok := event.Body.(journal.Started); ok {
				after, started = max(after, event.Seq), true
			}
		})
	}
	if err == nil && !exists {
		err = journal.NoRun(id.String())
	}
	if err != nil || !started {
		return store.Page[Request]{Items: []Request{}}, err
	}
	requests, err := in.from(ctx, id.Session, after, limit+1)
	if later := slices.IndexFunc(requests, func(r Request) bool { return r.RunID != "" && r.RunID != id.String() }); later >= 0 {
		requests = requests[:later]
	}
	return store.Paged(requests, limit, Request.cursor), err
}

func (r Request) cursor() string { return strconv.FormatInt(r.seq, 10) }

// outcomeWithin is how many exchanges after a request its outcome is looked for.
const outcomeWithin = 500

// from returns up to so many requests after an event, each with its outcome.
func (in Inspector) from(ctx context.Context, session string, after int64, most int) ([]Request, error) {
	requests, open, beyond := []Request{}, map[int]bool{}, 0
	for event, err := range in.Journal.Exchanges(ctx, session, after) {
		if err != nil {
			return nil, err
		}
		for i := range open {
			if requests[i].settle(event) {
				delete(open, i)
			}
		}
		if len(requests) == most {
			if beyond++; len(open) == 0 || beyond > outcomeWithin {
				break
			}
		} else if r, ok := requestOf(session, event); ok {
			open[len(requests)], requests = true, append(requests, r)
		}
	}
	return requests, nil
}

// request returns the one with an id, and its session.
func (in Inspector) request(ctx context.Context, id string) (r Request, session string, err error) {
	session, digits, _ := strings.Cut(id, "-")
	seq, _ := strconv.ParseInt(digits, 10, 64) // No event is the 0th.
	found, err := in.from(ctx, session, seq-1, 1)
	switch {
	case err != nil:
		return r, "", err
	case len(found) == 0 || found[0].ID != id:
		return r, "", fault.NotFound.Mark(lang.Errorf("There is no request %.100q.", id))
	}
	return found[0], session, nil
}
