package acp

import (
	"context"
	"slices"
	"strings"
	"unicode"

	sdk "github.com/coder/acp-go-sdk"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/transcript"
)

// A relay turns a session's updates into the editor's. Only its follower uses it.
type relay struct {
	*thread
	ctx context.Context
	dir string
	// turns are those that have not ended.
	turns map[string]*turn
	// withdraw takes back the request that the editor has open, if it has one.
	withdraw func()
}

// A turn is one with what the editor has been sent of it.
type turn struct {
	transcript.Turn
	text, thought stream
	// said are the whole texts so far, and inText says that the editor's last news was one.
	said   []string
	inText bool
	// output is what each running call has printed, and doing what each child is, by its call and its index.
	output map[int]string
	doing  map[[2]int]string
}

// A stream is a text that arrives in pieces, which may begin again. An editor can only append.
type stream struct {
	sent    strings.Builder
	arrived int
}

// add returns the part of a piece that is new.
func (s *stream) add(piece string) string {
	repeated := min(s.sent.Len()-s.arrived, len(piece))
	s.arrived += len(piece)
	s.sent.WriteString(piece[repeated:])
	return piece[repeated:]
}

// rest returns what the pieces lacked of the whole.
func (s *stream) rest(whole string) string {
	if rest, ok := strings.CutPrefix(strings.TrimLeftFunc(whole, unicode.IsSpace), strings.TrimLeftFunc(s.sent.String(), unicode.IsSpace)); ok {
		return rest
	}
	return ""
}

// recall takes in a turn as it stands, and shows it if the editor lacks it.
func (r *relay) recall(past transcript.Turn, show bool) {
	t := &turn{Turn: past, output: map[int]string{}, doing: map[[2]int]string{}}
	if t.Status.Open() {
		r.turns[t.RunID] = t
	}
	if t.Status == journal.Running || t.Status == journal.Waiting {
		r.change(func() { r.running = t.RunID })
	}
	if !show {
		return
	}
	r.send(sdk.UpdateUserMessageText(t.Input.Text))
	r.showSteps(t, t.Steps)
	r.showPlan(t)
	if r.showEnd(t, true); !t.Status.Open() {
		r.release(t)
	}
}

// follow returns when the relay's context ends, or with the reason why it cannot go on.
func (r *relay) follow(session string, after int64) error {
	defer func() { r.withdraw() }()
	var unfinished []string
	for run, t := range r.turns {
		if t.Wait != nil {
			r.ask(t)
		} else {
			unfinished = append(unfinished, run)
		}
	}
	for u, err := range r.Client.Follow(r.ctx, session, after, unfinished...) {
		if err != nil {
			return err
		}
		if u.Settings != nil {
			r.changed(*u.Settings)
		}
		if u.Input != nil {
			r.recall(transcript.Turn{RunID: u.RunID, Status: u.Status}, false)
		}
		if t := r.turns[u.RunID]; t != nil {
			r.apply(t, u)
		}
	}
	return nil
}

func (r *relay) apply(t *turn, u transcript.Update) {
	if t.Wait != nil && u.Status != "" {
		r.withdraw()
	}
	if t.Apply(u); u.Input != nil && u.Input.Source != Source {
		r.send(sdk.UpdateUserMessageText(u.Input.Text))
	}
	if u.Delta != nil {
		r.showDelta(t, *u.Delta)
	}
	r.showSteps(t, u.Steps)
	if u.Final != "" {
		r.showText(t, u.Final)
	}
	if u.Type == "request" || u.Type == "reply" || u.Type == "failure" {
		t.text, t.thought = stream{}, stream{}
	}
	if index, ok := u.Call(); ok && t.Call(index) != nil {
		if len(u.Changes) > 0 { // The call itself has only those that it planned, and none of a command's.
			t.Call(index).Changes = slices.DeleteFunc(u.Changes, unshown)
		}
		if r.showCall(t, t.Call(index)); t.Call(index).Accepted() != nil {
			r.showPlan(t)
		}
	}
	if u.Wait != nil {
		r.ask(t)
	}
	switch {
	case u.Status == journal.Running:
		r.change(func() { r.running = u.RunID })
	case u.Status != "" && !u.Status.Open():
		r.end(t)
	}
}

