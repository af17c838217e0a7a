package automation

import (
	"context"
	"slices"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/store"
)

// Create stores an automation.
func (s *Scheduler) Create(ctx context.Context, r Recipe) (Automation, error) {
	return s.create(ctx, r, func(*store.Tx, string) {})
}

// Vet reports why a recipe could not be stored.
func (s *Scheduler) Vet(ctx context.Context, r Recipe) error {
	_, err := s.settle(ctx, r, Recipe{})
	return err
}

// Adopt stores another program's schedule, paused, and calls also in the same transaction.
func (s *Scheduler) Adopt(ctx context.Context, r Recipe, also func(*store.Tx)) error {
	_, err := s.create(ctx, r, func(tx *store.Tx, id string) {
		pause(tx, id)
		also(tx)
	})
	return err
}

func (s *Scheduler) create(ctx context.Context, r Recipe, also func(tx *store.Tx, id string)) (_ Automation, err error) {
	now := s.Now()
	a := record{id: store.NewID(), since: now.Truncate(time.Second)}
	if a.Recipe, err = s.settle(ctx, r, Recipe{}); err == nil {
		a.next, err = a.slotAfter(now)
	}
	if err != nil {
		return Automation{}, err
	}
	return s.change(ctx, a.id, func(tx *store.Tx) int64 {
		defer also(tx, a.id)
		return tx.Count(`INSERT INTO automations (id, spec, name, webhook, keeper, created_at, since, next_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
			a.id, store.JSON(a.Recipe), a.Name, a.Webhook, keeperOf(a.Mandate), now.UnixMicro(), a.since.UnixMicro(), store.Micros(a.next))
	})
}

// Replace gives an automation another recipe, and keeps its history. A timetable that is the same goes on as it was.
func (s *Scheduler) Replace(ctx context.Context, id string, r Recipe) (Automation, error) {
	old, err := s.record(ctx, id)
	if err != nil {
		return Automation{}, err
	}
	now := s.Now()
	a := record{since: now.Truncate(time.Second)}
	if a.Recipe, err = s.settle(ctx, r, old.Recipe); err == nil {
		a.next, err = a.slotAfter(now)
	}
	if err == nil {
		err = s.revoke(ctx, id, slices.DeleteFunc(old.Grants, func(grant permission.Target) bool { return slices.Contains(a.Grants, grant) }))
	}
	if err == nil && old.Prompt != "" && a.Prompt == "" {
		err = s.stopAgent(ctx, id)
	}
	if err != nil {
		return Automation{}, err
	}
	return s.change(ctx, id, func(tx *store.Tx) int64 {
		if a.When != old.When {
			tx.Exec(`UPDATE automations SET since = $2, next_at = $3 WHERE id = $1`, id, a.since.UnixMicro(), store.Micros(a.next))
		}
		if a.Check != old.Check {
			tx.Exec(`UPDATE automations SET seen = '' WHERE id = $1`, id)
		}
		// The owner is told again if the change has not helped.
		return tx.Count(`UPDATE automations SET spec = $2, name = $3, webhook = $4, keeper = $5, told = FALSE WHERE id = $1`,
			id, store.JSON(a.Recipe), a.Name, a.Webhook, keeperOf(a.Mandate))
	})
}

// stopAgent ends the execution that has a session, if one has. With no prompt left, nothing would watch its run after a restart.
func (s *Scheduler) stopAgent(ctx context.Context, id string) error {
	begun, found, err := store.One(ctx, s.DB, store.Column[string], `SELECT id FROM executions WHERE automation_id = $1 AND session_id <> '' AND ended_at = 0 AND `+isOpen, id)
	if found {
		_, err = s.Stop(ctx, begun)
	}
	return err
}

// revoke takes grants from the executions that have begun, whose retries would otherwise keep them.
func (s *Scheduler) revoke(ctx context.Context, id string, grants []permission.Target) error {
	sessions, err := store.All(ctx, s.DB, store.Column[string], `SELECT session_id FROM executions WHERE automation_id = $1 AND `+isOpen, id)
	for i := 0; i < len(sessions) && len(grants) > 0 && err == nil; i++ {
		err = s.Office.Regrant(sessions[i], grants, nil)
	}
	return err
}

// Pause keeps an automation from firing. An execution that has begun goes on.
func (s *Scheduler) Pause(ctx context.Context, id string) (Automation, error) {
	return s.change(ctx, id, func(tx *store.Tx) int64 { return pause(tx, id) })
}

func pause(tx *store.Tx, id string) int64 {
	return tx.Count(`UPDATE automations SET paused = TRUE WHERE id = $1`, id)
}

// Resume goes on with the next slot: those of the pause do not exist. Only a one-shot is then late.
func (s *Scheduler) Resume(ctx context.Context, id string) (Automation, error) {
	a, err := s.record(ctx, id)
	now := s.Now()
	if err == nil && a.At == "" && a.next.Before(now) {
		a.next, err = a.slotAfter(now)
	}
	if err != nil {
		return Automation{}, err
	}
	return s.change(ctx, id, func(tx *store.Tx) int64 {
		tx.Exec(`UPDATE automations SET paused = FALSE, next_at = $2, resumed_at = $3 WHERE id = $1 AND paused`, id, store.Micros(a.next), now.UnixMicro())
		return 1
	})
}

// change writes something that gives how many automations it found, and returns the one.
func (s *Scheduler) change(ctx context.Context, id string, write func(*store.Tx) int64) (Automation, error) {
	err := s.write(func(tx *store.Tx) error {
		if write(tx) == 0 {
			return noAutomation(id)
		}
		s.duty.KickWith(tx, id)
		return nil
	})
	if err != nil {
		return Automation{}, err
	}
	s.wake()
	return s.Get(ctx, id)
}

// Delete stops an automation, and removes it with its executions and their transcripts.
// It is paused first and goes last, so a crash midway leaves it there to delete again.
func (s *Scheduler) Delete(ctx context.Context, id string) error {
	_, err := s.change(ctx, id, func(tx *store.Tx) int64 {
		tx.Exec(`UPDATE executions SET status = $2, ended_at = $3, owes = '' WHERE automation_id = $1 AND `+isOpen, id, string(Stopped), s.Now().UnixMicro())
		return pause(tx, id)
	})
	if err != nil {
		return err
	}
	s.interrupt(id)
	sessions, err := store.All(ctx, s.DB, store.Column[string], `SELECT session_id FROM executions WHERE automation_id = $1 AND session_id <> ''`, id)
	for i := 0; i < len(sessions) && err == nil; i++ {
		err = s.discard(ctx, sessions[i])
	}
	if err == nil && s.Config.Secrets()[secretName(id)] != "" {
		err = s.Config.SetSecret(secretName(id), "")
	}
	if err != nil {
		return err
	}
	return s.write(func(tx *store.Tx) error {
		tx.Exec(`DELETE FROM automations WHERE id = $1`, id)
		return nil
	})
}

func (s *Scheduler) discard(ctx context.Context, session string) error {
	if err := s.Office.Engine.Delete(ctx, session); fault.KindOf(err) != fault.NotFound {
		return err
	}
	return nil
}

// RunNow fires an automation once more, paused or not, and leaves its timetable alone.
func (s *Scheduler) RunNow(ctx context.Context, id string) (Execution, error) {
	if _, err := s.record(ctx, id); err != nil {
		return Execution{}, err
	}
	defer s.interrupt(id)
	return s.trigger(ctx, slot{automation: id, cause: store.NewID(), source: Manual}, func(tx *store.Tx) error {
		if _, busy := s.makeWay(tx, id); busy {
			return fault.Conflict.Mark(lang.Errorf("It is running now; wait for that, or stop it."))
		}
		return nil
	})
}

// trigger queues an execution off the timetable if admit lets it, or returns the one that has its cause.
func (s *Scheduler) trigger(ctx context.Context, wanted slot, admit func(*store.Tx) error) (Execution, error) {
	if err := s.accepting(); err != nil {
		return Execution{}, err
	}
	var id string
	wanted.at, wanted.count, wanted.status = s.Now(), 1, Queued
	err := s.write(func(tx *store.Tx) error {
		if tx.Find([]any{&id}, `SELECT id FROM executions WHERE automation_id = $1 AND cause = $2`, wanted.automation, wanted.cause) {
			return nil
		}
		err := admit(tx)
		if err == nil {
			id = s.insert(tx, wanted)
		}
		return err
	})
	if err != nil {
		return Execution{}, err
	}
	s.kick(wanted.automation)
	return s.Execution(ctx, id)
}

// Stop ends an execution with its run. Stopping one that has ended does nothing.
func (s *Scheduler) Stop(ctx context.Context, id string) (Execution, error) {
	x, err := s.Execution(ctx, id)
	if err == nil {
		err = s.write(func(tx *store.Tx) error {
			tx.Exec(`UPDATE executions SET halt = $2 WHERE id = $1 AND ended_at = 0`, id, string(Stopped))
			s.duty.KickWith(tx, x.AutomationID)
			return nil
		})
	}
	if err == nil {
		s.interrupt(x.AutomationID)
	}
	return x, err
}
