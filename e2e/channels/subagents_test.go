//go:build linux

package channels

import (
	"testing"

	"keel/internal/fakemodel"
)

func TestASubagentAsksInItsParentsChat(t *testing.T) {
	on(t, []string{"telegram"}, obedient, func(w *world) {
		w.start()
		w.tell(calling("subagent", object{"task": needingApproval("41")}))
		wait, message := w.card()
		w.holds("the approval", message.Text, "worker · ", "expr 41")
		w.restart()
		w.tell(wait.Code + " 1")
		w.await(w.owner, "bash gave: 42")

		w.tell(calling("subagent", object{"task": calling("ask_user", object{"question": "Which bed?"})}))
		w.card()
		w.tell("the east one")
		w.await(w.owner, "The user answered: the east one")
	})
}

func TestAGuestGainsNothingThroughASubagent(t *testing.T) {
	on(t, []string{"telegram"}, func(r *fakemodel.Request) fakemodel.Reply {
		if words(r) == "fail" {
			return fakemodel.Reply{Text: "no", Finish: fakemodel.Filtered}
		}
		return obedient(r)
	}, func(w *world) {
		guest := w.Person(2)
		w.settings["allow"], w.settings["guest_tools"] = []string{guest}, []string{"subagents", "bash"}
		w.keel.Write(w.keel.Home+"/USER.md", "Lives in Zanzibar.")
		w.start()
		w.ask("hello")
		asks := func(args object, answer string) string {
			w.Say(said{From: guest, Text: calling("subagent", args)})
			return w.await(guest, answer).Text
		}
		asks(object{"task": "who is it?"}, "re: who is it?")
		w.lacks("what the child knows", string(w.heard("who is it?").Body), "Zanzibar")
		w.lacks("a tool that is not granted", asks(object{"task": calling("glob", object{"pattern": "*"})}, "glob gave"), "No files")
		w.lacks("the cause of an error", asks(object{"task": "fail"}, "worker: failed"), "content filter")
		asks(object{"task": "dear", "model": "fake/dear"}, "nothing was started")

		w.Say(said{From: guest, Text: calling("subagent", object{"task": needingApproval("41")})})
		wait, _ := w.card()
		w.Say(said{From: guest, Text: wait.Code + " 1"})
		w.await(guest, "Only the owner can approve")
		w.tell(wait.Code + " 1")
		w.await(guest, "bash gave: 42")
	})
}
