//go:build linux

package channels

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/channel"
	"keel/internal/channel/channeltest"
	"keel/internal/journal"
)

const private = "The spare key is under the mat."

// pair has a stranger write, and lets them in by the code that they are given.
func (w *world) pair(person, as string) {
	w.Helper()
	w.Say(said{From: person, Text: "unpaired words"})
	offer := w.await(person, "pairing code")
	code := list[channel.Pairing](w, "pairings")[0].Code
	w.holds("the offer", offer.Text, code)
	if got := harness.Call[channel.Admission](w.server, "POST /api/pairings/"+code, nil).As; got != as {
		w.Errorf("%s became the %s, not the %s", person, got, as)
	}
	w.await(person, "You are paired")
}

// guarantee: strangers-get-nothing
func TestPairingMakesAnOwnerAndThenGuests(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		delete(w.settings, "owner")
		w.start()
		w.server.Do("PUT /api/agents/keel/files/USER.md", object{"text": private})
		w.pair(w.owner, "owner")
		w.holds("the owner's request", string(w.ask("hello").Body), private)

		guest := w.Person(2)
		w.pair(guest, "guest")
		w.Say(said{From: guest, Text: "from a guest"})
		w.await(guest, "re: from a guest")
		request := w.heard("from a guest")
		w.lacks("a guest's request", string(request.Body), private, "re: hello")
		if !slices.Equal(request.Tools, []string{"ask_user"}) {
			w.Errorf("a guest has the tools %q", request.Tools)
		}
		if w.requestWith("unpaired words") != nil {
			w.Error("a stranger reached the model")
		}
	})
}

// guarantee: strangers-get-nothing
func TestOnlyTheOwnerApproves(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		guest := w.Person(2)
		w.settings["allow"], w.settings["guest_tools"] = []string{guest}, []string{"bash"}
		w.start()
		w.ask("hello")
		w.Say(said{From: guest, Text: needingApproval("1000")})
		wait, _ := w.card()
		w.Say(said{From: guest, Text: wait.Code + " 1"})
		w.await(guest, "Only the owner")
		if len(list[journal.Approval](w, "approvals")) != 1 {
			w.Fatal("a guest has answered an approval")
		}
		w.tell(wait.Code + " 1")
		w.await(guest, "1001")
	})
}

// guarantee: strangers-get-nothing
func TestAGroupIsAnsweredWhenItAsksAndLearnsNothingPrivate(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.needs(w.Traits().Groups)
		w.start()
		w.server.Do("PUT /api/agents/keel/files/USER.md", object{"text": private})
		w.holds("the owner's own request", string(w.ask("between us").Body), private)
		w.Say(said{From: w.owner, InGroup: true, Text: "small talk"})
		w.Say(said{From: w.Person(2), InGroup: true, Mention: true, Text: "unpaired words"})
		w.Say(said{From: w.owner, InGroup: true, Mention: true, Text: "a question"})
		w.await(group, "re: a question")
		w.lacks("the group's request", string(w.heard("a question").Body), private, "between us", "small talk", "unpaired words")
		w.once(group, "")
	})
}

func TestOnlyTheOwnerIsToldWhatIsWrongWithTheSettings(t *testing.T) {
	on(t, []string{"telegram"}, obedient, func(w *world) {
		guest := w.Person(2)
		w.settings["allow"], w.settings["agent"] = []string{guest}, "confidant"
		w.start()
		w.tell("hello")
		w.Say(said{From: guest, Text: "hello"})
		w.await(w.owner, `no agent "confidant"`)
		w.lacks("what the guest is told", w.await(guest, "").Text, "confidant")
		w.holds("the log", w.logged(), "confidant")
	})
}

// guarantee: peer-keeps-its-session
func TestASessionAndNewLastAcrossRestarts(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.start()
		w.ask("first")
		w.restart()
		w.holds("the request after a restart", string(w.ask("second").Body), "re: first")
		w.tell("/new")
		w.until("/new is answered", func() bool { return len(w.showing(w.owner, "")) == 3 })
		w.restart()
		w.lacks("the request after /new", string(w.ask("third").Body), "re: first", "re: second")
	})
}

// guarantee: controls-skip-the-queue
func TestAnswersAndStopReachTheRunThatHoldsTheSession(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.start()
		w.tell(needingApproval("1000"))
		wait, card := w.card()
		w.holds("the card", card.Text, "expr 1000 + 1")
		w.tell(strings.ToLower(wait.Code) + " 1")
		w.await(w.owner, "1001")

		w.tell(calling("ask_user", object{"question": "Which?", "options": []string{"tea", "coffee"}}))
		wait, _ = w.card()
		w.tell(strings.ToUpper(wait.Code) + " 2")
		w.holds("the answer", w.await(w.owner, "ask_user gave").Text, "coffee")

		w.tell(needingApproval("3000"))
		w.card()
		w.tell("/approve")
		w.await(w.owner, "3001")
		w.lacks("the chat", fmt.Sprint(w.showing(w.owner, "")), "Done.")

		begun := filepath.Join(w.keel.Dir, "begun")
		w.tell(calling("bash", object{"command": "echo yes | tee " + begun + "; sleep 600", "host": true}))
		wait, _ = w.card()
		w.tell("好")
		w.holds("the reply to a bare yes", w.await(w.owner, "since it has no code").Text, wait.Code+" 1")
		w.tell(wait.Code + " 1")
		w.until("the command has begun", func() bool { return w.keel.Read(begun) != "" })
		w.tell("behind it")
		w.await(w.owner, "Queued")
		w.tell("/stop")
		w.await(w.owner, "Stopped.")
	})
}

// guarantee: buttons-answer-twice
func TestAButtonActsOnceAndShowsItsResult(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		w.needs(w.Traits().Buttons)
		w.start()
		w.tell(needingApproval("1000"))
		_, card := w.card()
		w.Press(w.owner, card, "Allow once")
		w.Press(w.owner, card, "Deny")
		w.await(w.owner, "1001")
		w.once(w.owner, "bash gave")
		if now := w.await(w.owner, "expr 1000"); w.Traits().Edits && (now.ID != card.ID || len(now.Buttons) > 0 || !strings.Contains(now.Text, "Allowed")) {
			w.Errorf("the card has become %+v", now)
		}

		w.tell(needingApproval("2000"))
		_, card = w.card()
		if w.Traits().Edits {
			w.Fail(1, channeltest.Blocked)
		}
		w.Press(w.owner, card, "Deny")
		if result := w.await(w.owner, "Denied"); result.ID == card.ID {
			w.Errorf("an edit that failed has made %+v", result)
		}
	})
}
