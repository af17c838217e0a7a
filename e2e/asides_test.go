//go:build linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
)

func TestASummaryIsNeverSummarisedForEver(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, agreeing)
	s.Ask(session, "hi")
	size := requestsOf(s, session)[0].Tokens
	const room, tooMany = 200, 10

	summaries := 0
	k, s, session := windowed(t, (size.Total()-size.History+room)*4/3, "", func(r *fakemodel.Request) fakemodel.Reply {
		if !isSummary(r) {
			return say("ok")
		}
		if summaries++; summaries > tooMany {
			return fakemodel.Reply{Fail: fakemodel.Quota}
		}
		return say(strings.Repeat("fact ", 100))
	})
	for range 3 {
		s.Ask(session, strings.Repeat("word ", 150))
	}
	if n := count(k.Model.Requests(), isSummary); n == 0 || n > 3 {
		t.Errorf("three turns took %d summaries", n)
	}
	contains(t, "/compact, with no room for a summary", s.Await(slash(s, session, "/compact").RunID).Error, "too little of the window")
}

func TestASummaryIsAskedToFitItsShare(t *testing.T) {
	t.Parallel()
	for window, want := range map[int]bool{8000: false, 32_000: true} {
		k, s, session := windowed(t, window, "", summarising(agreeing))
		s.Ask(session, "hi")
		s.Await(slash(s, session, "/compact").RunID)
		equal(t, fmt.Sprint("600 words in ", window), strings.Contains(last(k.Model.Requests()).System, "in 600 words"), want)
	}
}

func TestASummaryThatIsTooLongIsMadeInSteps(t *testing.T) {
	t.Parallel()
	small := fakemodel.Start(fakemodel.Config{Key: harness.Key, Window: 6000, Script: summarising(agreeing)})
	t.Cleanup(small.Close)
	k := harness.New(t, agreeing)
	k.Configure(harness.Provider("small", small))
	s := k.Serve()
	for _, input := range []string{"go on", "/compact"} {
		session := s.Session()
		for turn := range 40 {
			s.Ask(session, fmt.Sprint(input, " turn ", turn, ". ", strings.Repeat("word ", 600))[1:])
		}
		slash(s, session, "/model small/m")
		if input == "/compact" {
			contains(t, input, s.Await(slash(s, session, input).RunID).Answer, "now takes")
		}
		ends(t, s.Ask(session, "go on"), journal.Completed, "ok")
		var read string
		for _, r := range small.Requests() {
			if len(r.Body) < 30_000 {
				read += said(r)
			}
		}
		for turn := range 40 {
			contains(t, "what the small model read", read, fmt.Sprint(input, " turn ", turn, ". ")[1:])
		}
	}
}

func TestCompactThatSpendsTheBudgetStillCompletes(t *testing.T) {
	t.Parallel()
	k, s, session := windowed(t, 32_000, "[budget]\ntokens = 10", summarising(agreeing))
	s.Ask(session, "hi")
	equal(t, "/compact", s.Await(slash(s, session, "/compact").RunID).Status, journal.Completed)
	s.Ask(session, "next")
	equal(t, "the next run is told to wind down", strings.Contains(said(last(k.Model.Requests())), "budget is spent"), false)
}

func TestATitleComesFromTheModelThatAnswered(t *testing.T) {
	t.Parallel()
	private := harness.Fake(t, fakemodel.Config{Script: steps(say("标题：体检结果"))})
	k, s, session := serveWithTitles(t, harness.Provider("private", private), agreeing)
	s.Await(s.Post(session, object{"text": "my results", "model": "private/m"}))
	awaitTitles(t, s, session, 1)
	equal(t, "requests of the default model", len(k.Model.Requests()), 0)
	equal(t, "the title", titleOf(s, session), "体检结果")
}
