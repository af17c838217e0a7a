package prompt

import (
	"slices"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
)

// clockDrift is how stale the model's idea of the time may become.
const clockDrift = 5 * time.Minute

// A History is a journal folded into the messages that a model reads. A copy
// stays as it was while the original moves on.
type History struct {
	messages []*model.Message
	// tokens is their size.
	tokens int
	// silent says that the present run is no part of the conversation.
	silent bool
	// queued holds the inputs whose runs have not started.
	queued []journal.Event
	// pending holds the steers and notes that the next request will bring. They
	// wait here so that none comes between a call and its result.
	pending []*model.Message
	// relayed is what other work has said since the last run began.
	relayed []model.Part
	// results has a place for each call of the last reply, until all are filled.
	results  []model.Part
	refusals refusals
	// reasoningRefused says that the present run goes without earlier reasoning, as it must once a quote before that is deleted.
	reasoningRefused bool
	// clock is when the model was last told the time.
	clock time.Time
	// run is the one in progress, and recalled are its memories.
	run      int
	recalled []model.Quote
	// quoted has the refs that the messages hold.
	quoted []string
	// before is what to go back to when the present run ends, if no later one may read it.
	before *History
}

// Apply folds in the next event.
func (h *History) Apply(event journal.Event) {
	switch body := event.Body.(type) {
	case journal.Input:
		if body.Steer {
			h.pending = append(h.pending, fromUser(body))
		} else if h.queued = append(h.queued, event); body.Relayed != nil && body.Retention.InContext() {
			h.relay(event, body)
		}
	case journal.Started:
		h.start(event, body)
	case journal.Request:
		h.admit()
		h.reasoningRefused = body.NoReasoning
	case journal.Failure:
		h.refusals.note(body, len(h.messages))
	case journal.Reply:
		h.reply(body)
	case journal.Receipt:
		h.fill(body)
	case journal.Interpreted:
		h.interpret(body)
	case journal.Note:
		if body.ForModel != "" {
			h.pending = append(h.pending, fromKeel(body.ForModel))
		}
	case journal.Compacted:
		h.compact(body)
	case journal.Erased:
		h.unsign(h.messages)
	case journal.Recut:
		if body.From != h.run { // Otherwise nothing before the present run has changed.
			h.unsign(h.messages)
		}
	case journal.Undone:
		if len(body.Restored)+body.MoreRestored > 0 {
			h.pending = append(h.pending, fromKeel("The user undid an earlier turn's changes to "+journal.Name(body.Restored, body.MoreRestored)+"."))
		}
	case journal.Ended:
		if _, neverStarted := h.dequeue(event.Run); !neverStarted {
			h.end(body)
		}
	}
}

// Len returns the number of messages.
func (h *History) Len() int { return len(h.messages) }

func (h *History) add(messages ...*model.Message) {
	h.messages, h.tokens = append(h.messages, messages...), h.tokens+sum(messages)
	h.quoted = append(h.quoted, refsIn(messages)...)
}

func (h *History) replace(messages []*model.Message) {
	h.messages, h.tokens, h.quoted = messages, sum(messages), refsIn(messages)
}

// unsign goes on with messages without their reasoning, which providers refuse once its signature covers a history that has changed.
func (h *History) unsign(messages []*model.Message) {
	h.replace(rewrite(messages, func(part model.Part) model.Part { return part }))
}

func (h *History) end(ended journal.Ended) {
	if h.run, h.recalled = 0, nil; h.silent {
		h.silent = false
		return
	}
	if h.reasoningRefused { // Otherwise the first request of every later run would be refused too.
		defer func() { h.unsign(h.messages) }()
		h.reasoningRefused = false
	}
	if was := h.before; was != nil {
		*h = History{queued: h.queued, relayed: slices.Concat(was.relayed, h.relayed), pending: was.pending, refusals: was.refusals, clock: was.clock}
		h.replace(slices.Clip(was.messages))
		return
	}
	h.pending = nil // Notes lapse, and the engine gives each unread steer a run of its own.
	if h.refusals.class != "" {
		h.replace(h.refusals.mend(h.messages))
	}

	// A turn that is left open would be read as part of the next.
	if n := len(h.messages); n > 0 && h.messages[n-1].Role != model.RoleAssistant {
		closing := "[This turn ended before it was finished.]"
		if ended.Status == journal.Stopped {
			closing = "[The user stopped this turn.]"
		}
		h.add(forAssistant(closing))
	}
}

