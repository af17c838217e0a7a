// Package transcript shows a journal to people. Every rule about what is an
// answer, what is progress and what is a note is applied here, so a client only
// has to put [Update]s in their place, as [Turn.Apply] does.
package transcript

import (
	"cmp"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/snip"
)

// How much of a long text a transcript shows. The journal keeps all of it.
const (
	shownResult    = 4 << 10
	shownReasoning = 32 << 10
	shownSubject   = 300
	shownFields    = 20
)

// Broken is the type of the last update of a stream that cannot go on, as when
// its session is deleted. Its Error says why.
const Broken = "broken"

// An Update is what one event or delta changes in a transcript.
type Update struct {
	// ID is 0 for a delta, which cannot be resumed from.
	ID    int64     `json:"id,omitempty"`
	Type  string    `json:"type" enum:"created,changed,input,started,interpreted,request,reply,failure,intent,inner,wait,answer,delegated,heard,receipt,note,halted,ended,undone,retained,recut,erased,blank,aside,aside_done,compacted,snapshot,delta,broken"`
	RunID string    `json:"run_id,omitempty"`
	At    time.Time `json:"at,omitzero"`

	Input     *Message            `json:"input,omitempty" doc:"Opens a turn."`
	Status    journal.Status      `json:"status,omitempty" doc:"The turn's new status."`
	Model     string              `json:"model,omitempty" doc:"The model being asked."`
	Steps     []Step              `json:"steps,omitempty" doc:"To be added to the turn."`
	Final     string              `json:"final,omitempty" doc:"A final text, which will be part of the answer."`
	Usage     model.Usage         `json:"usage,omitzero" doc:"To be added to the turn's."`
	Cost      float64             `json:"cost,omitempty" doc:"To be added to the turn's."`
	Context   *Window             `json:"context,omitempty" doc:"How full the context now is. A room of 0 is the one before."`
	Progress  *Progress           `json:"progress,omitempty" doc:"News of a call in the turn's latest reply."`
	Children  []Child             `json:"children,omitempty" doc:"News of those of one such call. Only the first of each has its name and its task."`
	Inner     *Inner              `json:"inner,omitempty" doc:"News of a call that such a call makes."`
	Wait      *journal.Wait       `json:"wait,omitempty" doc:"What the run now waits for, until its status next changes."`
	Verdict   string              `json:"verdict,omitempty" doc:"How the wait ended, for the call in progress."`
	Presented *journal.Attachment `json:"presented,omitempty" doc:"A file for the user."`
	Changes   []journal.Change    `json:"changes,omitempty" doc:"All that a call changed."`
	Undone    *journal.Undone     `json:"undone,omitempty"`
	Retention journal.Retention   `json:"retention,omitempty" enum:"standard,no_memory,not_searchable,turn_only" doc:"The turn's own, from now on."`
	Recalled  int                 `json:"recalled,omitempty" doc:"How many more memories the turn is given."`
	Answer    string              `json:"answer,omitempty" doc:"The whole answer, when the run ends."`
	Error     string              `json:"error,omitempty"`
	RetryAt   time.Time           `json:"retry_at,omitzero" doc:"When the model that failed will be asked again."`
	Settings  *journal.Changed    `json:"settings,omitempty"`
	Delta     *Delta              `json:"delta,omitempty"`
}

// Call returns the position of the call that the update has news of.
func (u Update) Call() (index int, ok bool) {
	switch {
	case u.Progress != nil:
		return u.Progress.Index, true
	case u.Inner != nil:
		return u.Inner.Call, true
	case len(u.Children) > 0:
		return u.Children[0].Call, true
	}
	return 0, false
}

// A Message is what somebody sent.
type Message struct {
	Text    string               `json:"text"`
	Images  []model.Image        `json:"images,omitempty" nullable:"false"`
	Files   []journal.Attachment `json:"files,omitempty" nullable:"false"`
	Source  string               `json:"source"`
	Relayed *journal.Relayed     `json:"relayed,omitempty" doc:"Set if nobody wrote here: the turn is what other work had to say, and the text names that work."`
	Check   bool                 `json:"check,omitempty" doc:"Set if the turn is one call that Keel makes itself, with no model asked."`
	ByAgent bool                 `json:"by_agent,omitempty" doc:"Set if another agent wrote it, and not the user."`
	Reports []journal.Report     `json:"reports,omitempty" nullable:"false" doc:"Those of workers, if that is what it brings. The text is then their heading."`
	To      []string             `json:"to,omitempty" nullable:"false" doc:"In a room, the agents whom it is for. The children of the turn's call are their answers."`
	ReplyTo *journal.ReplyTo     `json:"reply_to,omitempty"`
}

// A StepKind says what a step is.
type StepKind string

