//go:build linux

package atspi

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/godbus/dbus/v5"

	"keel/internal/desktop"
)

func (s screen) Act(ctx context.Context, e desktop.Element, action desktop.Action) (err error) {
	o, done := objectOf(e.ID), true
	switch action.Name {
	case desktop.SetText:
		err = s.call(ctx, o, "EditableText.SetTextContents", &done, action.Text)
	case desktop.SetValue:
		err = s.invoke(ctx, o, properties+"Set", prefix+"Value", "CurrentValue", dbus.MakeVariant(action.Value)).Err
	case desktop.Select:
		done, err = s.choose(ctx, o)
	default:
		index := slices.Index(s.actions(ctx, o), action.Name)
		if done = index >= 0; done {
			err = s.call(ctx, o, "Action.DoAction", &done, int32(index))
		}
	}
	if errors.Is(err, desktop.ErrGone) {
		return errors.New("the element or its program went away without an answer, perhaps because the action worked. Look before you try again")
	} else if err == nil && !done {
		return errRefused
	}
	return err
}

// choose selects an element in its container. A combo box does that for the items of its menu.
func (s screen) choose(ctx context.Context, o object) (done bool, err error) {
	var (
		index             int32
		role              uint32
		container, beyond object
	)
	if err := cmp.Or(s.call(ctx, o, "Accessible.GetIndexInParent", &index), s.get(ctx, o, "Accessible.Parent", &container)); err != nil {
		return false, err
	}
	if s.get(ctx, container, "Accessible.Parent", &beyond) == nil && s.call(ctx, beyond, "Accessible.GetRole", &role) == nil && role == roleComboBox {
		container = beyond
	}
	err = s.call(ctx, container, "Selection.SelectChild", &done, index)
	return done, err
}
