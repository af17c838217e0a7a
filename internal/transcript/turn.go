package transcript

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
)

// A page ends early once it holds pageBytes of text, and a turn shows only its
// latest steps once they hold that much.
const pageBytes = 2 << 20

// A Turn is one input and all that came of it.
type Turn struct {
	RunID       string               `json:"run_id"`
	Number      int                  `json:"number"`
	At          time.Time            `json:"at"`
	EndedAt     time.Time            `json:"ended_at,omitzero"`
	Status      journal.Status       `json:"status" enum:"queued,running,waiting,completed,failed,stopped"`
	Input       Message              `json:"input"`
	Steps       []Step               `json:"steps" nullable:"false"`
	Omitted     int                  `json:"omitted,omitempty" doc:"How many early steps a very long turn leaves out. The event stream has them."`
	Checklist   Checklist            `json:"checklist,omitempty" nullable:"false" doc:"The latest that the model gave."`
	Answer      string               `json:"answer" doc:"Until it ends, its final texts so far."`
	Error       string               `json:"error,omitempty" doc:"A note beside the answer."`
	Changes     []journal.Change     `json:"changes,omitempty" nullable:"false" doc:"The files that its receipts show were written, each from its first version to its last."`
	MoreChanges int                  `json:"more_changes,omitempty" doc:"How many changes its commands made besides. GET /api/runs/{id}/changes has all."`
	Presented   []journal.Attachment `json:"presented,omitempty" nullable:"false" doc:"The files that it gave the user."`
	Undone      []string             `json:"undone,omitempty" nullable:"false" doc:"Those of them that have been put back."`
	Retention   journal.Retention    `json:"retention,omitempty" enum:"standard,no_memory,not_searchable,turn_only" doc:"Its own. Its session's counts if that is stricter."`
	Recalled    int                  `json:"recalled,omitempty" doc:"How many memories it was given. GET /api/runs/{id}/memories has them."`
	Wait        *journal.Wait        `json:"wait,omitempty" doc:"What it is waiting for."`
	Card        *Card                `json:"card,omitempty" doc:"That, in words."`
	Context     *Window              `json:"context,omitempty" doc:"Absent if it has not asked a model."`
	Model       string               `json:"model,omitempty"`
	Usage       model.Usage          `json:"usage"`
	Cost        float64              `json:"cost" doc:"In US dollars; 0 if the model's price is not known."`
}

// A Window says how full a model's context is, in tokens.
type Window struct {
	Used int `json:"used" doc:"0 between a summary and the next request."`
	Room int `json:"room"`
}

// Changed returns the paths of the turn's changes.
func (t Turn) Changed() (paths []string) {
	for _, change := range t.Changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// Apply puts one of the turn's updates in its place.
func (t *Turn) Apply(u Update) {
	if u.Input != nil {
		if t.RunID, t.At, t.Input = u.RunID, u.At, *u.Input; t.Input.Relayed != nil {
			t.Answer, t.Presented = t.Input.Relayed.Text, t.Input.Relayed.Files
		}
	}
	if u.Progress != nil {
		t.advance(u)
	}
	for _, change := range u.Changes {
		t.change(change)
	}
	if u.Inner != nil && t.Call(u.Inner.Call) != nil {
		t.Call(u.Inner.Call).placeInner(*u.Inner)
	}
	for _, child := range u.Children {
		t.place(child)
	}
	if u.Status != "" {
		if t.Wait, t.Card = u.Wait, nil; u.Wait != nil {
			t.Card = new(CardOf(*u.Wait))
		}
		if !u.Status.Open() {
			t.EndedAt = u.At
		}
	}
	if u.Final != "" {
		t.Answer = strings.TrimPrefix(t.Answer+"\n\n"+u.Final, "\n\n")
	}
	if u.Context != nil {
		t.Context = new(Window{u.Context.Used, cmp.Or(u.Context.Room, cmp.Or(t.Context, &Window{}).Room)})
	}
	if u.Presented != nil {
		t.Presented = append(t.Presented, *u.Presented)
	}
	if u.Undone != nil {
		t.Undone = append(t.Undone, u.Undone.Restored...)
	}
	t.Steps, t.Usage, t.Cost = append(t.Steps, u.Steps...), t.Usage.Plus(u.Usage), t.Cost+u.Cost
	t.Status, t.Model = cmp.Or(u.Status, t.Status), cmp.Or(u.Model, t.Model)
	t.Retention, t.Recalled = cmp.Or(u.Retention, t.Retention), t.Recalled+u.Recalled
	t.Answer, t.Error = cmp.Or(u.Answer, t.Answer), cmp.Or(u.Error, t.Error)
}

func (t *Turn) advance(u Update) {
	if call := t.Call(u.Progress.Index); call != nil {
		call.Progress, call.Verdict = *u.Progress, cmp.Or(u.Verdict, call.Verdict)
		if len(call.Children) > 0 && call.Status == CallPending { // What was answered was a child's.
			call.Status, call.Verdict = CallRunning, ""
		}
		if u.Wait != nil {
			call.Verdict = "" // It is asked again.
		}
		if call.Accepted() != nil {
			t.Checklist = t.latestChecklist()
		}
	}
}

// change folds in what a call did to a file.
func (t *Turn) change(c journal.Change) {
	i := slices.IndexFunc(t.Changes, func(earlier journal.Change) bool { return earlier.Path == c.Path })
	switch {
	case c.Bundled > 0:
		t.MoreChanges += c.Bundled
	case i < 0:
		t.Changes = append(t.Changes, c)
	case t.Changes[i].Created && c.Deleted:
		t.Changes = slices.Delete(t.Changes, i, i+1)
	default:
		t.Changes[i].After, t.Changes[i].Is, t.Changes[i].Deleted = c.After, c.Is, c.Deleted
	}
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
			size += len(step.Call.Result)
			for _, field := range step.Call.Arguments {
				size += len(field.Name) + len(field.Value)
			}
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
			if standing, ok := q.Unrecorded(run); ok && (standing.Status != journal.Queued || !turn.delegates()) {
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
