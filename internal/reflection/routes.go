package reflection

import (
	"cmp"
	"context"
	"time"

	"keel/internal/command"
	"keel/internal/doctor"
	"keel/internal/endpoint"
	"keel/internal/lang"
	"keel/internal/store"
)

// mostSetbacks is how many a status lists.
const mostSetbacks = 20

// A Standing says how reflection stands.
type Standing struct {
	Automatic bool      `json:"automatic" doc:"Whether it runs unasked, which memory.reflect and KEEL_QUIET can forbid."`
	Unread    int       `json:"unread" doc:"The recent conversations that have a turn which it has yet to look at."`
	LastAt    time.Time `json:"last_at,omitzero" doc:"When it last got further."`
	Failing   []Setback `json:"failing" nullable:"false" doc:"The latest 20."`
}

// A Setback is a conversation or a digest at which the latest attempt failed.
type Setback struct {
	SessionID string    `json:"session_id,omitempty" doc:"Absent for a digest."`
	Title     string    `json:"title" doc:"The conversation's, or the digest's day."`
	Error     string    `json:"error"`
	Failures  int       `json:"failures" doc:"In a row."`
	At        time.Time `json:"at"`
	RetryAt   time.Time `json:"retry_at,omitzero" doc:"Absent once it has been given up."`
}

// A Wish says what to reflect on.
type Wish struct {
	Imported bool `json:"imported,omitempty" doc:"Also read what was imported or came through /v1, and conversations of any age."`
}

// Routes adds reflection to the API.
func (r *Reflector) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/reflection", "Get how reflection stands", func(ctx context.Context, _ *struct{}) (Standing, error) {
		return r.status(ctx)
	})
	endpoint.JSON(api, "POST /api/reflection", "Reflect now on all that is unread", func(ctx context.Context, in *struct{ Body *Wish }) (Reflection, error) {
		return r.All(ctx, in.Body != nil && in.Body.Imported)
	})
	endpoint.JSON(api, "POST /api/sessions/{id}/reflect", "Reflect now on one conversation", func(ctx context.Context, in *endpoint.ByID) (Reflection, error) {
		return r.One(ctx, in.ID)
	})
}

// Command returns /reflect.
func (r *Reflector) Command() command.Command {
	return command.Command{Name: "reflect", Help: lang.T("Propose memories from this conversation now"), Run: func(ctx context.Context, session, _ string) (command.Outcome, error) {
		done, err := r.One(ctx, session)
		return command.Outcome{Text: done.Words()}, err
	}}
}

func (r *Reflector) status(ctx context.Context) (s Standing, err error) {
	backlog, unlisted := r.backlog(ctx, false)
	last, _, unknown := store.One(ctx, r.DB, store.Column[int64], `SELECT COALESCE(max(at), 0) FROM reflections WHERE failures = 0`)
	if s.Automatic, s.Unread = r.Config.Config().Memory.Reflects() && !r.Engine.Quiet, len(backlog); last > 0 {
		s.LastAt = time.UnixMicro(last)
	}
	s.Failing, err = r.setbacks(ctx)
	return s, cmp.Or(err, unlisted, unknown)
}

// setbacks leaves out those that no longer matter: of a session that is not to be read, and of a day that is long past.
func (r *Reflector) setbacks(ctx context.Context) ([]Setback, error) {
	return store.All(ctx, r.DB, func(row store.Row) (s Setback, err error) {
		var at int64
		err = row.Scan(&s.SessionID, &s.Title, &s.Error, &s.Failures, &at)
		s.At = time.UnixMicro(at)
		s.RetryAt, _ = streak{s.Failures, at}.retryAt()
		return s, err
	}, `SELECT id, COALESCE(NULLIF(title, ''), opening), error, failures, at FROM reflections CROSS JOIN sessions
			WHERE id = session_id AND failures > 0 AND trashed_at = 0 AND retention = 'standard'
		UNION ALL SELECT '', day, error, failures, at FROM digests WHERE failures > 0 AND at > $1
		ORDER BY at DESC LIMIT $2`, time.Now().Add(-missedDays*day).UnixMicro(), mostSetbacks)
}

// Examine warns of each setback, and of a digest that has nowhere to go.
func (r *Reflector) Examine(ctx context.Context) (checks []doctor.Check) {
	warn := func(name, detail string) {
		checks = append(checks, doctor.Check{Name: name, OK: true, Warning: true, Detail: detail})
	}
	if project := r.Config.Config().Memory.Digest; project != "" {
		if _, err := r.Place(ctx, project, ""); err != nil {
			warn("digest", lang.T("No digest can be written: %v Set memory.digest to an id from `keel project list`.", err))
		}
	}
	setbacks, err := r.setbacks(ctx)
	if err != nil {
		warn("reflection", err.Error())
	}
	for _, s := range setbacks {
		if s.SessionID == "" {
			warn("digest", lang.T("The digest of %s was not written: %s", s.Title, s.Error))
		} else {
			warn("reflection", lang.T("“%s” could not be reflected on: %s `keel reflect --session %s` tries again.", s.Title, s.Error, s.SessionID))
		}
	}
	return checks
}
