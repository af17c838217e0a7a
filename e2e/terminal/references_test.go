//go:build unix

package terminal_test

import (
	"fmt"
	"slices"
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

func TestChatCompletesAnApp(t *testing.T) {
	t.Parallel()
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		return fakemodel.Say(fmt.Sprint("Directed: ", slices.Contains(r.Tools, "app__shopping__add")))
	})
	k.Run("app", "new", "shopping")
	install := onScreen(t, k, "app", "install", "shopping")
	install.shows("Install? y or n")
	install.press("y", enter)
	install.exits(0)

	s := chat(t, k)
	s.press("@shop")
	s.shows("› shopping  the app shopping")
	s.press("\t", "tea", enter)
	s.shows("Directed: true")
}
