package overview

import (
	"cmp"
	"context"
	"time"

	"keel/internal/channel/markup"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/store"
	"keel/internal/transcript"
)

const (
	// recent is how many conversations are searched for an answer that has not been seen.
	// An index by the time that a run ends would be one more write in every turn.
	recent = 200
	// excerpt is how many characters of an answer Home has.
	excerpt = 240
)

// An Asking is an approval or a question, with all that is needed to answer it.
type Asking struct {
	SessionID string          `json:"session_id"`
	Title     string          `json:"title" doc:"The session's."`
	AskedAt   time.Time       `json:"asked_at"`
	Wait      journal.Wait    `json:"wait"`
	Card      transcript.Card `json:"card"`
}

// A Busy conversation has a run that is being worked on.
type Busy struct {
	SessionID string `json:"session_id"`
	Title     string `json:"title"`
	RunID     string `json:"run_id"`
}

// An Answered conversation is one whose latest run has ended.
type Answered struct {
	SessionID string         `json:"session_id"`
	Title     string         `json:"title"`
	Status    journal.Status `json:"status" enum:"completed,failed,stopped"`
	Answer    string         `json:"answer" doc:"Its start, as plain text. Empty for a turn that is off the record."`
	Error     string         `json:"error,omitempty"`
	EndedAt   time.Time      `json:"ended_at"`
}

// A found run is a row of the queries below, each of which also counts all its rows.
type found struct {
	journal.RunID
	title string
	at    int64
	count int
}

func scanFound(row store.Row) (f found, err error) {
	err = row.Scan(&f.Session, &f.Number, &f.title, &f.at, &f.count)
	return f, err
}

func (o Overview) addSessions(ctx context.Context, home *Home, limit int) error {
	return cmp.Or(o.addAsking(ctx, &home.Needs.Approvals, limit), o.addBusy(ctx, &home.Running.Conversations, limit),
		o.addAnswered(ctx, &home.Finished.Conversations, home.Since, limit))
}

func (o Overview) addAsking(ctx context.Context, part *Part[Asking], limit int) error {
	open, err := o.Journal.Approvals(ctx, "", "", limit)
	part.Items = []Asking{}
	for _, approval := range open.Items {
		session, err := o.Journal.Session(ctx, approval.SessionID)
		if err == nil {
			part.Items = append(part.Items, Asking{session.ID, session.Title, approval.AskedAt, approval.Wait, transcript.CardOf(approval.Wait)})
		} else if fault.KindOf(err) != fault.NotFound {
			return err
		}
	}
	if part.Count = len(part.Items); open.Next != "" && err == nil {
		part.Count, _, err = store.One(ctx, o.DB, store.Column[int], `SELECT count(*) FROM waits WHERE outcome = '' AND expires_at > $1 AND NOT passed_up`, time.Now().UnixMicro())
	}
	return err
}

func (o Overview) addBusy(ctx context.Context, part *Part[Busy], limit int) error {
	rows, err := store.All(ctx, o.DB, scanFound, `SELECT id, number, COALESCE(NULLIF(title, ''), opening), active_at, count(*) OVER ()
		FROM (SELECT session_id, min(number) AS number FROM runs WHERE ended_seq IS NULL GROUP BY session_id) AS open CROSS JOIN sessions
		WHERE id = open.session_id AND purpose = $1 AND NOT EXISTS (SELECT 1 FROM waits WHERE waits.session_id = sessions.id AND outcome = '')
		ORDER BY active_at DESC LIMIT $2`, string(journal.Conversation), limit)
	part.Items = []Busy{}
	for _, row := range rows {
		part.Items, part.Count = append(part.Items, Busy{row.Session, row.title, row.String()}), row.count
	}
	return err
}

// addAnswered leaves out the conversations of chat platforms, whose answers went there, and workers, whose leader tells of theirs. It passes
// over a relayed turn, which ends with the event after its first: its execution or plan is listed.
func (o Overview) addAnswered(ctx context.Context, part *Part[Answered], since time.Time, limit int) error {
	rows, err := store.All(ctx, o.DB, scanFound, `SELECT id, run, title, at, count(*) OVER ()
		FROM (SELECT id, COALESCE(NULLIF(title, ''), opening) AS title, channel FROM sessions
			WHERE purpose = $1 AND post <> 'worker' AND archived = FALSE AND trashed_at = 0 ORDER BY active_at DESC, id DESC LIMIT $2) AS latest CROSS JOIN events
		WHERE channel = '' AND events.session_id = id AND at > $3
			AND seq = (SELECT ended_seq FROM runs WHERE runs.session_id = id AND (ended_seq IS NULL OR ended_seq > first_seq + 1) ORDER BY number DESC LIMIT 1)
			AND NOT EXISTS (SELECT 1 FROM sessions_seen WHERE sessions_seen.session_id = id AND sessions_seen.at >= events.at)
		ORDER BY at DESC LIMIT $4`, string(journal.Conversation), recent, since.UnixMicro(), limit)
	part.Items = []Answered{}
	for _, row := range rows {
		ended, exists, err := o.Journal.Ending(ctx, row.RunID)
		if part.Count = row.count; err != nil {
			return err
		}
		// A turn that is off the record stays in its transcript alone, and one that has just been deleted is nowhere.
		if retention, err := o.Journal.Retention(ctx, row.RunID); err != nil || !retention.InContext() {
			ended.Answer = ""
		}
		if exists {
			part.Items = append(part.Items, Answered{row.Session, row.title, ended.Status, markup.Excerpt(ended.Answer, excerpt), ended.Error, time.UnixMicro(row.at)})
		}
	}
	return err
}
