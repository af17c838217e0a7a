package engine

import (
	"context"
	"errors"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/prompt"
)

// ask makes one request of one model. Compactions, retries and fallbacks are steps of their own,
// so each is recorded, and each sees the steers that came in meanwhile.
func (s *session) ask(ctx context.Context) error {
	if !s.withinDailyCap(ctx) {
		return nil
	}
	p, ready := s.prepare(ctx)
	if !ready {
		return nil
	}
	if file, found := s.imperceptible(p); found {
		return s.interpret(ctx, file)
	}
	if fits, err := s.makeRoom(ctx, p); !fits {
		return err
	}
	r, m := &s.state.run, p.Model
	body, request, err := s.builder.Build(ctx, m, s.state.history, prompt.Options{Thinking: p.route.Thinking, NoTools: r.windDown != "", NoReasoning: r.noReasoning})
	if err != nil {
		s.stage(r.number, s.failed(m.Name(), err, &draft{}))
		return nil //nolint:nilerr // It is recorded as the step's outcome.
	}
	request.Room, request.OwnBrief = m.Traits().Room(), s.state.created.Instructions != ""
	s.stage(r.number, request)
	if err := s.commit(); err != nil {
		return err
	}

	var reply model.Reply
	name, number := m.Name(), r.number
	d := &draft{journal: s.Journal, session: s.id, run: number, request: s.state.seq, echo: s.echo()}
	d.echo(journal.Delta{Kind: journal.DeltaReset})
	s.unlocked(func() { reply, err = d.stream(ctx, m, body) })

	switch {
	case err == nil:
		reply.Message.Origin = name
		event := journal.Reply{Reply: reply, Use: r.use(reply, p.tools), Charge: s.charge(m, reply.Usage), Took: d.took}
		var reaction []journal.Body
		if r.halt == nil {
			reaction = r.react(event)
		}
		s.stage(number, event)
		s.stage(number, reaction...)
	case ctx.Err() == nil:
		s.stage(number, s.failed(name, err, d))
	case r.halt != nil && strings.TrimSpace(d.text.String()) != "":
		s.stage(number, d.asReply(name)) // The user has read it, so it stays.
	}
	return nil
}

func (s *session) failed(name string, err error, d *draft) journal.Failure {
	failure := journal.Failure{Model: name, Took: d.took, Unsent: d.request == 0, Error: model.Error{Class: model.ClassInvalid, Message: err.Error()}}
	if classed, ok := errors.AsType[*model.Error](err); ok {
		failure.Error = *classed
	}
	if failure.Message = s.Vault.Redact(failure.Message); !d.calling {
		failure.Partial = d.text.String()
	}
	failure.RetryAt = s.state.run.retryAfter(failure, time.Now())
	return failure
}

// A draft is a reply that is arriving.
type draft struct {
	journal *journal.Journal
	session string
	run     int
	request int64
	echo    func(journal.Delta)

	text    strings.Builder
	calling bool
	took    time.Duration
}

func (d *draft) stream(ctx context.Context, m model.Model, body []byte) (model.Reply, error) {
	defer func(start time.Time) { d.took = time.Since(start) }(time.Now())
	return m.Stream(ctx, d.session, body, func(delta model.Delta) {
		kind := journal.DeltaReasoning
		switch delta.Kind {
		case model.KindText:
			kind = journal.DeltaText
			d.text.WriteString(delta.Text)
		case model.KindCall:
			kind, d.calling = journal.DeltaCall, true
		}
		news := journal.Delta{Kind: kind, Run: d.run, After: d.request, Text: delta.Text}
		d.journal.Broadcast(d.session, news)
		d.echo(news)
	})
}

// asReply keeps the text of a reply that was stopped.
func (d *draft) asReply(origin string) journal.Reply {
	reply := journal.Reply{Use: journal.Final, Took: d.took}
	if d.calling {
		reply.Use = journal.Progress
	}
	reply.Message = model.Message{Role: model.RoleAssistant, Origin: origin, Parts: []model.Part{model.TextPart(d.text.String())}}
	return reply
}
