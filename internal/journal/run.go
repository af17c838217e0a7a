package journal

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// A Status says how far a run has come.
type Status string

// The statuses.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Waiting   Status = "waiting"
	Completed Status = "completed"
	Failed    Status = "failed"
	Stopped   Status = "stopped"
)

// Active reports whether a run will move on without anybody's help.
func (s Status) Active() bool { return s == Queued || s == Running }

// Open reports whether a run has yet to end.
func (s Status) Open() bool { return s.Active() || s == Waiting }

// A RunID names a run. As text it is the session's id, a dash and the number.
type RunID struct {
	Session string `json:"session"`
	Number  int    `json:"number"`
}

func (id RunID) String() string { return id.Session + "-" + strconv.Itoa(id.Number) }

// ParseRunID is the inverse of [RunID.String].
func ParseRunID(text string) (RunID, error) {
	session, digits, _ := strings.Cut(text, "-")
	number, err := strconv.Atoi(digits)
	if err != nil || number < 1 {
		return RunID{}, NoRun(text)
	}
	return RunID{session, number}, nil
}

// NoRun returns the error for a run that does not exist.
func NoRun(id string) error {
	return fault.NotFound.Mark(lang.Errorf("There is no run %q.", id))
}

// Ending returns how a run ended, if it has.
func (j *Journal) Ending(ctx context.Context, id RunID) (ended Ended, found bool, err error) {
	event, found, err := store.One(ctx, j.db, scanEvent,
		selectEvents+`WHERE session_id = $1 AND seq = (SELECT ended_seq FROM runs WHERE session_id = $1 AND number = $2)`, id.Session, id.Number)
	ended, _ = event.Body.(Ended)
	return ended, found, err
}

// MovesRuns reports whether the event may change the status of a run.
func (e Event) MovesRuns() bool {
	switch e.Body.(type) {
	case Started, Wait, Answer, Halted, Ended, Erased:
		return true
	}
	return false
}

// Standing returns how a run ended, or else only its status.
func (j *Journal) Standing(ctx context.Context, id RunID) (Ended, error) {
	status, found, err := store.One(ctx, j.db, store.Column[Status], `SELECT CASE WHEN ended_seq IS NOT NULL THEN ''
		WHEN EXISTS (SELECT 1 FROM runs WHERE session_id = $1 AND number < $2 AND ended_seq IS NULL) THEN 'queued'
		WHEN EXISTS (SELECT 1 FROM waits WHERE session_id = $1 AND outcome = '' AND expires_at > $3) THEN 'waiting'
		WHEN EXISTS (SELECT 1 FROM events WHERE session_id = $1 AND seq > first_seq AND run = $2 AND type = 'started') THEN 'running' ELSE 'queued' END
		FROM runs WHERE session_id = $1 AND number = $2`, id.Session, id.Number, time.Now().UnixMicro())
	if !found {
		return Ended{}, cmp.Or(err, NoRun(id.String()))
	} else if status != "" {
		return Ended{Status: status}, nil
	}
	ended, _, err := j.Ending(ctx, id)
	return ended, err
}

// Runs lists the numbers of a session's runs as they stood at an event, latest first.
func (j *Journal) Runs(ctx context.Context, session string, through int64, cursor string, limit int) (store.Page[int], error) {
	before, err := runBefore(cursor)
	if err != nil {
		return store.Page[int]{}, err
	}
	rows, err := store.All(ctx, j.db, store.Column[int],
		`SELECT number FROM runs WHERE session_id = $1 AND number < $2 AND first_seq <= $3 ORDER BY number DESC LIMIT $4`,
		session, before, through, limit+1)
	return store.Paged(rows, limit, strconv.Itoa), err
}

// LastRun returns a session's latest run.
func (j *Journal) LastRun(ctx context.Context, session string) (RunID, error) {
	page, err := j.Runs(ctx, session, math.MaxInt64, "", 1)
	if len(page.Items) == 0 {
		return RunID{}, cmp.Or(err, fault.NotFound.Mark(lang.Errorf("This session has had no turn yet.")))
	}
	return RunID{session, page.Items[0]}, nil
}

func runBefore(cursor string) (int, error) {
	number, err := strconv.Atoi(cmp.Or(cursor, strconv.Itoa(math.MaxInt32)))
	if err != nil {
		return 0, store.BadCursor(cursor)
	}
	return number, nil
}

// FirstOpen returns the number of a session's earliest run that has not ended, of those begun by an event.
func (j *Journal) FirstOpen(ctx context.Context, session string, at int64) (number int, found bool, err error) {
	return store.One(ctx, j.db, store.Column[int],
		`SELECT number FROM runs WHERE session_id = $1 AND ended_seq IS NULL AND first_seq <= $2 ORDER BY number LIMIT 1`, session, at)
}

// A Heading is the start of a turn.
type Heading struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// Outline lists the headings of a session's turns, latest first.
func (j *Journal) Outline(ctx context.Context, session, cursor string, limit int) (store.Page[Heading], error) {
	return j.headings(ctx, session, "TRUE", cursor, limit)
}

// headings lists those of the runs that a condition chooses.
func (j *Journal) headings(ctx context.Context, session, condition, cursor string, limit int) (page store.Page[Heading], err error) {
	before, err := runBefore(cursor)
	if err == nil {
		_, err = j.Session(ctx, session)
	}
	if err != nil {
		return page, err
	}
	rows, err := store.All(ctx, j.db, func(row store.Row) (Heading, error) {
		event, err := scanEvent(row)
		input, _ := event.Body.(Input)
		return Heading{event.Run, opening(input.Text)}, err
	}, selectEvents+`JOIN runs USING (session_id) WHERE session_id = $1 AND number < $2 AND seq = first_seq AND `+condition+` ORDER BY number DESC LIMIT $3`, session, before, limit+1)
	return store.Paged(rows, limit, func(h Heading) string { return strconv.Itoa(h.Number) }), err
}

// EachOfRun calls visit, which must not block, with a run's events up to one.
func (j *Journal) EachOfRun(ctx context.Context, id RunID, through int64, visit func(Event)) error {
	const query = selectEvents + `JOIN runs USING (session_id)
		WHERE session_id = $1 AND number = $2 AND run = $2 AND seq BETWEEN first_seq AND COALESCE(amended_seq, ended_seq, $3) ORDER BY seq`
	for event, err := range store.Each(ctx, j.db, scanEvent, query, id.Session, id.Number, through) {
		if err != nil || event.Seq > through {
			return err
		}
		visit(event)
	}
	return nil
}
