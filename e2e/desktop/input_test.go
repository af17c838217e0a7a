//go:build linux

package desktop

import (
	"testing"

	"keel/internal/fakemodel"
)

// guarantee: physical-input-is-leased
func TestRealInputAlwaysAsksAndIsLeased(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(order), s.keel()
	r.setMode("full")
	window, _ := r.open("Order")
	other := r.another()
	theirs := other.list("Order")
	click := func(window int) fakemodel.Reply { return input(window, "click", "x", 50, "y", 284) }

	r.decide("deny", "input:", click(window))
	r.lacks(form.do("pass"), "pressed")

	late, lateWait := other.ask(input(theirs, "right_click", "x", 50, "y", 284))
	run, wait := r.ask(click(window), click(window))
	r.answer(run, wait, "always")
	form.await("pressed 1")
	other.has(other.answer(late, lateWait, "once"), "another session has the mouse")
	other.has(other.do(click(theirs)), "another session has the mouse")
	r.lacks(form.do("0"), "pressed 3")

	r.answer(run, r.pending()[0], "deny") // "always" did not cover the second click. With this the run ends.
	other.has(other.decide("once", "input:", input(theirs, "right_click", "x", 50, "y", 284)), "Done")
	form.await("pressed 3")
}

// guarantee: physical-input-is-leased
func TestAFailedActionNeverFallsBackToThePointer(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(order), s.keel()
	window, tree := r.open("Order")
	pointer := s.xdotool("getmouselocation")
	r.has(r.do(act(window, r.number(tree, `label "Name"`), "click")), "has no action")
	r.has(r.do(act(window, r.number(tree, "Delete"), "click")), "is disabled")
	r.has(s.xdotool("getmouselocation"), pointer)
	r.lacks(form.do("pass"), "pressed", "saved")
}

func TestTypesChineseAndChords(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(order), s.keel()
	window, _ := r.open("Order")
	other := s.gtk(`w = form("Other")`) // It has the focus.
	const text = "Hello, World! 天地玄黄宇宙洪荒日月盈昃辰宿列张寒来暑往秋收冬藏闰余成岁律吕调阳 é😀"
	r.has(r.decide("once", "input:", input(window, "type", "text", text+"\r\n")), "Done")
	form.await("entered " + text + "\n")
	r.decide("once", "input:", input(window, "key", "text", "Ctrl+A"))
	r.decide("once", "input:", input(window, "type", "text", "好"))
	r.decide("once", "input:", input(window, "key", "text", "enter"))
	form.await("entered 好\n")
	r.has(other.do(`say(repr(name.get_text()))`), "''")
	r.has(r.do(input(window, "key", "text", "super+r")), "only ctrl, alt and shift")
	r.has(r.do(input(window, "key", "text", "ctrl+")), "there is no key")
	r.has(r.do(input(window, "click", "x", 1)), "take only x and y")
}

func TestInputGoesOnlyToTheApprovedWindow(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(order), s.keel()
	window, _ := r.open("Order")
	cover := s.gtk("w = red()")
	r.has(r.decide("once", "input:", input(window, "click", "x", 300, "y", 200)), "another window covers that point")
	r.has(r.decide("once", "input:", input(window, "click", "x", 400, "y", 200)), "outside the window's 360 by 300")
	r.has(r.decide("once", "input:", input(window, "key", "text", "alt+tab")), "a shortcut of the desktop's")

	cover.do("Gdk.Display.get_default().get_default_seat().grab(w.get_window(), Gdk.SeatCapabilities.KEYBOARD, False)")
	r.has(r.decide("once", "input:", input(window, "type", "text", "abc")), "only 0 of 3 characters", "has taken the mouse or the keyboard")
	r.lacks(cover.do("w.destroy()"), "pressed")

	form.do(`name.connect("activate", lambda _: w.hide())`)
	r.has(r.decide("once", "input:", input(window, "type", "text", "a\nbc")), "only 2 of 4 characters", "another window has the focus")
}

func TestRealInputReachesTheWindowsOwnMenu(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(order), s.keel()
	window, _ := r.open("Order")
	form.do(`name.connect("populate-popup", lambda _, menu: menu.connect("hide", lambda _: say("menu closed")))`)
	r.has(r.decide("once", "input:", input(window, "right_click", "x", 200, "y", 25)), "Done")
	r.has(r.decide("once", "input:", input(window, "key", "text", "escape")), "Done")
	form.await("menu closed\n")
}
