package automation

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	"keel/internal/automation/timetable"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// A record is an automation as it is stored.
type record struct {
	Recipe
	id                   string
	created, since, next time.Time
	// resumed is when its latest pause ended.
	resumed time.Time
	paused  bool
	// failures counts those in a row, and told says that the owner knows of them.
	failures int
	told     bool
}

const selectRecords = `SELECT id, spec, created_at, since, next_at, resumed_at, paused, failures, told FROM automations `

func scanRecord(row store.Row) (a record, err error) {
	err = row.Scan(&a.id, fromJSON{&a.Recipe}, (*instant)(&a.created), (*instant)(&a.since), (*instant)(&a.next), (*instant)(&a.resumed), &a.paused, &a.failures, &a.told)
	return a, err
}

// An instant is a time in a column, where 0 is none.
type instant time.Time

func (t *instant) Scan(value any) error {
	if micros, _ := value.(int64); micros != 0 {
		*t = instant(time.UnixMicro(micros))
	}
	return nil
}

// fromJSON reads a column into a value. An empty one leaves it alone.
type fromJSON struct{ into any }

func (j fromJSON) Scan(value any) error {
	if text, _ := value.(string); text != "" {
		return json.Unmarshal([]byte(text), j.into)
	}
	return nil
}

func noAutomation(id string) error {
	return fault.NotFound.Mark(lang.Errorf("There is no automation %.40q.", id))
}

func (s *Scheduler) record(ctx context.Context, id string) (record, error) {
	a, found, err := store.One(ctx, s.DB, scanRecord, selectRecords+`WHERE id = $1`, id)
	if err == nil && !found {
		err = noAutomation(id)
	}
	return a, err
}

// slotAfter returns the zero time if it has no more slots.
func (a record) slotAfter(t time.Time) (time.Time, error) {
	if a.IsZero() {
		return time.Time{}, nil
	}
	times, err := a.Open(a.since)
	if err != nil {
		return time.Time{}, err
	}
	return times.Next(t), nil
}

// say puts a time in words, in its zone.
func (a record) say(at, now time.Time) string {
	times, err := timetable.When{Every: "1h", Timezone: a.Timezone}.Open(now)
	if err != nil {
		return at.Format(time.DateTime)
	}
	return times.Say(at, now)
}

// Get returns an automation.
func (s *Scheduler) Get(ctx context.Context, id string) (Automation, error) {
	a, err := s.record(ctx, id)
	if err != nil {
		return Automation{}, err
	}
	return s.show(ctx, a)
}

// show works out how an automation stands, from its executions.
func (s *Scheduler) show(ctx context.Context, a record) (Automation, error) {
	shown := Automation{ID: a.id, Recipe: a.Recipe, Paused: a.paused, CreatedAt: a.created, Words: a.words()}
	if err := s.accepting(); err != nil {
		shown.Warning = err.Error()
	}
	if !a.next.IsZero() && !a.paused {
		shown.NextAt, shown.NextWords = a.next, a.say(a.next, s.Now())
	}
	latest, err := s.executions(ctx, `WHERE automation_id = $1 ORDER BY slot DESC, executions.id DESC LIMIT 1`, a.id)
	if err != nil {
		return shown, err
	}
	if len(latest) > 0 {
		shown.Last = &latest[0]
	}
	_, working, err := store.One(ctx, s.DB, store.Column[string], `SELECT id FROM executions WHERE automation_id = $1 AND `+isOpen+` AND ended_at = 0 LIMIT 1`, a.id)
	switch {
	case working:
		shown.State = Working
	case a.next.IsZero() && !a.Webhook:
		shown.State = Over
	case a.paused:
		shown.State = Paused
	case a.failures > 0:
		shown.State = Failing
	case a.next.IsZero():
		shown.State = Listening
	default:
		shown.State = Scheduled
	}
	return shown, err
}

func (a record) words() string {
	if a.IsZero() {
		return lang.T("When its webhook is called")
	}
	times, err := a.Open(a.since)
	switch {
	case err != nil:
		return err.Error()
	case a.Webhook:
		return lang.T("%s, and when its webhook is called", times.Words())
	}
	return times.Words()
}

func (s *Scheduler) automations(ctx context.Context, rest string, args ...any) ([]Automation, error) {
	records, err := store.All(ctx, s.DB, scanRecord, selectRecords+rest, args...)
	all := make([]Automation, len(records))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = s.show(ctx, records[i])
	}
	return all, err
}

// A Filter chooses a page of automations.
type Filter struct {
	Only      string `query:"only" enum:",current,over" doc:"Those that may fire again, or the rest."`
	Words     string `query:"q" maxLength:"200" doc:"A part of the name."`
	ProjectID string `query:"project_id" doc:"Those that work in this project, at its top or further down."`

	keeper string
}

// List returns automations, newest first.
func (s *Scheduler) List(ctx context.Context, f Filter, cursor string, limit int) (store.Page[Automation], error) {
	before, id, err := store.Before(cursor)
	if err != nil {
		return store.Page[Automation]{}, err
	}
	part := store.Containing(strings.ToLower(strings.TrimSpace(f.Words)))
	most := limit + 1
	if f.ProjectID != "" { // No column says so, since a directory's project changes as others are registered.
		most = math.MaxInt32
	}
	rows, err := s.automations(ctx, `WHERE (created_at, id) < ($1, $2) AND $3 IN ('', keeper) AND ($4 = '%%' OR lower(name) LIKE $4 ESCAPE '\')
		AND $5 IN ('', CASE WHEN next_at > 0 OR webhook THEN 'current' ELSE 'over' END) ORDER BY created_at DESC, id DESC LIMIT $6`,
		before, id, f.keeper, part, f.Only, most)
	if f.ProjectID != "" {
		rows = slices.DeleteFunc(rows, func(a Automation) bool {
			around, failure := s.Office.Projects.Around(ctx, a.Dir)
			err = cmp.Or(err, failure)
			return cmp.Or(a.ProjectID, around) != f.ProjectID
		})
	}
	return store.Paged(rows, limit, func(a Automation) string { return store.Cursor(a.CreatedAt, a.ID) }), err
}

// Upcoming returns the automations that fire next, soonest first.
func (s *Scheduler) Upcoming(ctx context.Context, limit int) ([]Automation, error) {
	return s.automations(ctx, `WHERE `+isPending+` ORDER BY next_at LIMIT $1`, limit)
}

// Troubled returns the automations that will fire again though their latest execution failed.
func (s *Scheduler) Troubled(ctx context.Context, limit int) ([]Automation, error) {
	return s.automations(ctx, `WHERE `+isTroubled+` ORDER BY id LIMIT $1`, limit)
}