// The kinds of step.
const (
	StepReasoning StepKind = "reasoning"
	StepProgress  StepKind = "progress"
	StepCall      StepKind = "call"
	StepSteer     StepKind = "steer"
	StepNote      StepKind = "note"
)

// A Step is something that happened on the way to an answer.
type Step struct {
	Kind    StepKind             `json:"kind" enum:"reasoning,progress,call,steer,note"`
	Text    string               `json:"text,omitempty"`
	Images  []model.Image        `json:"images,omitempty" nullable:"false"`
	Files   []journal.Attachment `json:"files,omitempty" nullable:"false"`
	Call    *Call                `json:"call,omitempty"`
	Passing bool                 `json:"passing,omitempty" doc:"Marks the note of a failure after which the same model is asked again."`
}

// A Call is a tool call, and how far it has come.
type Call struct {
	Tool      string  `json:"tool"`
	Subject   string  `json:"subject" doc:"What it acts on, such as a command or a path, in one line."`
	Arguments []Field `json:"arguments,omitempty" nullable:"false" doc:"The first 20, each shortened when long."`
	Verdict   string  `json:"verdict,omitempty" doc:"How its approval or question ended, in words."`

	Checklist Checklist `json:"checklist,omitempty" nullable:"false" doc:"The one that it gives, which counts once it is done."`
	Children  []Child   `json:"children,omitempty" nullable:"false" doc:"The sessions that do its work."`
	Inner     []Inner   `json:"inner,omitempty" nullable:"false" doc:"The latest 50 calls that it has made."`
	ByRule    bool      `json:"by_rule,omitempty" doc:"Set if the project's rules make it, and no model."`
	Progress
}

// A CallStatus says how far a call has come.
type CallStatus string

// The statuses of a call.
const (
	CallPending CallStatus = "pending"
	CallWaiting CallStatus = "waiting"
	CallRunning CallStatus = "running"
	CallDone    CallStatus = "done"
	CallFailed  CallStatus = "failed"
	// CallUnknown was cut off, and may have had its effect.
	CallUnknown CallStatus = "unknown"
)

// Progress is the part of a call that changes.
type Progress struct {
	Index   int              `json:"index" doc:"The call's position in its reply."`
	Status  CallStatus       `json:"status" enum:"pending,waiting,running,done,failed,unknown"`
	Result  string           `json:"result,omitempty" doc:"Shortened when long."`
	Images  []model.Image    `json:"images,omitempty"`
	Changes []journal.Change `json:"changes,omitempty" doc:"Those that it planned. What a command changed is only the turn's."`
	Card    *journal.AppCard `json:"card,omitempty"`
	TookMS  int64            `json:"took_ms,omitempty"`
}

// A Delta is news of a step in progress. The run's next request, reply, failure
// or receipt supersedes all deltas before it.
type Delta struct {
	Kind journal.DeltaKind `json:"kind" enum:"text,reasoning,call,output,child,reset,stalled"`
	Text string            `json:"text,omitempty"`
	Call int               `json:"call,omitempty" doc:"The position of the call that printed an output, or whose child is doing this."`
	Task int               `json:"task,omitempty" doc:"That child's index."`
}

// UpdateOf returns the update for an item of a session's journal.
func UpdateOf(session string, item journal.Item) Update {
	if d := item.Delta; d != nil {
		u := Update{Type: "delta", RunID: journal.RunID{Session: session, Number: d.Run}.String(), Delta: &Delta{d.Kind, d.Text, d.Call, d.Task}}
		if d.Kind == journal.DeltaStalled {
			u.Status, u.Error = journal.Failed, d.Text
		}
		return u
	}
	event := item.Event
	u := describe(event.Body)
	u.ID, u.Type, u.At = event.Seq, event.Type(), event.At
	if event.Run != 0 {
		u.RunID = journal.RunID{Session: session, Number: event.Run}.String()
	}
	return u
}

