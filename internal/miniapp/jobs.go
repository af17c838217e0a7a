package miniapp

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/miniapp/manifest"
	"keel/internal/store"
)

const (
	jobTime = 30 * time.Minute
	// rest is the least time from one run of a job to the next.
	rest = time.Second
)

// A job is a row of app_jobs.
type job struct {
	app, name string
	// dueAt is in milliseconds, and 0 if it is not due.
	dueAt int64
	owed  bool
}

func (j job) key() string { return j.app + " " + j.name }

// planJobs gives the jobs of one version the timetables of the next. One that is as it was keeps its time.
func planJobs(tx *store.Tx, old, next version) {
	schedules := next.Manifest.Capabilities.Schedules
	for _, s := range old.Manifest.Capabilities.Schedules {
		if !slices.ContainsFunc(schedules, func(now manifest.Schedule) bool { return now.Job == s.Job && now.When() == s.When() }) {
			tx.Exec(`DELETE FROM app_jobs WHERE app = $1 AND job = $2`, old.Manifest.ID, s.Job)
		}
	}
	for _, s := range schedules {
		tx.Exec(`INSERT INTO app_jobs (app, job, due_at, owed) VALUES ($1, $2, $3, 0) ON CONFLICT (app, job) DO NOTHING`, next.Manifest.ID, s.Job, nextSlot(s))
	}
}

// nextSlot returns 0 for a job with no timetable.
func nextSlot(s manifest.Schedule) int64 {
	now := time.Now()
	settled, err := s.When().Settle(now)
	if err != nil {
		return 0
	}
	timetable, _ := settled.Open(now) // Settling has opened it.
	return timetable.Next(now).UnixMilli()
}

// arm has a job run no later than a time.
func (a *app) arm(name string, at time.Time) error {
	defer a.wake()
	return a.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`INSERT INTO app_jobs (app, job, due_at, owed) VALUES ($1, $2, $3, 0) ON CONFLICT (app, job) DO UPDATE SET due_at = excluded.due_at
			WHERE app_jobs.due_at = 0 OR app_jobs.due_at > excluded.due_at`, a.id, name, at.UnixMilli())
		a.jobs.KickWith(tx, "")
		return nil
	})
}

func (r *Registry) wake() {
	select {
	case r.due <- struct{}{}:
	default:
	}
}

// RunJobs runs each job as it comes due, one run of it at a time, until ctx ends.
func (r *Registry) RunJobs(ctx context.Context) { r.jobs.Hold(ctx, r.runJobs) }

func (r *Registry) runJobs(ctx context.Context) {
	running, ended := map[string]bool{}, make(chan string)
	for ctx.Err() == nil {
		jobs, err := store.All(ctx, r.DB, func(row store.Row) (j job, _ error) {
			err := row.Scan(&j.app, &j.name, &j.dueAt, &j.owed)
			return j, err
		}, `SELECT app, job, due_at, owed = 1 FROM app_jobs WHERE due_at > 0 OR owed = 1`)
		if err != nil && ctx.Err() == nil {
			slog.Error("cannot look for apps' jobs", "error", err)
		}
		var alarm <-chan time.Time
		pause := time.Minute // The clock may be set, or the machine sleep.
		for _, j := range jobs {
			a, absent := r.find(j.app)
			switch left := time.Until(time.UnixMilli(j.dueAt)); {
			case absent != nil || a.state.Load().status != On || running[j.key()]:
			case left > 0 && !j.owed:
				pause = min(pause, left)
			default:
				running[j.key()] = true
				go func() {
					a.runJob(ctx, j.name)
					lanes.Sleep(ctx, rest)
					ended <- j.key()
				}()
			}
		}
		if err != nil || len(jobs) > 0 {
			alarm = time.After(pause)
		}
		select {
		case key := <-ended:
			delete(running, key)
		case <-alarm:
		case <-r.due:
		case <-ctx.Done():
		}
	}
	for range running {
		<-ended
	}
}

// runJob moves the job's time on before it runs it, so only what is idempotent can run twice.
func (a *app) runJob(ctx context.Context, name string) {
	var schedule manifest.Schedule
	for _, s := range a.state.Load().Manifest.Capabilities.Schedules {
		if s.Job == name {
			schedule = s
		}
	}
	handler, owed := "jobs."+name, 0
	if schedule.Effect == manifest.Idempotent {
		owed = 1
	}
	err := a.DB.Exec(`UPDATE app_jobs SET owed = $3, due_at = CASE WHEN due_at > $4 THEN due_at ELSE $5 END WHERE app = $1 AND job = $2`,
		a.id, name, owed, time.Now().UnixMilli(), nextSlot(schedule))
	if err == nil && schedule.Job != "" {
		_, err = a.call(ctx, errand{handler: handler, limit: jobTime})
	}
	if owed == 1 && err != nil && (ctx.Err() != nil || errors.Is(err, errStopped{}) || a.state.Load().status != On) {
		return
	}
	err = errors.Join(err, a.DB.Exec(`UPDATE app_jobs SET owed = 0 WHERE app = $1 AND job = $2 AND owed = 1`, a.id, name))
	if err == nil {
		a.complain(handler, "")
		return
	}
	slog.Warn("an app's job failed", "app", a.id, "job", name, "error", err)
	a.complain(handler, lang.T("Its job %s failed: %s", name, err))
}
