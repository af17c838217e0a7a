package acp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/markdown"
	"keel/internal/snip"
	"keel/internal/transcript"
)

// An openWait is one that the editor's user is asked about.
type openWait struct {
	journal.Wait
	run   string
	call  sdk.ToolCallId
	title string
}

var (
	// errTyped says that the editor has no control for the answer, which must be the next prompt.
	errTyped = errors.New("the answer must be typed")
	// errCancelled says that the user has cancelled the turn instead of answering.
	errCancelled = errors.New("cancelled")
)

// ask puts a turn's wait to the user, until it is answered here or withdrawn.
func (r *relay) ask(t *turn) {
	call := cmp.Or(t.Call(t.Wait.Call), &transcript.Call{Tool: t.Wait.Tool})
	w := &openWait{*t.Wait, t.RunID, t.idOf(call), titleOf(call)}
	ctx, cancel := context.WithCancel(r.ctx)
	var asking sync.WaitGroup
	r.withdraw = func() {
		cancel()
		asking.Wait()
		r.change(func() { r.typedAnswer = nil })
	}
	asking.Go(func() {
		put := r.approve
		if w.Question != nil {
			put = r.question
		}
		response, err := put(ctx, w)
		switch {
		case ctx.Err() != nil || r.gone():
			return
		case errors.Is(err, errCancelled):
			_, err = r.Client.Stop(ctx, w.run)
		case err == nil:
			_, err = r.Client.Respond(ctx, w.ID, response)
		}
		if err != nil && ctx.Err() == nil && fault.KindOf(err) != fault.Conflict { // Otherwise another answer came first.
			text := markdown.Fenced("", transcript.CardOf(w.Wait).String()) + "\n\n" + snip.Quoted(lang.T("Your next message is the answer."))
			r.send(sdk.UpdateAgentMessageText("\n\n" + text))
			r.handBack(w)
		}
	})
}

// handBack ends the prompt in progress, and makes the next one a wait's answer.
func (t *thread) handBack(w *openWait) { t.change(func() { t.typedAnswer = w }) }

func (r *relay) approve(ctx context.Context, w *openWait) (engine.Response, error) {
	options := []sdk.PermissionOption{{OptionId: sdk.PermissionOptionId(journal.Once), Name: lang.T("Allow once"), Kind: sdk.PermissionOptionKindAllowOnce}}
	if len(w.Grants) > 0 {
		options = append(options,
			sdk.PermissionOption{OptionId: sdk.PermissionOptionId(journal.ForSession), Name: lang.T("Allow in this session"), Kind: sdk.PermissionOptionKindAllowAlways},
			sdk.PermissionOption{OptionId: sdk.PermissionOptionId(journal.Always), Name: lang.T("Always allow"), Kind: sdk.PermissionOptionKindAllowAlways})
	}
	options = append(options, sdk.PermissionOption{OptionId: sdk.PermissionOptionId(journal.Denied), Name: lang.T("Deny"), Kind: sdk.PermissionOptionKindRejectOnce})
	card := transcript.CardOf(w.Wait)
	diffs, _ := r.diffs(card.Diff)
	card.Diff = ""
	chosen, err := r.choose(ctx, w, append([]sdk.ToolCallContent{verbatim("", card.String())}, diffs...), options)
	return engine.Response{Decision: journal.Decision(chosen)}, err
}

// choose returns the id of one of the options.
func (r *relay) choose(ctx context.Context, w *openWait, content []sdk.ToolCallContent, options []sdk.PermissionOption) (string, error) {
	call := sdk.ToolCallUpdate{ToolCallId: w.call, Title: sdk.PatchSet(w.title), Kind: sdk.PatchSet(kindOf(w.Tool)), Status: sdk.PatchSet(sdk.ToolCallStatusPending), Content: sdk.PatchSet(content)}
	response, err := r.editor.RequestPermission(ctx, sdk.RequestPermissionRequest{SessionId: r.id, ToolCall: call, Options: options})
	switch selected := response.Outcome.Selected; {
	case err != nil:
		return "", err
	case selected == nil:
		return "", errCancelled
	case !slices.ContainsFunc(options, func(o sdk.PermissionOption) bool { return o.OptionId == selected.OptionId }):
		return "", errTyped
	default:
		return string(selected.OptionId), nil
	}
}

// question uses a form if the editor has them, or else for a single choice the buttons of a permission request.
func (r *relay) question(ctx context.Context, w *openWait) (engine.Response, error) {
	r.agent.mu.Lock()
	forms := r.forms
	r.agent.mu.Unlock()
	q := w.Question
	switch {
	case forms:
		return r.form(ctx, w)
	case len(q.Options) == 0 || q.Multiple:
		return engine.Response{}, errTyped
	}
	var options []sdk.PermissionOption
	for i, option := range q.Options {
		options = append(options, sdk.PermissionOption{OptionId: sdk.PermissionOptionId(strconv.Itoa(i)), Name: option, Kind: sdk.PermissionOptionKindAllowOnce})
	}
	options = append(options, sdk.PermissionOption{OptionId: "other", Name: lang.T("Answer in my own words"), Kind: sdk.PermissionOptionKindRejectOnce})
	chosen, err := r.choose(ctx, w, []sdk.ToolCallContent{sdk.ToolContent(sdk.TextBlock(transcript.CardOf(w.Wait).Title))}, options)
	if i, notOne := strconv.Atoi(chosen); notOne == nil {
		return engine.Response{Choices: q.Options[i : i+1]}, nil
	}
	return engine.Response{}, errors.Join(err, errTyped)
}

func (r *relay) form(ctx context.Context, w *openWait) (response engine.Response, _ error) {
	q := w.Question
	fields := map[string]sdk.ElicitationPropertySchema{"words": {String: &sdk.ElicitationPropertySchemaString{Title: new(lang.T("Answer in my own words"))}}}
	if len(q.Options) > 0 && q.Multiple {
		fields["choice"] = sdk.ElicitationPropertySchema{Array: &sdk.ElicitationPropertySchemaArray{Items: sdk.MultiSelectItems{String: &sdk.MultiSelectItemsString{Enum: q.Options}}}}
	} else if len(q.Options) > 0 {
		fields["choice"] = sdk.ElicitationPropertySchema{String: &sdk.ElicitationPropertySchemaString{Enum: q.Options}}
	}
	filled, err := r.editor.CreateElicitation(ctx, sdk.CreateElicitationRequest{Form: &sdk.CreateElicitationForm{
		Message: transcript.CardOf(w.Wait).Title, Session: &sdk.ElicitationSessionScope{SessionId: r.id, ToolCallId: &w.call},
		RequestedSchema: sdk.ElicitationSchema{Type: "object", Properties: fields},
	}})
	if err != nil || filled.Accept == nil {
		return engine.Response{Decision: journal.Denied}, err
	}
	if words := filled.Accept.Content["words"].String; words != nil {
		response.Answer = strings.TrimSpace(string(*words))
	}
	if choice := filled.Accept.Content["choice"]; choice.StringArray != nil {
		response.Choices = *choice.StringArray
	} else if choice.String != nil && *choice.String != "" {
		response.Choices = []string{string(*choice.String)}
	}
	return response, nil
}