func describe(body journal.Body) Update {
	switch body := body.(type) {
	case journal.Changed:
		return Update{Settings: &body}
	case journal.Input:
		if body.Steer {
			return Update{Steps: append([]Step{{Kind: StepSteer, Text: body.Text, Images: body.Images, Files: body.Files}}, textStep(StepNote, body.Notice)...)}
		}
		message := Message{body.Text, body.Images, body.Files, body.Source, body.Relayed, body.IsCheck(), body.ByAgent, body.Reports, body.To, body.ReplyTo}
		return Update{Status: journal.Queued, Retention: body.Retention, Input: &message, Steps: textStep(StepNote, body.Notice)}
	case journal.Retained:
		return Update{Retention: body.Retention}
	case journal.Started:
		return Update{Status: journal.Running, Recalled: len(body.Recalled)}
	case journal.Request:
		return Update{Model: body.Model, Context: &Window{body.Tokens.Total(), body.Room}}
	case journal.Reply:
		return describeReply(body)
	case journal.Failure:
		return Update{Steps: []Step{{Kind: StepNote, Text: body.Message, Passing: !body.RetryAt.IsZero()}}, RetryAt: body.RetryAt}
	case journal.Intent:
		return Update{Progress: &Progress{Index: body.Call, Status: CallRunning}}
	case journal.Wait:
		return Update{Status: journal.Waiting, Wait: &body, Progress: &Progress{Index: body.Call, Status: CallWaiting}}
	case journal.Answer:
		return Update{Status: journal.Running, Verdict: Verdict(body.Decision, body.Text), Progress: &Progress{Index: body.Call, Status: CallPending}}
	case journal.Inner:
		return describeInner(body)
	case journal.Delegated:
		return describeDelegation(body)
	case journal.Heard:
		return describeChild(body)
	case journal.Receipt:
		return describeReceipt(body)
	case journal.Halted:
		return Update{Status: journal.Running} // If it was waiting, it no longer is.
	case journal.Compacted:
		return describeCompaction(body)
	case journal.AsideDone:
		u := Update{Usage: body.Usage, Cost: body.Charge.Dollars()}
		if body.Error != "" && body.Purpose == journal.ForSummary {
			u.Steps = textStep(StepNote, lang.T("A summary of the conversation failed, and nothing was lost. %s", body.Error))
		}
		return u
	case journal.Interpreted:
		return Update{Steps: textStep(StepNote, describeInterpreted(body)), Recalled: len(body.Recalled)}
	case journal.Undone:
		return Update{Undone: &body}
	case journal.Note:
		return Update{Steps: textStep(StepNote, body.ForUser)}
	case journal.Ended:
		return Update{Status: body.Status, Answer: body.Answer, Error: body.Error}
	}
	return Update{}
}

func describeInterpreted(i journal.Interpreted) string {
	switch {
	case i.Error != "":
		return lang.T("%s could not be put into words, and is kept. %s", i.Of.Name(), i.Error)
	case i.Of.Voice:
		return lang.T("Transcript: %s", i.Text)
	}
	return ""
}

func describeReply(reply journal.Reply) Update {
	u := Update{Usage: reply.Usage, Cost: reply.Charge.Dollars(), Steps: textStep(StepReasoning, shorten(reply.Message.Text(model.KindReasoning), shownReasoning))}
	if text := reply.Message.Text(model.KindText); reply.Use == journal.Final {
		u.Final = text
	} else {
		u.Steps = append(u.Steps, textStep(StepProgress, shorten(text, shownReasoning))...)
	}
	if reply.Usage.Input > 0 {
		u.Context = &Window{Used: reply.Usage.Input + reply.Usage.Output - reply.Usage.Reasoning}
	}
	for i, call := range reply.Message.Calls() {
		fields := fieldsOf(call.Arguments, func(text string) string { return shorten(text, shownResult) })
		shown := &Call{Tool: call.Name, ByRule: reply.ByRule, Arguments: fields[:min(len(fields), shownFields)], Progress: Progress{Index: i, Status: CallPending}}
		shown.Subject, shown.Checklist = call.Subject(), checklistOf(call.Name, call.Arguments)
		u.Steps = append(u.Steps, Step{Kind: StepCall, Call: shown})
	}
	return u
}

func describeCompaction(c journal.Compacted) Update {
	switch {
	case c.Summarised > 0:
		return Update{Context: &Window{}, Steps: textStep(StepNote, lang.T("The model now gets the earlier conversation as a summary. All of it is still stored."))}
	case c.CutTo > 0:
		return Update{Steps: textStep(StepNote, lang.T("The latest message does not fit the model's window, so it gets only the start and the end."))}
	}
	return Update{}
}

func describeReceipt(r journal.Receipt) Update {
	p := Progress{Index: r.Call, Status: CallDone, Result: shorten(cmp.Or(r.Shown, r.Text), shownResult), Images: r.Images, Card: r.Card, TookMS: r.Took.Milliseconds()}
	for _, change := range r.Changes {
		if !change.Found {
			p.Changes = append(p.Changes, change)
		}
	}
	u := Update{Progress: &p, Changes: r.Changes, Presented: r.Presented, Recalled: r.Recalled, Steps: textStep(StepNote, r.Notice)}
	if r.Unknown {
		p.Status = CallUnknown
		u.Steps = textStep(StepNote, lang.T("A call was interrupted, so its outcome is unknown. It was not run again."))
	} else if r.Failed {
		p.Status = CallFailed
	}
	return u
}

func textStep(kind StepKind, text string) []Step {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return []Step{{Kind: kind, Text: text}}
}

func shorten(text string, limit int) string { return snip.Ends(text, limit, "\n…\n") }
