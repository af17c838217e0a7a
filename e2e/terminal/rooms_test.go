//go:build unix

package terminal_test

import (
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestChatInARoomNamesWhoAnswersAndCompletesShortcuts(t *testing.T) {
	t.Parallel()
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		_, rest, _ := strings.Cut(r.System, "# This room\nYou are \"")
		if strings.Contains(r.LastUser(), "Weigh up the plan.") {
			return fakemodel.Say("Weighed.")
		}
		return fakemodel.Say(strings.Split(rest, `"`)[0] + " agrees")
	})
	k.Run("agent", "add", "critic")
	k.Run("project", "add")
	k.Run("project", "shortcut", "set", "weigh", "Weigh up the {{thing}}.")
	s := chat(t, k, "--session", strings.TrimSpace(k.Run("room", "new", "keel", "critic").Stdout))
	s.press("@critic well?", enter)
	s.shows("✓ critic", "critic agrees", idle)
	s.showsTimes(1, "critic agrees")
	s.press("@all and you?", enter)
	s.shows("keel agrees", idle)
	s.showsTimes(2, "critic agrees")
	s.press("/wei")
	s.shows("THING  Weigh up the")
	s.press("gh plan", enter)
	s.shows("Weighed.", idle)
}

func TestASubagentAsksOnItsParentsTerminal(t *testing.T) {
	t.Parallel()
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		if said(r) == "delegate" && r.Step() == 0 {
			return fakemodel.Call("subagent", harness.Object{"task": "choose"})
		}
		return needy(r)
	})
	s := onScreen(t, k, "ask", "delegate")
	s.shows("worker · Which drink?", "2. Coffee", "❯")
	s.press("2", enter)
	s.exits(0)
	s.shows("The user answered: Coffee")

	s = chat(t, k)
	s.press("delegate", enter)
	s.shows("worker · Which drink?")
	s.press("1", enter)
	s.shows("✓ worker", "The user answered: Tea", idle)
}
