//go:build linux

package atspi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"keel/internal/desktop"
)

// The roles that matter, by their numbers in AtspiRole.
const (
	roleComboBox    = 11
	roleMenu        = 33
	rolePassword    = 40
	roleTerminal    = 60
	roleDocumentWeb = 95
)

const (
	maxAncestors = 1000
	maxActions   = 16
)

func (s screen) Element(ctx context.Context, w desktop.Window, id string) (desktop.Element, error) {
	above := objectOf(id)
	for range maxAncestors { // A tab can be dragged into another window.
		if above.id() == w.ID {
			return s.element(ctx, objectOf(id))
		}
		if err := s.get(ctx, above, "Accessible.Parent", &above); err != nil {
			return desktop.Element{}, gone(err)
		}
	}
	return desktop.Element{}, desktop.ErrGone
}

func (s screen) Child(ctx context.Context, parent desktop.Element, index int) (desktop.Element, error) {
	var child object
	if err := s.call(ctx, objectOf(parent.ID), "Accessible.GetChildAtIndex", &child, int32(index)); err != nil {
		return desktop.Element{}, gone(err)
	}
	return s.element(ctx, child)
}

// gone takes an element that its program will not speak of for one that is no longer there.
func gone(err error) error {
	if errors.Is(err, errRefused) {
		return desktop.ErrGone
	}
	return err
}

func (s screen) element(ctx context.Context, o object) (desktop.Element, error) {
	var role uint32
	states, err := s.states(ctx, o)
	if err = cmp.Or(err, s.call(ctx, o, "Accessible.GetRole", &role)); err != nil {
		return desktop.Element{}, gone(err)
	} else if !states.hasAny(visible|showing) && role != roleMenu { // A closed menu's items work.
		return desktop.Element{}, desktop.ErrGone
	}
	e := desktop.Element{ID: o.id(), Disabled: !states.hasAny(enabled | sensitive), States: states.words()}
	e.Nature = map[uint32]desktop.Nature{rolePassword: desktop.Password, roleTerminal: desktop.Terminal, roleDocumentWeb: desktop.WebPage}[role]
	var (
		faces    []string
		children int32
	)
	if err := cmp.Or(s.call(ctx, o, "Accessible.GetRoleName", &e.Role), s.get(ctx, o, "Accessible.Name", &e.Name),
		s.call(ctx, o, "Accessible.GetInterfaces", &faces), s.get(ctx, o, "Accessible.ChildCount", &children)); err != nil {
		return desktop.Element{}, gone(err)
	}
	has := func(face string) bool { return slices.Contains(faces, prefix+face) }
	if e.Name == "" || role == roleComboBox { // That one is named after its choice.
		e.Name, e.Text = s.label(ctx, o), e.Name
	}
	if has("EditableText") && states.hasAny(editable) {
		e.Actions = append(e.Actions, desktop.SetText)
	}
	if has("Component") {
		e.Bounds = s.bounds(ctx, o, inWindow)
	}
	if e.Nature == desktop.Password || has("EditableText") && !states.hasAny(multiLine) && s.isMasked(ctx, o) {
		e.Role, e.Nature = "password text", desktop.Password
		return e, ctx.Err()
	}
	if e.Children = int(children); has("Value") {
		e.Text, e.Actions = s.value(ctx, o), append(e.Actions, desktop.SetValue)
	} else if has("Text") {
		e.Text = s.text(ctx, o, e.Nature == desktop.Terminal)
	}
	if states.hasAny(selectable) {
		e.Actions = append(e.Actions, desktop.Select)
	}
	if has("Action") {
		e.Actions = append(e.Actions, slices.DeleteFunc(s.actions(ctx, o), withheld)...)
	}
	return e, ctx.Err()
}

func (s stateSet) words() (words []string) {
	for state, word := range map[stateSet]string{checked: "checked", pressed: "pressed", selected: "selected", expanded: "expanded", focused: "focused"} {
		if s.hasAny(state) {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return words
}

// What follows is optional, and programs differ in how they say that they lack it. So a failure leaves it out.

// label returns the name of the element that labels one.
func (s screen) label(ctx context.Context, o object) (name string) {
	const labelledBy = 2
	var relations []struct {
		Kind    uint32
		Targets []object
	}
	_ = s.call(ctx, o, "Accessible.GetRelationSet", &relations)
	for _, relation := range relations {
		if relation.Kind == labelledBy && len(relation.Targets) > 0 {
			_ = s.get(ctx, relation.Targets[0], "Accessible.Name", &name)
		}
	}
	return name
}

// What bounds are measured from, as in AtspiCoordType.
const (
	onScreen uint32 = iota
	inWindow
)

func (s screen) bounds(ctx context.Context, o object, origin uint32) image.Rectangle {
	var box struct{ X, Y, Width, Height int32 }
	if s.call(ctx, o, "Component.GetExtents", &box, origin) != nil || box.X == math.MinInt32 { // That is GTK's nowhere.
		return image.Rectangle{}
	}
	return image.Rect(0, 0, int(box.Width), int(box.Height)).Add(image.Pt(int(box.X), int(box.Y)))
}

// isMasked reports whether a field is drawn as dots. GTK 4 gives some such fields an ordinary role, and their true text to GetText.
func (s screen) isMasked(ctx context.Context, o object) bool {
	const line = uint32(3)
	var (
		drawn      string
		start, end int32
	)
	_ = s.invoke(ctx, o, prefix+"Text.GetStringAtOffset", int32(0), line).Store(&drawn, &start, &end)
	return drawn != "" && strings.Trim(drawn, "●•✱✺*") == ""
}

// text returns the start of an element's text, or its end.
func (s screen) text(ctx context.Context, o object, end bool) (text string) {
	var length, from int32
	if _ = s.get(ctx, o, "Text.CharacterCount", &length); end {
		from = max(0, length-desktop.MaxText)
	}
	if length > 0 {
		_ = s.call(ctx, o, "Text.GetText", &text, from, min(length, from+desktop.MaxText))
	}
	return strings.ReplaceAll(text, "\uFFFC", "") // It stands for a child.
}

func (s screen) value(ctx context.Context, o object) string {
	var now, least, most float64
	if cmp.Or(s.get(ctx, o, "Value.CurrentValue", &now), s.get(ctx, o, "Value.MinimumValue", &least), s.get(ctx, o, "Value.MaximumValue", &most)) != nil {
		return ""
	}
	return fmt.Sprintf("%g, from %g to %g", now, least, most)
}

// actions returns the program's own names for them, in its order.
func (s screen) actions(ctx context.Context, o object) []string {
	var count int32
	_ = s.get(ctx, o, "Action.NActions", &count)
	names := make([]string, max(0, min(count, maxActions)))
	for i := range names {
		_ = s.call(ctx, o, "Action.GetName", &names[i], int32(i))
	}
	return names
}

// withheld reports whether an action is not offered. GTK 4 has some that use the clipboard or take the pointer, and one that unmasks a password.
func withheld(action string) bool {
	group, _, _ := strings.Cut(action, ".")
	return slices.Contains([]string{"", "clipboard", "selection"}, group) || slices.Contains([]string{"link.copy", "menu.popup", "misc.toggle-visibility"}, action)
}
