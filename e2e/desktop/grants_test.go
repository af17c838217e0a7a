//go:build linux

package desktop

import (
	"fmt"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestAGrantIsForOneWindowInOneSession(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(order), s.keel()
	r.setMode("full")
	r.lacks(r.decide("deny", "view:windows", windows()), "Order")
	window := r.list("Order")
	r.lacks(r.decide("deny", "python3 “Order”", look(window)), "Gift wrap")
	tree := r.decide("always", "15 minutes", look(window))
	save := act(window, r.number(tree, "Save"), "click")
	r.decide("deny", `push button "Save"`, save)
	r.lacks(form.do(`w.set_title("Renamed")`), "saved")
	r.has(r.do(look(window)), "Renamed")
	r.decide("once", "outside the sandbox", save)
	r.has(r.do(save), "Done")

	form.do(`twin = form("Order")`)
	r.decide("deny", "view:", look(r.number(r.do(windows()), "Order")))
	other := r.another()
	other.decide("deny", "view:", look(other.list("Renamed")))

	unattended := r.api.Await(r.api.Post(r.session, object{"text": r.plan(look(window)), "unattended": true}))
	r.has(unattended.Answer, "nobody is there to ask")
	r.lacks(unattended.Answer, "Renamed")
	r.has(r.api.Await(r.api.Post(r.session, object{"text": r.plan(windows()), "unattended": true})).Answer, "nobody is there to ask")
	r.setMode("ask")
	r.decide("deny", "operate:", save)
	r.setMode("read-only")
	r.has(r.do(save), "read-only")
	r.has(r.do(look(window)), "Gift wrap")
}

func TestGrantsEnd(t *testing.T) {
	s := newScreen(t)
	s.gtk(order)
	r := s.keel()
	window, _ := r.open("Order")
	run, _ := r.ask(input(window, "key", "text", "tab"))
	harness.Call[object](r.api, "POST /api/runs/"+run.ID+"/stop", nil)
	r.api.Await(run.ID)
	window = r.list("Order")

	harness.Call[object](r.api, "PATCH /api/config", object{"desktop": object{"grant_minutes": 1e-9}})
	r.has(r.decide("once", "view:", look(window)), "Gift wrap")
	r.decide("deny", "view:", look(window))
}

func TestEachActionAsksWhereItCouldApproveItself(t *testing.T) {
	s := newScreen(t)
	s.gtk(`a, b = terminal(), form("Chat · Keel")`)
	r := s.keel()
	r.setMode("full")
	r.list("Editor")
	for _, c := range []struct{ title, button, warning string }{{"Editor", `"Run"`, "has a terminal"}, {"Keel”", `"Save"`, "may show Keel itself"}} {
		window := r.number(r.do(windows()), c.title)
		button := r.number(r.decide("once", "view:", look(window, "will_act", true)), c.button)
		for range 2 {
			r.has(r.decide("always", c.warning, act(window, button, "click")), "Done")
		}
	}
}

func TestKeelsOwnWindowWarnsAndItsCountDoesNotAskAgain(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(`w = form("Chat · Keel")`), s.keel()
	window := r.list("Chat")
	r.has(r.do(windows()), "may be Keel itself")
	run, wait := r.ask(look(window))
	r.has(wait.Note, "could read any chat")
	form.do(`w.set_title("(1) Chat · Keel")`)
	r.has(r.answer(run, wait, "once"), "Gift wrap")
}

func TestAnApprovalOfOneActionStaysOneWhenTheTerminalHides(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(`w = terminal()`), s.keel()
	window := r.list("Editor")
	click := act(window, r.number(r.decide("once", "view:", look(window)), `"Run"`), "click")
	run, wait := r.ask(click)
	r.has(wait.Note, "each action there asks")
	form.do(`w.get_child().get_children()[0].hide()`)
	r.has(r.answer(run, wait, "once"), "Done")
	r.decide("deny", "has a terminal", click)
}

func TestAScriptLearnsNoTitleAndUsesAGrant(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(order), s.keel()
	window := r.list("Order")
	form.do(`w.set_title("Private")`)
	script := fakemodel.Call("codemode", object{"code": fmt.Sprintf("return await tools.desktop_look({window: %d})", window)})
	refusal := r.do(script)
	r.has(refusal, "for the user to approve")
	r.lacks(refusal, "Private")
	r.decide("once", "Private", look(window))
	r.has(r.do(script), "Gift wrap")
}

func TestAnActionIsNotRepeatedAfterACrash(t *testing.T) {
	s := newScreen(t)
	form, r := s.gtk(order), s.keel()
	window, tree := r.open("Order")
	form.do(`import time; save.connect("clicked", lambda _: time.sleep(5))`)
	run := r.api.Send(r.session, r.plan(act(window, r.number(tree, "Save"), "click")))
	form.await("saved ")
	r.api.Kill()
	r.api = r.Serve()
	r.has(r.api.Await(run).Answer, "its outcome is unknown")
	if printed := form.do("pass"); strings.Count(printed, "saved ") != 1 {
		t.Error(printed)
	}
	r.decide("deny", "view:windows", windows())
}
