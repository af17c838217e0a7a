package transcript

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
)

// A page ends early once it holds pageBytes of text, and a turn shows only its
// latest steps once they hold that much.
const pageBytes = 2 << 20

// A Turn is one input and all that came of it.
type Turn struct {
	RunID   string         `json:"run_id"`
	Number  int            `json:"number"`
	At      time.Time      `json:"at"`
	Status  journal.Status `json:"status" enum:"queued,running,waiting,completed,failed,stopped"`
	Input   Message        `json:"input"`
	Steps   []Step         `json:"steps" nullable:"false"`
	Omitted int            `json:"omitted,omitempty" doc:"How many early steps a very long turn leaves out. The event stream has them."`
	Answer  string         `json:"answer"`
	Error   string         `json:"error,omitempty" doc:"A note beside the answer."`
	Changed []string       `json:"changed,omitempty" doc:"The files that its receipts show were written."`
	Undone  []string       `json:"undone,omitempty" doc:"Those of them that have been put back."`
	Wait    *journal.Wait  `json:"wait,omitempty" doc:"What it is waiting for."`
	Model   string         `json:"model,omitempty"`
	Usage   model.Usage    `json:"usage"`
	Cost    float64        `json:"cost" doc:"In US dollars; 0 if the model's price is not known."`
}

// Apply puts one of the turn's updates in its place.
func (t *Turn) Apply(u Update) {
	if u.Input != nil {
		t.RunID, t.At, t.Input = u.RunID, u.At, *u.Input
	}
	if u.Progress != nil {
		if call := t.Call(u.Progress.Index); call != nil {
			call.Progress, call.Verdict = *u.Progress, cmp.Or(u.Verdict, call.Verdict)
			if u.Wait != nil {
				call.Verdict = "" // It is asked again.
			}
		}
		for _, change := range u.Progress.Changes {
			if !slices.Contains(t.Changed, change.Path) {
				t.Changed = append(t.Changed, change.Path)
			}
		}
	}
	if u.Status != "" {
		t.Wait = u.Wait
	}
	if u.Undone != nil {
		t.Undone = append(t.Undone, u.Undone.Restored...)
	}
	t.Steps, t.Usage, t.Cost = append(t.Steps, u.Steps...), t.Usage.Plus(u.Usage), t.Cost+u.Cost
	t.Status, t.Model = cmp.Or(u.Status, t.Status), cmp.Or(u.Model, t.Model)
	t.Answer, t.Error = cmp.Or(u.Answer, t.Answer), cmp.Or(u.Error, t.Error)
}

// Call returns the call at a position in the latest reply, or nil.
func (t *Turn) Call(index int) *Call {
	for _, step := range slices.Backward(t.Steps) {
		if step.Call != nil && step.Call.Index == index {
			return step.Call
		}
	}
	return nil
}

// trim drops the earliest steps of an oversized turn, and returns its size.
func (t *Turn) trim() (size int) {
	const overhead = 100
	for i, step := range slices.Backward(t.Steps) {
		if size > pageBytes {
			t.Steps, t.Omitted = t.Steps[i+1:], i+1
			break
		}
		if size += overhead + len(step.Text); step.Call != nil {
			size += len(step.Call.Arguments) + len(step.Call.Result)
		}
	}
	return size + len(t.Input.Text) + len(t.Answer)
}

// A Transcript is some consecutive turns, oldest first.
type Transcript struct {
	Items []Turn `json:"items" nullable:"false"`
	Next  string `json:"next" doc:"The cursor of the turns before these; empty if there are none."`
	Seq   int64  `json:"seq" doc:"The last event that the page reflects. Follow the events from here."`
}

// A Query chooses the latest turns of a session before a cursor.
type Query struct {
	Session, Cursor string
	Limit           int
	// Unrecorded says how a run that has started stands, where the journal cannot.
	Unrecorded func(journal.RunID) (journal.Ended, bool)
}

// Read returns the turns that a query chooses.
func Read(ctx context.Context, j *journal.Journal, q Query) (Transcript, error) {
	id := q.Session
	session, err := j.Session(ctx, id)
	if err != nil {
		return Transcript{}, err
	}
	runs, err := j.Runs(ctx, id, session.Seq, q.Cursor, q.Limit)
	if err != nil {
		return Transcript{}, err
	}
	page, size := Transcript{Items: []Turn{}, Next: runs.Next, Seq: session.Seq}, 0
	for i, number := range runs.Items {
		if size > pageBytes {
			page.Next = strconv.Itoa(runs.Items[i-1])
			break
		}
		run := journal.RunID{Session: id, Number: number}
		turn, err := readTurn(ctx, j, run, session.Seq)
		if err != nil {
			return Transcript{}, err
		}
		if turn.Status == journal.Running {
			if standing, ok := q.Unrecorded(run); ok {
				turn.Apply(describe(standing))
			}
		}
		size += turn.trim()
		page.Items = append(page.Items, turn)
	}
	slices.Reverse(page.Items)
	return page, nil
}

// readTurn returns a run's turn as it stood at an event.
func readTurn(ctx context.Context, j *journal.Journal, run journal.RunID, through int64) (Turn, error) {
	turn := Turn{Number: run.Number, Steps: []Step{}}
	err := j.EachOfRun(ctx, run, through, func(event journal.Event) {
		turn.Apply(UpdateOf(run.Session, journal.Item{Event: event}))
	})
	return turn, err
}
