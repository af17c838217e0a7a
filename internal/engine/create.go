package engine

import (
	"cmp"
	"context"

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
