package engine

import (
	"context"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/prompt"
	"keel/internal/store"
)

// aside asks a model one thing on the session's account, with neither its brief
// nor its tools. The answer is empty if it failed, and the journal says why. An
// error is the journal's own.
func (s *session) aside(ctx context.Context, run int, m model.Model, purpose journal.Errand, instructions, text string) (string, error) {
	event := journal.Aside{ID: store.NewID(), Purpose: purpose}
	done := journal.AsideDone{ID: event.ID, Purpose: purpose}
	builder := prompt.NewBuilder(s.Blobs, s.state.created.Family)
	var body []byte
	_, err := builder.Frame(prompt.Brief{Sections: []prompt.Section{{Name: string(purpose), Text: instructions}}}, nil)
	if err == nil {
		event.Input, err = s.Blobs.Put([]byte(text))
	}
	if err == nil {
		body, event.Request, err = builder.Build(m, prompt.Aside(text), prompt.Options{Thinking: model.ThinkingOff})
	}

	var reply model.Reply
	if err == nil {
		s.stage(run, event)
		if err := s.commit(); err != nil {
			return "", err
		}
		start := time.Now()
		s.unlocked(func() { reply, err = m.Stream(ctx, s.id, body, nil) })
		done.Usage, done.Charge, done.Took = reply.Usage, s.charge(m, reply.Usage), time.Since(start)
	}
	answer := strings.TrimSpace(reply.Message.Text(model.KindText))
	switch {
	case ctx.Err() != nil:
		return "", nil //nolint:nilerr // A stop is no failure; the driver sees it next.
	case err != nil:
		answer, done.Error = "", s.Vault.Redact(err.Error())
	case answer == "" || reply.Stop != "":
		answer, done.Error = "", lang.T("%s gave an empty or unfinished reply.", m.Name())
	}
	s.stage(run, done)
	return answer, nil
}

// charge says whom some usage is counted against.
func (s *session) charge(m model.Model, usage model.Usage) *journal.Charge {
	return &journal.Charge{Model: m.Name(), Agent: s.state.created.Agent, Channel: s.state.Source, Cost: m.Traits().Price.Of(usage)}
}
