//go:build unix

package terminal_test

import (
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

func TestChatCompletesAReference(t *testing.T) {
	t.Parallel()
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		if strings.Contains(r.LastUser(), "the plan itself") {
			return fakemodel.Say("It came along.")
		}
		return fakemodel.Say("It is missing.")
	})
	k.Write("docs/release plan.md", "the plan itself")
	k.Write("docs/replan.log", "")
	k.Write(".gitignore", "*.log")
	s := chat(t, k)
	s.press("see @rlpln")
	s.shows("› docs/release plan.md")
	s.showsTimes(0, "replan.log")
	s.press("\t")
	s.shows(`see @"docs/release plan.md"`)
	s.press(enter)
	s.shows("It came along.")
}
