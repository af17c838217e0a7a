package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/store"
)

// A Spec describes a session to create.
type Spec struct {
	Created  journal.Created
	Settings journal.Changed
	// Past is a conversation that took place elsewhere.
	Past []Exchange

	// fork is what a child starts from.
	fork *journal.Snapshot
}

// Imported is the source of the inputs of a conversation that was brought in whole.
const Imported = "import"

// An Exchange is a finished turn. Its input is empty if the agent spoke unasked.
type Exchange struct {
	Input journal.Input
	// At is when it began. Zero is now.
	At      time.Time
	Replies []Said
}

// Said is one message of the agent's.
type Said struct {
	Text string
	// At is zero if it is that of the message before.
	At time.Time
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
		id, err := e.create(ctx, spec)
		if errors.Is(err, journal.ErrStale) { // Another node was quicker.
			id, _, err = e.Journal.FindSession(ctx, spec.Created.Key)
		}
		return id, err
	})
	return id.(string), err
}

func (e *Engine) create(ctx context.Context, spec Spec) (string, error) {
	id := store.NewID()
	return id, e.hold(id, func(s *session) error {
		if spec.Created.Parent == "" {
			spec.Created.Family = id
		}
		if err := s.claim(ctx, spec.Created.Family); err != nil {
			return err
		}
		if spec.Created.Parent == "" || spec.Created.Lasting() {
			spec.Created.Mode = e.Agents.Mode(spec.Created.Agent)
		}
		if spec.Created.Guest && spec.Created.Mode == permission.Full {
			spec.Created.Mode = permission.Auto
		}
		spec.Created.Instructions = e.Vault.Redact(spec.Created.Instructions)
		now := time.Now()
		began := now
		if len(spec.Past) > 0 {
			began = cmp.Or(spec.Past[0].At, now)
		}
		s.stageAt(began, 0, spec.Created)
		if spec.fork != nil {
			s.stage(0, *spec.fork)
		}
		if spec.Settings != (journal.Changed{}) {
			s.stageAt(began, 0, spec.Settings)
		}
		for i, past := range spec.Past {
			s.stagePast(cmp.Or(past.At, now), i+1, past)
		}
		if spec.fork != nil {
			return s.commitAndRefold(ctx)
		}
		return s.commit()
	})
}

func (s *session) stagePast(at time.Time, run int, past Exchange) {
	past.Input.Text = s.Vault.Redact(past.Input.Text)
	if lodged, err := s.lodge(past.Input.Images); err == nil { // Otherwise the model still gets them, with no path.
		past.Input.Images = lodged
	}
	s.state.stamp(&past.Input)
	s.stageAt(at, run, past.Input)
	s.stageAt(at, run, journal.Started{})
	for _, said := range past.Replies {
		if at = cmp.Or(said.At, at); said.Text != "" {
			message := model.Message{Role: model.RoleAssistant, Parts: []model.Part{model.TextPart(s.Vault.Redact(said.Text))}}
			s.stageAt(at, run, journal.Reply{Reply: model.Reply{Message: message}, Use: journal.Final})
		}
	}
	s.stageAt(at, run, s.state.run.ending())
}