func (r *relay) end(t *turn) {
	delete(r.turns, t.RunID)
	r.mu.Lock()
	awaited := r.prompts > 0
	r.mu.Unlock()
	r.showEnd(t, !awaited || t.Status != journal.Failed) // A prompt fails with the cause.
	if w := t.Context; w != nil && w.Room > 0 {
		r.send(sdk.SessionUpdate{UsageUpdate: &sdk.SessionUsageUpdate{Used: int64(w.Used), Size: int64(w.Room)}})
	}
	r.release(t)
}

// release lets go the prompts that wait for a turn which has ended.
func (r *relay) release(t *turn) {
	r.change(func() {
		if r.running == t.RunID {
			r.running = ""
		}
		if r.prompts > 0 {
			r.endings[t.RunID] = ending{t.Status, t.Error}
		}
	})
}

func (r *relay) showDelta(t *turn, d transcript.Delta) {
	const keptOutput = 4 << 10
	switch d.Kind {
	case journal.DeltaText:
		begins := t.text.sent.Len() == 0
		r.write(t, t.text.add(d.Text), begins)
	case journal.DeltaReasoning:
		r.think(t, t.thought.add(d.Text))
	case journal.DeltaReset:
		t.text.arrived, t.thought.arrived = 0, 0
		clear(t.output)
	case journal.DeltaOutput:
		output := t.output[d.Call] + d.Text
		t.output[d.Call] = snip.Tail(output, keptOutput)
		r.showCall(t, t.Call(d.Call))
	case journal.DeltaChild:
		t.doing[[2]int{d.Call, d.Task}] = d.Text
		r.showCall(t, t.Call(d.Call))
	default:
	}
}

func (r *relay) showSteps(t *turn, steps []transcript.Step) {
	for _, step := range steps {
		switch step.Kind {
		case transcript.StepReasoning:
			r.think(t, t.thought.rest(step.Text))
		case transcript.StepProgress:
			r.showText(t, step.Text)
		case transcript.StepNote:
			r.write(t, snip.Quoted(step.Text), true)
		case transcript.StepSteer:
			t.inText = false
			r.send(sdk.UpdateUserMessageText(step.Text))
		case transcript.StepCall:
			t.inText = false
			delete(t.output, step.Call.Index)
			r.startCall(t, step.Call)
		}
	}
}

// showText completes a text that may have been streamed.
func (r *relay) showText(t *turn, whole string) {
	r.write(t, t.text.rest(whole), t.text.sent.Len() == 0)
	t.said, t.text = append(t.said, whole), stream{}
}

// showEnd adds what the answer has beyond the texts so far.
func (r *relay) showEnd(t *turn, withError bool) {
	rest := t.Answer
	for _, text := range append(t.said, t.text.sent.String()) {
		rest = strings.TrimPrefix(strings.TrimSpace(rest), strings.TrimSpace(text))
	}
	r.write(t, strings.TrimSpace(rest), true)
	for _, file := range t.Presented {
		r.write(t, snip.Quoted(lang.T("A file for you: %s", r.absolute(file.Path))), true)
	}
	if withError && t.Error != "" {
		r.write(t, snip.Quoted(t.Error), true)
	}
}

// write adds to the agent's message, in a paragraph of its own if it begins one.
func (r *relay) write(t *turn, text string, begins bool) {
	if text == "" {
		return
	}
	if begins && t.inText {
		text = "\n\n" + text
	}
	t.inText = true
	r.send(sdk.UpdateAgentMessageText(text))
}

func (r *relay) think(t *turn, text string) {
	if text != "" {
		t.inText = false
		r.send(sdk.UpdateAgentThoughtText(text))
	}
}

func (r *relay) showPlan(t *turn) {
	statuses := map[transcript.TodoState]sdk.PlanEntryStatus{
		transcript.TodoAhead: sdk.PlanEntryStatusPending, transcript.TodoDoing: sdk.PlanEntryStatusInProgress, transcript.TodoDone: sdk.PlanEntryStatusCompleted,
	}
	var entries []sdk.PlanEntry
	for _, todo := range t.Checklist {
		entries = append(entries, sdk.PlanEntry{Content: todo.Text, Status: statuses[todo.State], Priority: sdk.PlanEntryPriorityMedium})
	}
	if len(entries) > 0 {
		r.send(sdk.UpdatePlan(entries...))
	}
}
