package engine

import (
	"slices"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/prompt"
	"keel/internal/tool"
)

// A state is a session's journal, folded. Its slices are appended to or
// replaced and never edited, so a copy stays as it was.
type state struct {
	seq     int64
	created journal.Created
	facts
	history prompt.History
	// compacted says that the history has been, since the last snapshot.
	compacted bool
	queue     []run
	// run is the one that has started. Its number is 0 when there is none.
	run run
	// lastRun ended with lastEnding.
	lastRun    int
	lastEnding journal.Ended
}

// A run is what the driver must know about the work on one input.
type run struct {
	number int
	choice model.Choice
	spent  spending
	// unattended says that nobody can be asked.
	unattended bool
	readOnly   bool
	source     string
	// perceptible are the voice messages and images that have come since the last reply, and are not yet in words.
	perceptible []journal.Attachment
	// seen are the files that its input shows.
	seen []journal.Seen
	// compacts says that it is to summarise the conversation, with a focus, and do no more.
	compacts bool
	focus    string
	// only is the one call that it is to make, if it is to do no more.
	only    *model.Call
	cap     journal.Cap
	timeout time.Duration
	// seat is nil unless it is a child's.
	seat *journal.Seat
	// cautious says that it ends once it is in doubt, which is after a call with an unknown outcome.
	cautious, inDoubt bool
	// failedSummaries says why each one that it tried came to nothing.
	failedSummaries []string

	// steers are those that the model has not read.
	steers []journal.Input
	// calls are those of the last reply that have no receipt.
	calls []tool.Call
	// wait is what one of those is waiting for. Nothing else moves meanwhile, but for children.
	wait *journal.Wait
	// lastResult is nil until a call has a receipt.
	lastResult *outcome
	// answer holds every final text so far. When answered, it is complete.
	answer   string
	answered bool
	// cutOff says that the answer breaks off at the output limit.
	cutOff bool
	// partial is the text of a reply that failed midway.
	partial string

	// model was asked last. The run stays with a fallback that works.
	model string
	// failures are those since the last reply.
	failures    []journal.Failure
	noReasoning bool

	closing closing
	// windDown is why the run has only one more reply, if that is so.
	windDown string
	halt     *journal.Halted
}

func newRun(number int, input journal.Input) run {
	r := run{number: number, choice: input.Choice, unattended: input.Unattended, source: input.Source, perceptible: input.Perceptible()}
	r.only, r.cap, r.cautious, r.readOnly = input.Call, input.Cap, input.Cautious, input.ReadOnly
	r.timeout, r.seat, r.seen = input.Timeout, input.Seat, input.Seen
	if r.compacts = input.Compact; r.compacts && input.ForModel != "" {
		r.focus = "\nThe user asks you to dwell on this: " + input.ForModel
	}
	return r
}

// An outcome is a call with its result.
type outcome struct {
	model.Call
	model.Result
}

func (s *state) apply(event journal.Event) {
	s.seq = event.Seq
	s.history.Apply(event)
	s.Gauge.apply(event.Body)
	s.Seen.apply(event.Body)

	switch body := event.Body.(type) {
	case journal.Created:
		s.created, s.Mode = body, body.Mode
	case journal.Changed:
		if s.change(body); body.Model != nil {
			s.run.model = ""
		}
	case journal.Input:
		for _, group := range body.Loads {
			s.Loaded = withNew(s.Loaded, group)
		}
		if body.Steer {
			s.run.steer(body)
		} else {
			s.Runs, s.queue = event.Run, append(s.queue, newRun(event.Run, body))
		}
	case journal.Started:
		s.run = s.dequeue(event.Run)
		s.Source = s.run.source
		s.Seen.add(s.run.seen...)
	case journal.Ended:
		if s.dequeue(event.Run); s.run.number == event.Run {
			s.run = run{}
		}
		s.lastRun, s.lastEnding = event.Run, body
	case journal.Receipt:
		s.learn(body)
		s.run.apply(body)
	case journal.Erased:
		s.Runs = max(s.Runs, event.Run)
	case journal.Compacted:
		s.compacted = true
	case journal.Snapshot:
		s.compacted = false
	default:
		s.run.apply(event.Body)
	}
}

func (s *state) queued(number int) int {
	return slices.IndexFunc(s.queue, func(r run) bool { return r.number == number })
}

func (s *state) dequeue(number int) (r run) {
	if i := s.queued(number); i >= 0 {
		r, s.queue = s.queue[i], slices.Concat(s.queue[:i], s.queue[i+1:])
	}
	return r
}

func (s *state) busy() bool { return s.run.number != 0 || len(s.queue) > 0 }

// due reports whether there is work that needs nobody's answer.
func (s *state) due(now time.Time) bool {
	return s.busy() && (s.run.wait == nil || !now.Before(s.run.wait.ExpiresAt))
}

