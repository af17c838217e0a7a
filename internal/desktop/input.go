package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/tool"
)

// Keys returns the names of those that type no character, or one that is hard to write in a chord.
func Keys() []string {
	return strings.Fields("enter tab escape backspace delete insert home end pageup pagedown left up right down space plus menu f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12")
}

type inputArgs struct {
	Access
	Action string `json:"action" enum:"click,double_click,right_click,scroll_up,scroll_down,type,key"`
	X      *int   `json:"x,omitempty" minimum:"0" maximum:"32767" doc:"With y, in the window's own pixels"`
	Y      *int   `json:"y,omitempty" minimum:"0" maximum:"32767"`
	Text   string `json:"text,omitempty" maxLength:"2000" doc:"What to type, or a key such as enter or ctrl+shift+s"`
}

func (a *inputArgs) input() (Input, error) {
	const notches = 3
	pointing, points := map[string]Input{
		"click": {Button: Left, Presses: 1}, "double_click": {Button: Left, Presses: 2}, "right_click": {Button: Right, Presses: 1},
		"scroll_up": {Button: WheelUp, Presses: notches}, "scroll_down": {Button: WheelDown, Presses: notches},
	}[a.Action]
	switch {
	case points != (a.X != nil) || points != (a.Y != nil) || points != (a.Text == ""):
		return Input{}, errors.New("type and key take only text, and the other actions take only x and y")
	case points:
		pointing.At = image.Pt(*a.X, *a.Y)
		return pointing, nil
	case a.Action == "key":
		chord, err := parseChord(a.Text)
		return Input{Chord: chord}, err
	}
	text := strings.ReplaceAll(a.Text, "\r\n", "\n")
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		return Input{}, errors.New("a control character cannot be typed; use key")
	}
	return Input{Text: text}, nil
}

func parseChord(text string) (c Chord, err error) {
	keys := strings.Split(strings.ToLower(strings.ReplaceAll(text, " ", "")), "+")
	c.Key, keys = keys[len(keys)-1], keys[:len(keys)-1]
	held := map[string]*bool{"ctrl": &c.Ctrl, "alt": &c.Alt, "shift": &c.Shift}
	for _, key := range keys {
		if held[key] == nil {
			return c, fmt.Errorf("only ctrl, alt and shift can be held, and not %.40q", key)
		}
		*held[key] = true
	}
	if r, size := utf8.DecodeRuneInString(c.Key); !slices.Contains(Keys(), c.Key) && (size == 0 || size < len(c.Key) || !unicode.IsGraphic(r)) {
		return c, fmt.Errorf("there is no key %.40q. Give one character, or one of: %s", c.Key, strings.Join(Keys(), " "))
	}
	return c, nil
}

func (d *Desk) lookBeforeSending(ctx context.Context, env tool.Env, a *inputArgs) ([]permission.Target, error) {
	_, err := a.input()
	if err = cmp.Or(err, d.lease.check(env.Session)); err != nil {
		return nil, err
	}
	return d.approach(ctx, env, &a.Access, func(ctx context.Context, screen Screen) error {
		warning, err := a.window.weigh(ctx, screen)
		a.need(env, permission.View)
		a.need(env, permission.Input)
		env.Tell(tool.Lines(lang.T("The window comes to the front. Keep your hands off the mouse and the keyboard for a moment."), warning))
		return err
	})
}

func (d *Desk) send(ctx context.Context, env tool.Env, a *inputArgs) (tool.Result, error) {
	input, _ := a.input() // It has been looked at.
	return d.enter(env, &a.Access, func() (string, error) {
		err := d.lease.during(env.Session, func() error {
			return d.use(ctx, leaseTime/2, func(ctx context.Context, screen Screen) error { return screen.Send(ctx, a.window.Window, input) })
		})
		if err != nil {
			return "", err
		}
		return d.report(ctx, &a.Access), nil
	})
}
