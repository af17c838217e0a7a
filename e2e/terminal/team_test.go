//go:build unix

package terminal_test

import (
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestChatWithALeaderShowsReportsAndItsWorkersWaits(t *testing.T) {
	t.Parallel()
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		switch {
		case said(r) == "delegate" && r.Step() == 0:
			return fakemodel.Call("spawn_worker", harness.Object{"name": "north", "task": "choose"})
		case said(r) == "choose":
			return needy(r)
		case strings.HasPrefix(r.LastUser(), "[Keel: Report"):
			return fakemodel.Say("Noted.")
		}
		return fakemodel.Say("re: " + said(r))
	})
	k.Run("project", "add")
	s := chat(t, k)
	s.press("/project work", enter)
	s.shows("the leader of work")
	s.press("delegate", enter)
	s.shows("From the worker north:", "Which drink?", "To answer: /answer")
	s.press("/answer "+s.code()+" 2", enter)
	s.shows("◆ Report from north", "┆ result: The user answered: Coffee", "Noted.", idle)
	s.showsTimes(1, "From the worker north:")
	k.Run("team", "replace")
	s.shows("The leader has been replaced.")
	s.press("hello", enter)
	s.shows("re: hello", idle)
}
