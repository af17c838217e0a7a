package engine

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/prompt"
	"keel/internal/store"
)

// An answer is what came of an aside.
type answer struct {
	text string
	// tooLong says that the request was refused for its size.
	tooLong bool
	failure string
}

// A Question is what an aside asks.
type Question struct {
	Purpose            journal.Errand
	Instructions, Text string
	// Quotes and Images follow the text.
	Quotes []model.Quote
	Images []model.Image
	// ReadAt is the session's last event when the text was copied from it, if it was.
	ReadAt int64
}

func (e *Engine) asideHere(ctx context.Context, id string, q Question) (reply string, err error) {
	err = e.with(ctx, id, func(s *session) error {
		if err := s.checkUnchanged(ctx, q.ReadAt); err != nil {
			return err
		}
		if err := refusal(s.overDailyCap(ctx)); err != nil {
			return err
		}
		m, err := s.cheapModel(ctx)
		if err != nil {
			return err
		}
		got, err := s.aside(ctx, 0, m, q)
		if err = cmp.Or(err, s.commit(), ctx.Err()); err != nil {
			return err
		}
		if reply = got.text; got.tooLong {
			return fault.TooLarge.Mark(errors.New(got.failure))
		} else if reply == "" {
			return errors.New(got.failure)
		}
		return nil
	})
	return reply, err
}

// checkUnchanged fails if a turn has been deleted or withheld since an event. A copy
// that was made before would be sent all the same, and stored where no erasure looks for it.
func (s *session) checkUnchanged(ctx context.Context, since int64) error {
	if since == 0 {
		return nil
	}
	for event, err := range s.Journal.Events(ctx, s.id, since, s.saved.seq) {
		if err != nil {
			return err
		} else if event.Withdraws() {
			return lang.Errorf("A turn that it had read was deleted or withheld meanwhile.")
		}
	}
	return nil
}

// cheapModel returns the helper, or else the model that answered last. That one has
// read the conversation already, and the user may be keeping it from the default one.
func (s *session) cheapModel(ctx context.Context) (model.Model, error) {
	route, err := s.route(ctx, model.Choice{Model: s.state.Gauge.Model})
	if err != nil {
		return nil, err
	}
	return s.Models.Open(cmp.Or(route.Helper, route.Models[0]))
}

// aside asks a model one thing on the session's account, with neither its brief
// nor its tools. The answer is empty if it failed, and the journal says why. An
// error is the journal's own.
func (s *session) aside(ctx context.Context, run int, m model.Model, q Question) (answer, error) {
	event := journal.Aside{ID: store.NewID(), Purpose: q.Purpose, Quotes: q.Quotes, Images: q.Images}
	done := journal.AsideDone{ID: event.ID, Purpose: q.Purpose}
	builder := prompt.NewBuilder(s.Blobs, &s.Sources, s.state.created.Family)
	var body []byte
	refolds := s.refolds
	_, err := builder.Frame(prompt.Brief{Sections: []prompt.Section{{Name: string(q.Purpose), Text: q.Instructions}}}, nil)
	if err == nil {
		event.Input, err = s.Blobs.Put([]byte(q.Text))
	}
	if err == nil {
		body, event.Request, err = builder.Build(ctx, m, prompt.Aside(q.Text, q.Quotes, q.Images), prompt.Options{Thinking: model.ThinkingOff})
	}

	var reply model.Reply
	if err == nil {
		s.stage(run, event)
		if err := s.commit(); err != nil {
			return answer{}, err
		}
		start := time.Now()
		s.unlocked(func() { reply, err = streamWithAnyKey(ctx, m, s.id, body) })
		if done.Took = time.Since(start); err == nil {
			done.Usage, done.Charge = reply.Usage, s.charge(m, reply.Usage)
		}
	}
	got := answer{text: strings.TrimSpace(reply.Message.Text(model.KindText))}
	switch failure, classed := errors.AsType[*model.Error](err); {
	case ctx.Err() != nil:
		return answer{}, nil //nolint:nilerr // Being stopped is no fault of the journal's.
	case err != nil:
		got, done.Error = answer{tooLong: classed && failure.Class == model.ClassOverflow}, s.Vault.Redact(err.Error())
	case got.text == "" || reply.Stop != "":
		got, done.Error = answer{}, lang.T("%s gave an empty or unfinished reply.", m.Name())
	case refolds != s.refolds:
		got, done.Error = answer{}, lang.T("A turn that it had read was deleted or withheld meanwhile.")
	}
	got.failure = done.Error
	s.stage(run, done)
	return got, nil
}

// Generate asks the default model, or else its fallbacks, for a text that is no part of any
// session. It is counted as [Engine.Spend] does, and recorded nowhere else.
func (e *Engine) Generate(ctx context.Context, payer journal.RunID, instructions, text string) (string, error) {
	route, err := e.Models.Route(ctx, model.Choice{}, model.Choice{}, "", permission.DefaultAgent)
	if err := cmp.Or(err, e.CheckCaps(ctx, payer)); err != nil {
		return "", err
	}
	message := &model.Message{Role: model.RoleUser, Parts: []model.Part{model.TextPart(e.Vault.Redact(text))}}
	request := model.Request{Session: store.NewID(), System: e.Vault.Redact(instructions), Messages: []*model.Message{message}, Thinking: model.ThinkingOff}
	return model.FirstOf(ctx, route.Models, func(name string) (string, error) {
		m, err := e.Models.Open(name)
		if err != nil {
			return "", err
		}
		body, err := m.Encode(request, nil)
		if err != nil {
			return "", err
		}
		reply, err := streamWithAnyKey(ctx, m, request.Session, body)
		if err == nil {
			err = e.Spend(ctx, payer, m, reply.Usage)
		}
		got := strings.TrimSpace(reply.Message.Text(model.KindText))
		if err == nil && (got == "" || reply.Stop != "") {
			err = lang.Errorf("%s gave an empty or unfinished reply.", m.Name())
		}
		return got, err
	})
}

// streamWithAnyKey passes over the keys that fail, which say nothing of the request.
func streamWithAnyKey(ctx context.Context, m model.Model, session string, body []byte) (model.Reply, error) {
	for {
		reply, err := m.Stream(ctx, session, body, nil)
		if failure, ok := errors.AsType[*model.Error](err); !ok || !failure.Again {
			return reply, err
		}
	}
}

// charge says whom some usage is counted against.
func (s *session) charge(m model.Model, usage model.Usage) *journal.Charge {
	return &journal.Charge{Model: m.Name(), Agent: s.state.created.Agent, Channel: s.state.Source, Cost: m.Traits().Price.Of(usage)}
}
