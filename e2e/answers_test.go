//go:build linux

package e2e

import (
	"strings"
	"testing"

	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/transcript"
)

// guarantee: status-is-not-content
func TestOneAnswerHoldsEveryFinalTextAndAnErrorStandsBesideIt(t *testing.T) {
	t.Parallel()
	first, second := make(chan struct{}), make(chan struct{})
	k, s, session := serve(t, inOrder(
		fakemodel.Reply{Text: "First.", Hold: first},
		say("Looking.").Call("glob", object{"pattern": "*"}),
		fakemodel.Reply{Text: "Second.", Hold: second},
		say("Looking again.").Call("glob", object{"pattern": "*"}),
		fakemodel.Reply{Fail: fakemodel.Quota},
	))
	id := s.Send(session, "go")
	k.AwaitRequests(1)
	s.Post(session, steer("and more"))
	close(first)
	k.AwaitRequests(3)
	s.Post(session, steer("and yet more"))
	close(second)

	run := s.Await(id)
	ends(t, run, journal.Failed, "First.\n\nSecond.")
	contains(t, "the error", run.Error, "fake")
	turns := s.Turns(session)
	equal(t, "turns", len(turns), 1)
	equal(t, "the turn", []string{turns[0].Answer, turns[0].Error}, []string{run.Answer, run.Error})
	equal(t, "progress", texts(turns[0], transcript.StepProgress), []string{"Looking.", "Looking again."})
}

// guarantee: status-is-not-content
func TestProgressIsNeverPromoted(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, steps(say("I will look.").Call("glob", object{"pattern": "*"}), fakemodel.Reply{}))
	ends(t, s.Ask(session, "go"), journal.Failed, "")
}

func TestRepliesThatEndEarly(t *testing.T) {
	t.Parallel()
	cutCall := say("Writing.").Call("write", object{"path": "a", "content": "a long text"})
	cutCall.Finish = fakemodel.LengthInCall
	for name, c := range map[string]struct {
		replies       []fakemodel.Reply
		status        journal.Status
		answer, cause string
	}{
		"text goes on":           {[]fakemodel.Reply{{Text: "One tw", Finish: fakemodel.Length}, say("o three.")}, journal.Completed, "One two three.", ""},
		"but not for ever":       {[]fakemodel.Reply{{Text: "x", Finish: fakemodel.Length}}, journal.Failed, "xxxx", "output limit"},
		"a cut call is not run":  {[]fakemodel.Reply{cutCall, say("Sorry.")}, journal.Completed, "Sorry.", ""},
		"a filter is named":      {[]fakemodel.Reply{{Text: "Well", Finish: fakemodel.Filtered}}, journal.Failed, "Well", "content filter"},
		"a cut stream is redone": {[]fakemodel.Reply{{Text: "One two three.", CutAfter: 1}, say("One two three.")}, journal.Completed, "One two three.", ""},
		"a failure keeps text":   {[]fakemodel.Reply{{Text: "So far", Fail: fakemodel.Quota, InBand: true}}, journal.Failed, "So far", "fake"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k, s, session := serve(t, inOrder(c.replies...))
			run := s.Ask(session, "go")
			ends(t, run, c.status, c.answer)
			contains(t, "the error", run.Error, c.cause)
			equal(t, "the file", k.Read("a"), "")
		})
	}
}

// guarantee: text-is-not-a-call
func TestACallWrittenAsProse(t *testing.T) {
	t.Parallel()
	prose := say(`<tool_call>{"name": "bash", "arguments": {"command": "echo x >> log"}}</tool_call>`)
	bare := say("```json\n{\"name\": \"bash\", \"arguments\": {\"command\": \"ls\"}}\n```")
	quoted := "Qwen writes `<tool_call>` before it calls bash."
	made := bash("echo x >> log; echo 42 files")
	for name, c := range map[string]struct {
		replies       []fakemodel.Reply
		requests      int
		status        journal.Status
		answer, wrote string
	}{
		"is retried":                 {[]fakemodel.Reply{prose, made, say("ok")}, 3, journal.Completed, "ok", "x\n"},
		"only once":                  {[]fakemodel.Reply{bare, prose}, 2, journal.Failed, "", ""},
		"and never after a tool ran": {[]fakemodel.Reply{made, prose}, 2, journal.Completed, "42 files", "x\n"},
		"unlike talk about one":      {[]fakemodel.Reply{say(quoted)}, 1, journal.Completed, quoted, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k, s, session := serve(t, inOrder(c.replies...))
			run := s.Ask(session, "go")
			run.Answer = strings.TrimSpace(run.Answer)
			ends(t, run, c.status, c.answer)
			equal(t, "requests", len(k.Model.Requests()), c.requests)
			equal(t, "effects", k.Read("log"), c.wrote)
		})
	}
}

// guarantee: changes-need-receipts
func TestChangedFilesComeFromReceipts(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, steps(
		say("Editing claimed.txt.").Call("write", object{"path": "./sub/../new.txt", "content": "new"}).
			Call("edit", object{"path": "old.txt", "old": "a", "new": "b"}).Call("edit", object{"path": "kept.txt", "old": "absent", "new": "b"}).
			Call("read", object{"path": "kept.txt"}),
		say("I changed claimed.txt and kept.txt."),
	))
	k.Write("old.txt", "a")
	k.Write("kept.txt", "a")
	k.Write("sub/other", "")
	s.Ask(session, "go")
	turn := s.Turns(session)[0]
	equal(t, "changed", turn.Changed(), []string{"new.txt", "old.txt"})
	change := calls(turn)[1].Changes[0]
	equal(t, "versions", []string{s.Do("GET /api/blobs/"+change.Before, nil).Body, s.Do("GET /api/blobs/"+change.After, nil).Body}, []string{"a", "b"})
}
