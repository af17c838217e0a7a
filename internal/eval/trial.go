package eval

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"keel/internal/api"
	"keel/internal/client"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/transcript"
)

// Why a trial is cut short.
var (
	errSteps = errors.New("out of steps")
	errTime  = errors.New("out of time")
)

// A trial is one model's go at one task.
type trial struct {
	*scratch
	task     Task
	began    time.Time
	sessions []string
	turns    []transcript.Turn
}

// try has a model do a task in an empty folder. Its error is no fault of the model's.
func (e *Eval) try(ctx context.Context, dir string, choice model.Choice, task Task) (r Result, err error) {
	lasting := context.WithoutCancel(ctx) // What was spent on a task that is stopped still counts.
	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	m, t := &meter{most: e.Steps, over: func() { stop(errSteps) }}, &trial{task: task}
	if t.scratch, err = e.open(lasting, dir, task, m.observe); err != nil {
		return r, err
	}
	t.began = time.Now()
	timer := time.AfterFunc(e.Time, func() { stop(errTime) })
	err = t.talk(working, lasting, choice)
	timer.Stop()
	took, cut := time.Since(t.began), context.Cause(working)

	done := err == nil && len(t.turns) == len(task.Says) && t.last().Status == journal.Completed && !errors.Is(cut, errSteps)
	if done {
		r, err = t.judge(lasting)
	}
	if e.Keep {
		err = errors.Join(err, t.record(lasting, filepath.Join(dir, "transcript.md")))
	}
	err = errors.Join(err, t.close())
	read := m.reading() // Only now, since a client hears of a turn's end before the meter has had its last events.
	if !done {
		r = e.unfinished(t.last(), read, cut)
	}
	r.Task, r.Spent = task.Name, read.Spent
	r.Seconds = float64(took.Milliseconds()) / 1000
	return r, err
}

func (t *trial) last() (turn transcript.Turn) {
	if len(t.turns) > 0 {
		turn = t.turns[len(t.turns)-1]
	}
	return turn
}

// talk sends the task's messages, until a turn does not complete or ctx ends.
func (t *trial) talk(ctx, lasting context.Context, choice model.Choice) error {
	for _, text := range t.task.Says {
		if ended(ctx) {
			break
		}
		if t.sessions == nil || t.task.brief.Apart {
			session, err := t.client.CreateSession(lasting, api.NewSession{Dir: t.workspace.Dir})
			if err != nil {
				return err
			}
			t.sessions = append(t.sessions, session.ID)
		}
		talk := client.Conversation{Client: t.client, ID: t.sessions[len(t.sessions)-1]}
		_, sent, err := talk.Say(lasting, api.NewMessage{Text: text, Choice: choice, Unattended: true})
		if err != nil {
			return err
		}
		var turn transcript.Turn
		if err := talk.Await(ctx, lasting, sent, turn.Apply); err != nil {
			return err
		}
		if t.turns = append(t.turns, turn); turn.Status != journal.Completed {
			break
		}
	}
	return nil
}

// unfinished tells a model that failed to finish from one that gave no answer.
func (e *Eval) unfinished(last transcript.Turn, read reading, cut error) Result {
	switch failure := read.failure; {
	case errors.Is(cut, errSteps):
		return Result{Status: Failed, Reason: lang.T("It was not done after %d steps; --steps allows more.", e.Steps)}
	case cut != nil && !errors.Is(cut, errTime):
		return Result{Status: Stopped}
	case failure != nil && (failure.Class != model.ClassOverflow || read.Steps == 0):
		// A server can choke on one reply of its model's, and be well for the next task.
		passing := failure.Class == model.ClassTransient || failure.Class == model.ClassRejected
		return Result{Status: Unanswered, Reason: failure.Message, lasting: !passing}
	case cut != nil && read.Steps == 0:
		return Result{Status: Unanswered, Reason: lang.T("No reply was complete after %s. If the model is slow, raise --timeout.", e.Time)}
	case cut != nil:
		return Result{Status: Failed, Reason: lang.T("It was not done after %s; --timeout allows more.", e.Time)}
	}
	return Result{Status: Failed, Reason: cmp.Or(last.Error, string(last.Status))}
}

// record writes what was said and called.
func (t *trial) record(ctx context.Context, path string) error {
	var all bytes.Buffer
	for _, session := range t.sessions {
		if err := t.client.Export(ctx, session, &all); err != nil {
			return err
		}
		all.WriteByte('\n')
	}
	return os.WriteFile(path, all.Bytes(), 0o600)
}
