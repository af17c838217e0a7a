//go:build unix

package terminal_test

import (
	"regexp"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

// needy makes one call that has to wait, and then says its result.
func needy(r *fakemodel.Request) fakemodel.Reply {
	if r.Step() > 0 {
		return fakemodel.Say("result: " + r.Results()[0].Text)
	}
	switch said(r) {
	case "write":
		return fakemodel.Call("write", harness.Object{"path": "~/docs/a", "content": "new line\n"})
	case "choose":
		return fakemodel.Call("ask_user", harness.Object{"question": "Which drink?", "options": []string{"Tea", "Coffee"}})
	}
	return fakemodel.Call("bash", harness.Object{"command": "echo \x1b]0; rm x\a \u202e" + strings.Repeat("long ", 30) + "end", "host": true})
}

func (s *screen) code() string {
	all := regexp.MustCompile(`\? \[(\w{4})\]`).FindAllStringSubmatch(s.text(), -1)
	return all[len(all)-1][1]
}

func TestAskPromptsOnATerminal(t *testing.T) {
	t.Parallel()
	k := harness.New(t, needy)
	s := onScreen(t, k, "ask", "hide")
	s.shows("outside the sandbox", `│ echo \x1b]0; rm x\a \u202elong`, "long end", "n denies", "❯")
	s.press("Use ls.", enter)
	s.exits(0)
	s.shows("The user denied this call", "Use ls.")

	s = onScreen(t, k, "ask", "write")
	s.shows("│ +new line", "it grants:", "❯")
	k.Run("approve", "--detach", s.code())
	s.exits(0)
	s.shows("Allowed once.", "result: Wrote 9 bytes")

	s = onScreen(t, k, "ask", "choose")
	s.shows("Which drink?", "2. Coffee", "❯")
	s.press(ctrlD)
	s.exits(1)
	s.shows("keel answer " + s.code())
	if exit := k.Run("answer", s.code(), "2"); exit.Stdout != "result: The user answered: Coffee\n" {
		t.Errorf("%+v", exit)
	}

	s = onScreen(t, k, "ask", "choose")
	s.shows("❯")
	s.press(ctrlC)
	s.exits(1)
	if exit := k.Run("approvals"); exit.Stdout != "" {
		t.Errorf("after Ctrl-C: %+v", exit)
	}
}

func TestChatShowsAndAnswersWaits(t *testing.T) {
	t.Parallel()
	k := harness.New(t, needy)
	s := chat(t, k, "--mode", "ask")
	s.press("write", enter)
	s.shows("write needs your approval", "│ +new line", "s for this session", "Mode: ask")
	s.press(ctrlD)
	s.exits(0)

	s = onScreen(t, k, "chat", "--continue")
	s.shows("│ +new line", "s for this session")
	s.press("s", enter)
	s.shows("✓ write", "Allowed for this session.", "result: Wrote 9 bytes", idle)
	s.showsTimes(1, "needs your approval")
	s.press("/rules", enter)
	s.shows("allow  session", "write:")
	s.press("/undo", enter)
	s.shows("Put back as before turn")

	s.press("choose", enter)
	s.shows("Which drink?", "Type a number")
	s.press("1", enter)
	s.shows("result: The user answered: Tea", idle)
	s.press("hide", enter)
	s.shows("outside the sandbox", "n denies")
	s.press(esc)
	s.shows("outside the sandbox", "Stopped.", idle)
}

func TestAChatByLineAnswersWithItsNextLine(t *testing.T) {
	t.Parallel()
	k := harness.New(t, needy)
	cmd := k.Command("chat")
	cmd.Stdin = strings.NewReader("choose\n/answer 2\nwrite\nhello\n/approve\n")
	exit := harness.Start(t, cmd)()
	if !strings.HasPrefix(exit.Stdout, "result: The user answered: Coffee\nresult: Wrote 9 bytes") || !strings.Contains(exit.Stderr, "The message was not sent") {
		t.Errorf("%+v", exit)
	}
}
