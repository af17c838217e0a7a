package inspect

import (
	"context"
	"math"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
)

// maxSpans bounds a trace. The event stream has the rest.
const maxSpans = 5000

// A Trace says where a run's time and money went.
type Trace struct {
	RunID   string      `json:"run_id"`
	At      time.Time   `json:"at" doc:"When its input came."`
	TookMS  int64       `json:"took_ms" doc:"To its end, or to its latest event."`
	Usage   model.Usage `json:"usage"`
	Cost    float64     `json:"cost" doc:"In US dollars."`
	Spans   []Span      `json:"spans" nullable:"false"`
	Omitted int         `json:"omitted,omitempty" doc:"How many later spans a very long run leaves out."`

	// asked are the requests that are out, by the id of each aside and "" for the conversation's.
	// calls are those of the last reply, and waited is when the open wait began.
	asked  map[string]Request
	calls  []model.Call
	waited time.Time
	ended  bool
}

// A Span is one thing that a run did.
type Span struct {
	Kind      string      `json:"kind" enum:"queue,request,call,wait"`
	Name      string      `json:"name,omitempty" doc:"The model, or the tool."`
	RequestID string      `json:"request_id,omitempty"`
	StartMS   int64       `json:"start_ms" doc:"From the run's input."`
	TookMS    int64       `json:"took_ms"`
	Failed    bool        `json:"failed,omitempty"`
	Usage     model.Usage `json:"usage,omitzero"`
	Cost      float64     `json:"cost,omitempty"`
}

// Trace returns a run's trace.
func (in Inspector) Trace(ctx context.Context, id journal.RunID) (Trace, error) {
	t := Trace{RunID: id.String(), Spans: []Span{}, asked: map[string]Request{}}
	err := in.Journal.EachOfRun(ctx, id, math.MaxInt64, func(event journal.Event) { t.apply(id.Session, event) })
	if err == nil && t.At.IsZero() {
		err = journal.NoRun(id.String())
	}
	return t, err
}

func (t *Trace) apply(session string, event journal.Event) {
	if t.At.IsZero() {
		t.At = event.At
	}
	switch body := event.Body.(type) {
	case journal.Started:
		t.add(Span{Kind: "queue"}, t.At, event.At)
	case journal.Request:
		t.asked[""], _ = requestOf(session, event)
	case journal.Aside:
		t.asked[body.ID], _ = requestOf(session, event)
	case journal.Reply:
		t.calls = body.Message.Calls()
		t.answer("", event)
	case journal.Failure:
		t.answer("", event)
	case journal.AsideDone:
		if t.answer(body.ID, event); body.Purpose == journal.ForMedia {
			t.Usage, t.Cost = t.Usage.Plus(body.Usage), t.Cost+body.Charge.Dollars()
		}
	case journal.Wait:
		t.waited = event.At
	case journal.Answer:
		t.add(Span{Kind: "wait", Name: t.calls[body.Call].Name}, t.waited, event.At)
	case journal.Heard:
		t.Usage, t.Cost = t.Usage.Plus(body.Usage), t.Cost+body.Cost
	case journal.Receipt:
		t.add(Span{Kind: "call", Name: t.calls[body.Call].Name, Failed: body.Failed}, event.At.Add(-body.Took), event.At)
	}
	if !t.ended { // It may be undone or withheld days later.
		t.TookMS = event.At.Sub(t.At).Milliseconds()
		_, t.ended = event.Body.(journal.Ended)
	}
}

func (t *Trace) answer(id string, outcome journal.Event) {
	r := t.asked[id]
	if delete(t.asked, id); r.ID == "" || !r.settle(outcome) {
		return
	}
	t.Usage, t.Cost = t.Usage.Plus(r.Usage), t.Cost+r.Cost
	t.add(Span{Kind: "request", Name: r.Model, RequestID: r.ID, Failed: r.Error != "", Usage: r.Usage, Cost: r.Cost}, r.At, outcome.At)
}

func (t *Trace) add(span Span, start, end time.Time) {
	if len(t.Spans) == maxSpans {
		t.Omitted++
		return
	}
	span.StartMS, span.TookMS = start.Sub(t.At).Milliseconds(), end.Sub(start).Milliseconds()
	t.Spans = append(t.Spans, span)
}
