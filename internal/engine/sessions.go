package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/store"
	"keel/internal/tool"
)

// A Spec describes a session to create.
type Spec struct {
	Created  journal.Created
	Settings journal.Changed
	// Past is a conversation that took place elsewhere.
	Past []Exchange
}

// An Exchange is a finished turn.
type Exchange struct {
	Input  journal.Input
	Answer string
}

// Create makes a session, and returns its id.
func (e *Engine) Create(ctx context.Context, spec Spec) (string, error) {
	spec.Created.Agent = cmp.Or(spec.Created.Agent, permission.DefaultAgent)
	if err := cmp.Or(e.Agents.Check(spec.Created.Agent), e.checkSpec(spec)); err != nil {
		return "", err
	}
	if spec.Created.Key == "" {
		return e.create(ctx, spec)
	}
	id, err, _ := e.creating.Do(spec.Created.Key, func() (any, error) {
		if id, found, err := e.Journal.FindSession(ctx, spec.Created.Key); found || err != nil {
			return id, err
		}
		return e.create(ctx, spec)
	})
	return id.(string), err
}

func (e *Engine) create(ctx context.Context, spec Spec) (string, error) {
	id := store.NewID()
	return id, e.withAny(ctx, id, func(s *session) error {
		spec.Created.Family, spec.Created.Mode = id, e.Agents.Mode(spec.Created.Agent)
		if spec.Created.Guest && spec.Created.Mode == permission.Full {
			spec.Created.Mode = permission.Auto
		}
		spec.Created.Instructions = e.Vault.Redact(spec.Created.Instructions)
		s.stage(0, spec.Created)
		if spec.Settings != (journal.Changed{}) {
			s.stage(0, spec.Settings)
		}
		for i, past := range spec.Past {
			past.Input.Text, past.Answer = e.Vault.Redact(past.Input.Text), e.Vault.Redact(past.Answer)
			s.stage(i+1, past.Input, journal.Started{})
			if past.Answer != "" {
				said := model.Message{Role: model.RoleAssistant, Parts: []model.Part{model.TextPart(past.Answer)}}
				s.stage(i+1, journal.Reply{Reply: model.Reply{Message: said}, Use: journal.Final})
			}
			s.stage(i+1, s.state.run.ending())
		}
		return s.commit()
	})
}

// Change sets a session's title, model, thinking level, mode or where it is kept.
// A run in progress goes by them from its next step, and the trash stops it.
func (e *Engine) Change(ctx context.Context, id string, changed journal.Changed) error {
	if err := e.checkSettings(changed); err != nil {
		return err
	}
	return e.with(ctx, id, func(s *session) error {
		if s.stage(0, changed); s.state.Trashed {
			s.stopAll()
			defer s.wake()
		}
		return s.commit()
	})
}

// AllTurns is the turn up to which a fork copies everything.
const AllTurns = math.MaxInt

// Fork makes a new session out of another's settings and its ended turns up to
// the given one. The original does not change, and neither its grants nor its
// full access pass on.
func (e *Engine) Fork(ctx context.Context, id string, turn int) (string, error) {
	events, err := e.endedTurns(ctx, id, turn)
	if err != nil {
		return "", err
	}
	fork := store.NewID()
	return fork, e.withAny(ctx, fork, func(s *session) error {
		for _, event := range events {
			switch body := event.Body.(type) {
			case journal.Created:
				body.Key = ""
				event.At, event.Body = time.Now(), body
			case journal.Input:
				body.From = nil // Its answer has been delivered.
				event.Body = body
			case journal.Reply:
				body.Charge = nil
				event.Body = body
			case journal.AsideDone:
				body.Charge = nil
				event.Body = body
			case journal.Wait, journal.Answer: // The receipts say what came of them.
				continue
			}
			s.stageAt(event.At, event.Run, event.Body)
		}
		settings := journal.Changed{Archived: new(false), Pinned: new(false), Trashed: new(false)}
		if s.state.Mode == permission.Full {
			settings.Mode = new(e.Agents.Mode(s.state.created.Agent))
		}
		s.stage(0, settings)
		return s.commit()
	})
}

func (e *Engine) endedTurns(ctx context.Context, id string, turn int) ([]journal.Event, error) {
	var all []journal.Event
	copied := map[int]bool{0: true, AllTurns: true}
	for event, err := range e.Journal.Events(ctx, id, 0, math.MaxInt64) {
		if err != nil {
			return nil, err
		}
		if event.Run <= turn {
			all = append(all, event)
			if _, ended := event.Body.(journal.Ended); ended {
				copied[event.Run] = true
			}
		}
	}
	switch {
	case len(all) == 0:
		return nil, journal.NoSession(id)
	case !copied[turn]:
		return nil, fault.Conflict.Mark(lang.Errorf("This session has no turn %d that has ended.", turn))
	}
	return slices.DeleteFunc(all, func(event journal.Event) bool { return !copied[event.Run] }), nil
}

// Delete stops a session's work, and removes it for good, even if it is damaged.
func (e *Engine) Delete(ctx context.Context, id string) error {
	return e.deleteIf(ctx, id, func(journal.Session) bool { return true })
}

func (e *Engine) deleteIf(ctx context.Context, id string, unwanted func(journal.Session) bool) error {
	return e.hold(id, func(s *session) error {
		summary, err := e.Journal.Session(ctx, id)
		if err != nil || !unwanted(summary) {
			return err
		}
		last, err := e.Journal.Delete(id, summary.Family)
		if err != nil {
			return err // Nothing has changed, and the work goes on.
		}
		s.cancel(tool.ErrStopped)
		s.close(journal.NoSession(id))
		if driver := s.driver; driver != nil {
			s.unlocked(func() { <-driver })
		}
		return e.Forget(id, summary.Family, last)
	})
}
