//go:build linux

package channels

import (
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/automation"
)

// guarantee: strangers-get-nothing
func TestOnlyTheOwnersOwnChatHasTheAutomationsCommand(t *testing.T) {
	on(t, []string{"telegram"}, obedient, func(w *world) {
		guest := w.Person(2)
		w.settings["allow"] = []string{guest}
		w.start()
		a := harness.Call[automation.Automation](w.server, "POST /api/automations", object{"name": "Dentist", "at": "+1d", "text": "Go."})
		for chat, line := range map[string]said{
			guest: {From: guest, Text: "/自动化 remove " + a.ID},
			group: {From: w.owner, InGroup: true, Mention: true, Text: "/automations"},
		} {
			w.Say(line)
			w.await(chat, "only in the owner's own chat")
			w.lacks("what others read", strings.Join(texts(w.showing(chat, "")), "\n"), a.Name)
		}
		w.tell("/automations")
		w.await(w.owner, "Dentist — Once")
	})
}
