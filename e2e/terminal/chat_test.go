//go:build unix

package terminal_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
)

// idle is on the status line when nothing runs.
const idle = "/ commands"

func chat(t *testing.T, k *harness.Keel, args ...string) *screen {
	t.Helper()
	s := onScreen(t, k, append([]string{"chat"}, args...)...)
	s.shows(idle)
	return s
}

// first answers the first request with a reply, and the others as obliging does.
func first(reply fakemodel.Reply) fakemodel.Script {
	var done atomic.Bool
	return func(r *fakemodel.Request) fakemodel.Reply {
		if done.Swap(true) {
			return obliging(r)
		}
		return reply
	}
}

func TestChatStreamsMarkdown(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	s := chat(t, harness.New(t, first(fakemodel.Reply{
		Reasoning: "Pondering.", Text: "**你好：**世界\n\n- one \x1b]0;title\a two three", Hold: hold, HoldAfter: 4,
	})))
	s.press("hi", enter)
	s.shows("❯ hi", "┆ Pondering.", "你好：世界", "• one", "Writing", "Esc stops")
	s.showsTimes(0, "three")
	close(hold)
	s.shows("┆ Pondering.\n\n你好：世界\n\n• one  two three\n", "fake/m", " out", idle)
	s.showsTimes(1, "你好")
	s.press(ctrlD)
	s.exits(0)
	s.shows("keel chat --session")
	if s.sent("]0;title") || s.sent(ansi.SetModeAltScreenSaveCursor) {
		t.Error("the model set the title, or the chat left the scrollback")
	}
}

func TestChatPrintsALongReplyOnceAsItArrives(t *testing.T) {
	t.Parallel()
	var text string
	for i := range 60 {
		text += fmt.Sprintf("Paragraph %d.\n\n", i)
	}
	hold := make(chan struct{})
	s := chat(t, harness.New(t, first(fakemodel.Reply{Reasoning: "Plan.", Text: text, Hold: hold, HoldAfter: 50})))
	s.press("hi", enter)
	s.shows("Plan.", "Paragraph 0.", "Paragraph 40.", "Writing")
	close(hold)
	s.shows("❯ hi\n\n┆ Plan.\n\n"+text+"❯\n", idle)
}

func TestChatShowsToolsAtWork(t *testing.T) {
	t.Parallel()
	k := harness.New(t, fakemodel.Steps(
		fakemodel.Call("edit", harness.Object{"path": "notes.txt", "old": "milk", "new": "tea"}),
		fakemodel.Call("bash", harness.Object{"command": `printf '\033]0;%s\007' title; echo $((6*7)); until [ -e go ]; do sleep .02; done`}),
		fakemodel.Say("Done."),
	))
	k.Write("notes.txt", "milk\n")
	s := chat(t, k)
	s.press("work", enter)
	s.shows("✓ edit notes.txt\n  -milk\n  +tea", " bash printf", "\n  42\n", "Working")
	k.Write("go", "")
	s.shows("✓ bash printf", "\n  42\n", "Done.", "Changed: notes.txt", idle)
	if s.sent("]0;title") {
		t.Error("a command set the title")
	}
}

func TestChatSteersAndQueues(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	k := harness.New(t, first(fakemodel.Reply{Text: "Going left now.", Hold: hold, HoldAfter: 2}))
	s := chat(t, k)
	s.press("go", enter)
	s.shows("Going left")
	s.press("turn right", enter, "/queue then rest", enter)
	s.shows("steering: turn right", "queued: then rest")
	close(hold)
	s.shows("❯ go\n\nGoing left now.\n\n❯ turn right\n\nheard: turn right\n\n❯ then rest\n\nheard: then rest\n", idle)
}

func TestChatStops(t *testing.T) {
	t.Parallel()
	k := harness.New(t, func(r *fakemodel.Request) fakemodel.Reply {
		return fakemodel.Reply{Text: said(r) + "-begun never", Hold: make(chan struct{}), HoldAfter: 1}
	})
	s := chat(t, k)
	s.press("a", enter)
	s.shows("a-begun", "Esc stops")
	s.press(esc)
	s.shows("a-begun\n\nStopped.", idle)

	s.press("b", enter, "draft")
	s.shows("b-begun", "❯ draft")
	s.press(ctrlC)
	s.shows("b-begun", "❯\n", "Esc stops")
	s.press(ctrlC)
	s.shows("b-begun\n\nStopped.", idle)
	s.press(ctrlC)
	s.exits(0)
}

func TestChatDiscardsTheDraftOfARetry(t *testing.T) {
	t.Parallel()
	hold := make(chan struct{})
	s := chat(t, harness.New(t, first(fakemodel.Reply{Text: "Doomed words and more", Hold: hold, HoldAfter: 1, CutAfter: 2})))
	s.press("hi", enter)
	s.shows("Doomed")
	close(hold)
	s.shows("\n! ", "heard: hi", idle)
	s.showsTimes(0, "Doomed")
}

