// Package codemode lets a model write a script that calls its tools, so that only the
// script's result enters the context. Each of those calls passes the gate by itself.
package codemode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/script"
	"keel/internal/snip"
	"keel/internal/tool"
)

const (
	name           = "codemode"
	defaultTimeout = 300 // Seconds.
	// callsAtOnce is how many of a script's calls run side by side. The rest wait their turn.
	callsAtOnce = 8
	// listedCalls is how many the model is told of, when a script ends early.
	listedCalls = 50
)

type args struct {
	Code    string `json:"code" minLength:"1" maxLength:"200000"`
	Timeout int    `json:"timeout,omitempty" minimum:"0" maximum:"3600" doc:"Seconds, default 300"`
}

func (args) Targets() []permission.Target { return nil }

// Group returns the group that holds the tool.
func Group() tool.Group {
	const description = "Run the body of an async JavaScript function. `await tools.NAME(args)` calls any of your tools, and gives its text or throws. " +
		"Use loops and Promise.all. You get only what it returns or logs. It has no other I/O, no imports and no timers."
	return tool.Fixed(name, "script many calls, read only the result", tool.New(name, description, tool.Other, run))
}

func run(ctx context.Context, env tool.Env, a args) (tool.Result, error) {
	seconds := cmp.Or(a.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second, fmt.Errorf("it timed out after %d s", seconds))
	defer cancel()
	r := runner{env: env, ended: make(chan ending)}
	err := r.drive(ctx, a.Code)
	for r.running > 0 { // What has begun is seen through, so that its outcome is known.
		r.note(<-r.ended)
	}
	text := tool.Lines(r.log.String(), r.returned)
	if err == nil && len(r.unheeded) > 0 {
		return tool.Result{Text: tool.Lines(text, "The script did not await these calls, which failed:", strings.Join(r.unheeded, "\n")), Failed: true}, nil
	} else if err == nil {
		return tool.Result{Text: cmp.Or(text, "[The script returned nothing.]")}, nil
	}
	advice := ""
	if errors.Is(err, tool.ErrMustWait) {
		advice = "Make that call by itself, outside a script, and then go on from there."
	}
	return tool.Result{Text: tool.Lines(text, fmt.Sprintf("The script ended early: %v", err), advice, r.account()), Failed: true}, nil
}

// A runner carries a script's calls to the gate, and their outcomes back.
type runner struct {
	env     tool.Env
	queue   []script.Call
	running int
	ended   chan ending

	log      strings.Builder
	returned string
	// made has a line for each call that has ended, and unheeded for each that failed after the script had returned.
	made, unheeded []string
}

// An ending is what came of a call. With an error it was not made.
type ending struct {
	call    script.Call
	receipt journal.Receipt
	err     error
}

// drive returns once the script has and no call is left, or else why it cannot go on.
func (r *runner) drive(ctx context.Context, code string) error {
	s, progress, err := script.Start(ctx, code)
	if err != nil {
		return err
	}
	defer s.Close()
	for hasReturned := false; err == nil; {
		if r.log.Len() < tool.MaxInnerResult { // A script can get round its own limit.
			r.log.WriteString(progress.Log)
		}
		if progress.Thrown != "" {
			return errors.New(progress.Thrown)
		} else if progress.Returned != nil {
			hasReturned, r.returned = true, *progress.Returned
		}
		if r.launch(ctx, progress.Calls); r.running == 0 && hasReturned {
			return nil
		} else if r.running == 0 {
			return errors.New("it awaits a promise that nothing will settle")
		}
		e := <-r.ended
		if r.note(e); e.err != nil {
			return fmt.Errorf("%s was not run, as %w", line(e.call), e.err)
		}
		if hasReturned && e.receipt.Failed {
			r.unheeded = append(r.unheeded, r.made[len(r.made)-1])
		}
		progress, err = s.Settle(outcomeOf(e))
	}
	return err
}

// launch queues calls, and starts as many as may run.
func (r *runner) launch(ctx context.Context, calls []script.Call) {
	for r.queue = append(r.queue, calls...); len(r.queue) > 0 && r.running < callsAtOnce; r.queue, r.running = r.queue[1:], r.running+1 {
		go func(e ending) {
			if e.call.Name == name {
				e.err = errors.New("a script cannot run another")
			} else {
				e.receipt, e.err = r.env.Call(ctx, model.Call{Name: e.call.Name, Arguments: e.call.Arguments})
			}
			r.ended <- e
		}(ending{call: r.queue[0]})
	}
}

func (r *runner) note(e ending) {
	if r.running--; e.err != nil {
		return
	}
	how := "done"
	if e.receipt.Failed {
		how = "failed"
	}
	r.made = append(r.made, fmt.Sprintf("- %s: %s: %q", line(e.call), how, snip.Ends(e.receipt.Text, 200, "…")))
}

func line(call script.Call) string {
	return model.Call{Name: call.Name, Arguments: call.Arguments}.Line()
}

func outcomeOf(e ending) script.Outcome {
	o := script.Outcome{ID: e.call.ID, Text: e.receipt.Text, Failed: e.receipt.Failed}
	switch {
	case len(e.receipt.Quotes) > 0: // A script could copy them into a journal, from where no deleting of their source removes them.
		o.Text, o.Failed = "what "+e.call.Name+" finds cannot be given to a script; call it by itself", true
	case len(o.Text) > tool.MaxInnerResult:
		o.Text, o.Failed = fmt.Sprintf("the call was made, but its result is over %d MB", tool.MaxInnerResult>>20), true
	}
	return o
}

// account lists the calls that were made, so that the model need repeat none.
func (r *runner) account() string {
	if len(r.made) == 0 {
		return "It had made no call."
	}
	last := r.made[max(0, len(r.made)-listedCalls):]
	return fmt.Sprintf("It had made %d calls, which stand. The last %d:\n%s", len(r.made), len(last), strings.Join(last, "\n"))
}
