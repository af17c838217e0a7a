package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/tool"
)

// settling is how long a program has to react before its window is read again.
const settling = 200 * time.Millisecond

type actArgs struct {
	Access
	Element int      `json:"element" minimum:"1"`
	Action  string   `json:"action" minLength:"1" maxLength:"200" doc:"One of those in its braces"`
	Text    *string  `json:"text,omitempty" maxLength:"100000" doc:"For set_text: all that it will hold"`
	Value   *float64 `json:"value,omitempty" doc:"For set_value"`
}

func (a *actArgs) action() (Action, error) {
	switch {
	case (a.Action == SetText) != (a.Text != nil) || (a.Action == SetValue) != (a.Value != nil):
		return Action{}, errors.New("set_text takes text, set_value takes value, and no other action takes either")
	case a.Value != nil:
		return Action{Name: a.Action, Value: *a.Value}, nil
	case a.Text == nil:
		return Action{Name: a.Action}, nil
	case strings.Contains(*a.Text, "\x00"):
		return Action{}, errors.New("text cannot hold a NUL")
	}
	return Action{Name: a.Action, Text: *a.Text}, nil
}

// subject returns the call's element, if the action can be done to it.
func (a *actArgs) subject(ctx context.Context, screen Screen) (Element, error) {
	e, err := a.element(ctx, screen, a.Element)
	switch {
	case err != nil:
	case e.Disabled:
		err = fmt.Errorf("element %d is disabled, so nothing was done", a.Element)
	case !slices.Contains(e.Actions, a.Action):
		err = fmt.Errorf("element %d has no action %q, so nothing was done. Use one from its braces. If none will do, desktop_input asks the user for the real mouse and keyboard", a.Element, a.Action)
	}
	return e, err
}

func (d *Desk) lookBeforeActing(ctx context.Context, env tool.Env, a *actArgs) ([]permission.Target, error) {
	if _, err := a.action(); err != nil {
		return nil, err
	}
	return d.approach(ctx, env, &a.Access, func(ctx context.Context, screen Screen) error {
		e, err := a.subject(ctx, screen)
		if err != nil {
			return err
		}
		warning, err := a.window.weigh(ctx, screen)
		if a.lasts = !a.window.perilous(); a.lasts {
			warning = tool.Lines(d.lasting(), warning)
		}
		a.need(env, permission.View)
		a.need(env, permission.Operate)
		env.Tell(tool.Lines(lang.T("Element %d is: %s.", a.Element, e.label()), warning))
		return err
	})
}

func (d *Desk) act(ctx context.Context, env tool.Env, a *actArgs) (tool.Result, error) {
	action, _ := a.action() // It has been looked at.
	return d.enter(env, &a.Access, func() (string, error) {
		err := d.use(ctx, patience, func(ctx context.Context, screen Screen) error {
			e, err := a.subject(ctx, screen)
			if err != nil {
				return err
			}
			return screen.Act(ctx, e, action)
		})
		if err != nil {
			return "", err
		}
		return d.report(ctx, &a.Access), nil
	})
}

// report tells what came of something that was done. A failure to see that is no failure of the call, which the model might repeat.
func (d *Desk) report(ctx context.Context, a *Access) (news string) {
	time.Sleep(settling)
	err := d.use(ctx, patience, func(ctx context.Context, screen Screen) (err error) {
		news, err = a.changes(ctx, screen)
		return err
	})
	if err != nil {
		return "Done, but the window could not be read afterwards: " + err.Error()
	}
	return "Done. " + news
}