func TestChatJoinsARunAndOutlivesItsOwner(t *testing.T) {
	t.Parallel()
	k := harness.New(t, first(fakemodel.Reply{Text: "Halfway there", Hold: make(chan struct{}), HoldAfter: 1}))
	server := k.Serve()
	server.Send(server.Session(), "from afar")
	k.AwaitRequests(1)
	s := onScreen(t, k, "chat", "-c")
	s.shows("❯ from afar", "Halfway", "Esc stops")
	server.Kill()
	s.shows("❯ from afar\n\nheard: from afar", idle)
}

func TestAnIdleChatLetsTheServerRestart(t *testing.T) {
	t.Parallel()
	k := harness.New(t, first(fakemodel.Say("Hello.")))
	server := k.Serve()
	session := server.Session()
	s := onScreen(t, k, "chat", "--session", session)
	server.Ask(session, "before")
	s.shows("Hello.", idle)

	server.Stop()
	time.Sleep(500 * time.Millisecond) // Time for the chat to take the directory, if it would.
	k.Serve().Ask(session, "after")
	s.shows("heard: after", idle)
}

func TestChatTakesSeveralLinesAndRemembersThem(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obliging)
	s := chat(t, k)
	s.press("a", altEnter, "b", shiftEnter, "c", ctrlJ, `d\`, enter, pasted("e\r\nf"), pasted("\tg\rh"))
	s.shows("❯ a\n  b\n  c\n  d\n  e\n  f[paste 1, lines: 2]")
	s.press(enter)
	s.shows("heard: a", idle)
	if got := said(k.Model.Requests()[0]); got != "a\nb\nc\nd\ne\nf\tg\nh" {
		t.Errorf("the model got %q", got)
	}
	s.press("older", enter)
	s.shows("heard: older", idle)
	s.press("/status", enter, "/quit", enter)
	s.exits(0)

	s = chat(t, k)
	s.press("unsent", up, up, up)
	s.shows("❯ older\n")
	s.press(down, down, down)
	s.shows("❯ unsent\n")
}

func TestASecretThatIsTypedStaysOutOfTheHistory(t *testing.T) {
	t.Parallel()
	const key = "a-deploy-key-0123456789"
	k := harness.New(t, obliging)
	k.Env = slices.DeleteFunc(k.Env, func(v string) bool { return strings.HasPrefix(v, "KEEL_TOKEN=") })
	s := chat(t, k)
	saving := k.Command("secret", "set", "DEPLOY")
	saving.Stdin = strings.NewReader(key)
	harness.Start(t, saving)()
	s.press("use "+key, enter)
	s.shows("heard: use [secret:DEPLOY]", idle)
	s.press("and "+strings.TrimSpace(k.Run("token").Stdout), enter)
	s.shows("heard: and [secret:KEEL_TOKEN]", idle)
	s.press("thanks", enter)
	s.shows("heard: thanks")
	if kept := k.Read(k.Home + "/chat_history"); kept != `"thanks"`+"\n" {
		t.Errorf("the history holds %s", kept)
	}
}

func TestChatCommands(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obliging)
	k.Run("ask", "earlier")
	earlier := strings.Fields(k.Run("session", "list").Stdout)[0]
	s := chat(t, k, "--thinking", "low")
	s.press("/st")
	s.shows("› /stop", "/steer", "/status")
	s.press(up, enter)
	s.shows("❯ /status", "Directory: ", "Thinking: low", "fake/m low")
	s.press("/res\t", earlier, enter)
	s.shows("Session: "+earlier, "❯ earlier", "heard: earlier")
	s.press("/delete yes", enter, "describe", enter)
	s.shows("Deleted "+earlier, "messages 1,", idle)
	s.showsTimes(0, "✗")
	s.press("/help", enter)
	s.shows("/fork [TURN]", "Ctrl-D")
	s.press("/nope", enter)
	s.shows("✗ There is no command /nope")
	s.press(" /tmp is full", enter)
	s.shows("heard: /tmp is full")
}

func TestChatShowsTheModelOfItsAgent(t *testing.T) {
	t.Parallel()
	k := harness.New(t, obliging)
	k.Configure("agents.poet.model = \"fake/lyrical\"")
	s := chat(t, k, "--agent", "poet", "--thinking", "low")
	s.shows("fake/lyrical low")
	s.press("/agent keel", enter)
	s.shows("fake/m")
}

func TestChatKeepsAMessageThatWasRefused(t *testing.T) {
	t.Parallel()
	s := chat(t, harness.New(t, obliging), "--model", "fkae/m")
	s.press("precious", enter)
	s.shows(`✗ unknown provider "fkae"`, "❯ precious\n")
}

func TestChatInChineseWithoutColourOnANarrowScreen(t *testing.T) {
	t.Parallel()
	k := harness.New(t, first(fakemodel.Say("`"+strings.Repeat("一二三四五", 5)+"`")))
	k.Env = append(k.Env, "LANG=zh_CN.UTF-8", "NO_COLOR=1")
	s := onScreen(t, k, "chat")
	s.shows("查看命令和快捷键。", "Ctrl-J 换行")
	s.resize(24, 24, "/ 命令\n")
	s.press("你好", enter)
	s.shows("❯ 你好\n\n一二三四五一二三四五一\n二三四五一二三四五一二\n三四五\n")
	if s.sent("36m") {
		t.Error("there is colour")
	}
}
