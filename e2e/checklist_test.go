//go:build linux

package e2e

import (
	"slices"
	"testing"

	"keel/e2e/harness"
	"keel/internal/journal"
	"keel/internal/transcript"
)

func TestChecklistIsTheLatestThatWasValid(t *testing.T) {
	t.Parallel()
	list := func(first, second transcript.TodoState) transcript.Checklist {
		return transcript.Checklist{{Text: "Read", State: first}, {Text: "Write", State: second}}
	}
	k, s, _ := serve(t, steps(
		call("load_tools", object{"group": "checklist"}),
		call("checklist", object{"items": list("doing", "todo")}).Call("checklist", object{"items": list("done", "doing")}),
		call("checklist", object{"items": list("done", "nearly")}),
		say("Stopping here."),
	))
	session := harness.Call[journal.Session](s, "POST /api/sessions", object{"mode": "read-only"}).ID
	ends(t, s.Ask(session, "go"), journal.Completed, "Stopping here.")
	contains(t, "the refusal", last(k.Model.Requests()).Results()[0].Text, "items[1].state", `"enum":["todo","doing","done"]`)

	s.Kill()
	s = k.Serve()
	equal(t, "the checklist", last(s.Turns(session)).Checklist, list("done", "doing"))
	if slices.ContainsFunc(follow(t, s, session, 0).until(ofType("ended")), func(u transcript.Update) bool { return u.Type == "intent" }) {
		t.Error("a checklist cost an intent")
	}
}
