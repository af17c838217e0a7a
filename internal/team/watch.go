package team

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/mandate"
	"keel/internal/store"
)

// A watch notices the errands that have gone silent. It is one timer, which is set only while one is moving.
type watch struct {
	lanes *lanes.Lanes
	// silence returns how long is too long, and 0 to keep no watch.
	silence func() time.Duration

	mu    sync.Mutex
	timer *time.Timer
	due   time.Time
}

func (w *watch) start(ctx context.Context, t *Teams) {
	w.silence = func() time.Duration {
		if t.Engine.Quiet {
			return 0
		}
		return t.Config.Config().Team.Silence()
	}
	w.lanes = lanes.New(ctx, func(string) {
		if err := t.patrol(ctx); err != nil {
			slog.Error("cannot look for silent workers", "error", err)
			w.arm()
		}
	})
}

// arm sees to a look by the time that a run which moves now could have been silent for too long.
func (w *watch) arm() {
	if silence := w.silence(); silence > 0 {
		w.lookAt(time.Now().Add(silence))
	}
}

func (w *watch) lookAt(due time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		if w.due.After(time.Now()) && w.due.Before(due) {
			return
		}
		if w.timer.Stop() && w.due.Before(due) {
			due = w.due
		}
	}
	w.due, w.timer = due, time.AfterFunc(time.Until(due), func() { w.lanes.Kick("") })
}

func (w *watch) stop() {
	w.mu.Lock()
	if w.timer != nil {
		w.timer.Stop()
	}
	w.mu.Unlock()
	w.lanes.Wait()
}

// A moving errand is one that is neither queued nor waiting for the user.
type moving struct {
	run             journal.RunID
	project, worker string
	// heard is the time of the latest event of its session, or of a subagent of that.
	heard int64
}

func (t *Teams) patrol(ctx context.Context) error {
	all, err := store.All(ctx, t.DB, func(row store.Row) (m moving, err error) {
		err = row.Scan(&m.run.Session, &m.run.Number, &m.project, &m.worker, &m.heard)
		return m, err
	}, `SELECT session_id, run, project_id, worker, (SELECT max(at) FROM sessions s JOIN events e ON e.session_id = s.id AND e.seq = s.seq
			WHERE s.id = errands.session_id OR s.parent = errands.session_id AND s.parent <> '')
		FROM errands WHERE NOT noticed AND run = (SELECT min(number) FROM runs WHERE runs.session_id = errands.session_id AND ended_seq IS NULL)
		AND NOT EXISTS (SELECT 1 FROM waits WHERE waits.session_id = errands.session_id AND outcome = '')`)
	for _, m := range all {
		heard := max(m.heard, t.Engine.Journal.LastDelta(m.run.Session).UnixMicro())
		if due := time.UnixMicro(heard).Add(t.watch.silence()); due.After(time.Now()) {
			t.watch.lookAt(due)
		} else if err := t.notice(m); err != nil {
			return err
		}
	}
	return err
}

func (t *Teams) silenceOf(worker string) string {
	return lang.T("The worker %s has shown no sign of life for %s. It may be stuck: look at it, or stop it.", worker, t.Config.Config().Team.Silence().Round(time.Second))
}

// notice tells the leader and the user of an errand's silence, unless it has ended meanwhile.
func (t *Teams) notice(m moving) error {
	var news bool
	text := t.silenceOf(m.worker)
	err := t.write(func(tx *store.Tx) error {
		const its = ` WHERE session_id = $1 AND run = $2`
		if news = tx.Count(`UPDATE errands SET noticed = TRUE`+its+` AND NOT noticed`, m.run.Session, m.run.Number) > 0; !news {
			return nil
		}
		tx.Exec(`INSERT INTO reports (session_id, run, project_id, worker, card, status) SELECT session_id, run, project_id, worker, card, 'running' FROM errands`+its, m.run.Session, m.run.Number)
		if chat := ""; tx.Find([]any{&chat}, selectChat, m.project) {
			t.Chats.Tell(tx, m.run, chat, text)
		}
		return nil
	})
	if err == nil && news {
		t.courier.send(m.project)
		t.Chats.Wake()
		t.Announce(mandate.Letter{ID: "silent:" + m.run.String(), Speaker: m.worker, Relayed: journal.Relayed{Text: text, Plain: true}}, m.run.Session)
	}
	return err
}