func (h *History) start(event journal.Event, started journal.Started) {
	input, _ := h.dequeue(event.Run)
	if h.silent = input.Compact || input.Call != nil; h.silent {
		return
	}
	if !input.Retention.InContext() {
		h.before = new(*h)
	}
	h.run, h.recalled = event.Run, started.Recalled
	message := fromUser(input)
	message.Parts, h.relayed = slices.Concat(h.relayed, message.Parts, h.recollection()), nil
	if started.Clock != "" {
		message.Parts = append(message.Parts, fromKeel("It is "+started.Clock+".").Parts...)
		h.clock = event.At
	}
	h.add(message)
}

// Start returns the event that starts a run now. It tells the model the time
// only when that is news.
func (h *History) Start(now time.Time) journal.Started {
	if now.Sub(h.clock).Abs() < clockDrift {
		return journal.Started{}
	}
	return journal.Started{Clock: now.Format("Monday 2006-01-02 15:04 -07:00")}
}

// Next returns the input of the run that will start next.
func (h *History) Next() journal.Input { return h.queued[0].Body.(journal.Input) }

func (h *History) dequeue(run int) (input journal.Input, found bool) {
	i := slices.IndexFunc(h.queued, func(e journal.Event) bool { return e.Run == run })
	if i < 0 {
		return input, false
	}
	input = h.queued[i].Body.(journal.Input)
	h.queued = slices.Concat(h.queued[:i], h.queued[i+1:])
	return input, true
}

func (h *History) admit() {
	h.add(h.pending...)
	h.pending = nil
}

func (h *History) reply(reply journal.Reply) {
	if h.silent || reply.ByRule {
		return
	}
	if h.refusals.accept(len(h.messages)); reply.Use != journal.Empty {
		h.add(&reply.Message)
		if calls := len(reply.Message.Calls()); calls > 0 {
			h.results = make([]model.Part, calls)
		}
	}
}

func (h *History) fill(receipt journal.Receipt) {
	if h.results == nil { // The model did not make the call.
		return
	}
	h.results = slices.Clone(h.results)
	h.results[receipt.Call] = model.Part{Kind: model.KindResult, Result: &receipt.Result, Quotes: receipt.Quotes}
	if !slices.ContainsFunc(h.results, func(p model.Part) bool { return p.Result == nil }) {
		h.add(&model.Message{Role: model.RoleTool, Parts: h.results})
		h.results = nil
	}
}

func fromUser(input journal.Input) *model.Message {
	message := &model.Message{Role: model.RoleUser}
	for _, passage := range input.Preface {
		message.Parts = append(message.Parts, model.Part{Kind: model.KindText, Text: "[Keel: " + passage.Note + "]", Quotes: passage.Quotes})
	}
	for _, report := range input.Reports {
		message.Parts = append(message.Parts, reported(report))
	}
	if input.Text != "" && len(input.Reports) == 0 {
		message.Parts = append(message.Parts, model.TextPart(input.Text))
	}
	if input.ForModel != "" {
		message.Parts = append(message.Parts, model.TextPart(input.ForModel))
	}
	for _, file := range input.Files {
		message.Parts = append(message.Parts, model.TextPart("[Attached file: "+file.Path+"]"))
	}
	for _, image := range input.Images {
		if image.Path != "" {
			message.Parts = append(message.Parts, model.TextPart(attachedImage+image.Path+"]"))
		}
		message.Parts = append(message.Parts, model.Part{Kind: model.KindImage, Image: &image})
	}
	return message
}

func forUser(text string) *model.Message { return fromUser(journal.Input{Text: text}) }

func fromKeel(text string) *model.Message { return forUser("[Keel: " + text + "]") }

func forAssistant(text string) *model.Message {
	return &model.Message{Role: model.RoleAssistant, Parts: []model.Part{model.TextPart(text)}}
}