func (r *run) steer(input journal.Input) {
	r.steers, r.perceptible = append(r.steers, input), slices.Concat(r.perceptible, input.Perceptible())
}

func (r *run) apply(body journal.Body) {
	r.closing.apply(body, r)
	switch body := body.(type) {
	case journal.Request:
		r.model, r.steers, r.answered = body.Model, nil, false
	case journal.Reply:
		r.applyReply(body)
	case journal.Failure:
		r.failures = append(r.failures, body)
		r.noReasoning = r.noReasoning || body.Class == model.ClassReasoning
		if len(body.Partial) > len(r.partial) {
			r.partial = body.Partial
		}
		r.spent.time += body.Took
	case journal.AsideDone:
		r.applyAside(body)
	case journal.Interpreted:
		r.perceptible = slices.DeleteFunc(slices.Clone(r.perceptible), func(a journal.Attachment) bool { return a == body.Of })
	case journal.Intent:
		call := r.edit(body.Call)
		if call.Begun = true; len(body.Changes) > 0 {
			call.Planned = body.Changes
		}
	case journal.Wait:
		call := r.edit(body.Call)
		r.wait, call.Asked, call.Answer = &body, &body, nil
	case journal.Answer:
		r.wait, r.edit(body.Call).Answer = nil, &body
	case journal.Inner:
		r.edit(body.Call).Note(body)
	case journal.Delegated:
		call := r.edit(body.Call)
		call.Delegated, r.spent.children = &body, r.spent.children+len(body.Tasks)
		for i := range body.Tasks {
			call.Children = append(call.Children, journal.Heard{Call: body.Call, Task: i, Status: journal.Queued})
		}
	case journal.Heard:
		call := r.edit(body.Call)
		call.Children = slices.Clone(call.Children)
		call.Children[body.Task], r.inDoubt, r.answer = body, r.inDoubt || body.Unknown, r.answerWith(body.Final)
		r.spent.pay(body.Usage, body.Cost)
	case journal.Receipt:
		if r.wait != nil && r.wait.Call == body.Call { // A failed commit lost the answer.
			r.wait = nil
		}
		i := r.call(body.Call)
		r.lastResult, r.inDoubt = &outcome{r.calls[i].Call, body.Result}, r.inDoubt || body.Unknown
		r.calls = slices.Concat(r.calls[:i], r.calls[i+1:])
		r.spent.addReceipt(*r.lastResult, body.Took)
	case journal.Note:
		if r.answered = r.answered && body.ForModel == ""; body.WindDown {
			r.windDown = body.ForUser
		}
	case journal.Halted:
		if r.halt = &body; r.wait != nil {
			r.apply(journal.Answer{Call: r.wait.Call, Decision: journal.Withdrawn})
		}
	}
}

func (r *run) applyAside(done journal.AsideDone) {
	switch done.Purpose {
	case journal.ForSummary:
		if r.spent.time += done.Took; done.Error != "" {
			r.failedSummaries = append(r.failedSummaries, done.Error)
		}
	case journal.ForVision, journal.ForMedia: // A call's receipt has their time.
	default: // It is the session's, and no part of the run.
		return
	}
	r.spent.pay(done.Usage, done.Charge.Dollars())
}

func (r *run) applyReply(reply journal.Reply) {
	r.failures, r.partial, r.perceptible = nil, "", nil
	for _, unread := range r.steers {
		r.perceptible = append(r.perceptible, unread.Perceptible()...)
	}
	for i, call := range reply.Message.Calls() {
		r.calls = append(r.calls, tool.Call{Call: call, Step: r.spent.steps, Index: i, ByRule: reply.ByRule})
	}
	r.spent.addReply(reply, len(r.calls))
	if reply.Use == journal.Final {
		r.answer = r.answerWith(reply.Message.Text(model.KindText))
		r.answered, r.cutOff = true, reply.Stop == model.StopLength
	}
}

// answerWith returns the answer with one more final text.
func (r *run) answerWith(text string) string {
	if r.answer == "" || text == "" || r.cutOff {
		return r.answer + text
	}
	return r.answer + "\n\n" + text
}

func (r *run) call(index int) int {
	return slices.IndexFunc(r.calls, func(c tool.Call) bool { return c.Index == index })
}

// edit returns a call that can be changed without changing any copy of the state.
func (r *run) edit(index int) *tool.Call {
	r.calls = slices.Clone(r.calls)
	return &r.calls[r.call(index)]
}

// retryAt is when the next request may be sent.
func (r *run) retryAt() time.Time {
	if len(r.failures) == 0 {
		return time.Time{}
	}
	return r.failures[len(r.failures)-1].RetryAt
}
