package acp

import (
	"context"
	"errors"

	sdk "github.com/coder/acp-go-sdk"

	"keel/internal/client"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/markdown"
)

// Prompt takes what the user wrote, and returns when its run has ended or needs the next prompt.
func (a *agent) Prompt(ctx context.Context, r sdk.PromptRequest) (sdk.PromptResponse, error) {
	t, err := a.thread(r.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	t.change(func() { t.prompts++ })
	defer t.change(func() {
		if t.prompts--; t.prompts == 0 {
			clear(t.endings)
		}
	})
	reason := sdk.StopReasonEndTurn
	run, err := t.deliver(context.WithoutCancel(ctx), r.Prompt) // Nobody could stop a run whose id never came back.
	if run != "" && err == nil {
		reason, err = t.await(ctx, run)
	}
	if ctx.Err() != nil { // The protocol wants this, whatever else came of it.
		return sdk.PromptResponse{StopReason: sdk.StopReasonCancelled}, nil
	}
	return sdk.PromptResponse{StopReason: reason}, failure(err)
}

// Cancel is for a run that no prompt waits for. A prompt stops its own.
func (a *agent) Cancel(ctx context.Context, n sdk.CancelNotification) error {
	t, err := a.thread(n.SessionId)
	if err != nil {
		return err
	}
	return t.stop(ctx)
}

// deliver makes a prompt a command, an answer or a message, and returns the run that goes on from it, if any does.
func (t *thread) deliver(ctx context.Context, blocks []sdk.ContentBlock) (run string, _ error) {
	t.mu.Lock()
	session, asked := t.session, t.typedAnswer
	t.mu.Unlock()
	message, err := compose(ctx, t.Client, session.Dir, blocks)
	switch attached := len(message.Images)+len(message.Uploads) > 0; {
	case err != nil:
		return "", err
	case !attached && !message.Foreign && client.CommandIn(message.Text) != "":
		return t.command(ctx, session.ID, message.Text)
	case asked != nil && attached:
		return "", fault.Invalid.Mark(lang.Errorf("An answer is only text. Send it without the attachments, and those afterwards."))
	case asked != nil:
		t.change(func() { t.typedAnswer = nil })
		if _, err = t.Client.Respond(ctx, asked.ID, engine.ResponseTo(asked.Wait, message.Text)); err != nil {
			t.handBack(asked)
		}
		return asked.run, err
	}
	sent, err := t.Client.Send(ctx, session.ID, message)
	return sent.RunID, err
}

func (t *thread) command(ctx context.Context, session, line string) (run string, _ error) {
	outcome, err := t.Client.Command(ctx, session, line)
	if err != nil {
		return "", err
	}
	if outcome.Text != "" {
		t.send(sdk.UpdateAgentMessageText(markdown.Fenced("", outcome.Text) + "\n\n"))
	}
	if outcome.Session != "" && outcome.Session != session {
		ready := make(chan struct{})
		defer close(ready)
		if err := t.enter(ctx, outcome.Session, false, outcome.RunID, ready); err != nil {
			return "", err
		}
		t.showSettings()
	}
	t.offerCommands()
	return outcome.RunID, nil
}

// await returns once the editor has been sent all of a run. If ctx ends first, the run is stopped.
func (t *thread) await(ctx context.Context, run string) (sdk.StopReason, error) {
	for cancelled := ctx.Done(); ; {
		t.mu.Lock()
		end, ended := t.endings[run]
		news, broken, asked := t.news, t.broken, t.typedAnswer != nil
		t.mu.Unlock()
		switch {
		case end.status == journal.Failed:
			return "", errors.New(end.cause)
		case end.status == journal.Stopped:
			return sdk.StopReasonCancelled, nil
		case ended, asked && ctx.Err() == nil:
			return sdk.StopReasonEndTurn, nil
		case broken != nil:
			return "", broken
		}
		select {
		case <-news:
		case <-cancelled:
			if cancelled = nil; t.gone() {
				return "", ctx.Err()
			}
			if _, err := t.Client.Stop(t.alive, run); err != nil {
				return "", err
			}
		}
	}
}
