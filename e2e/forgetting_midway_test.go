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

// guarantee: forget-means-gone
func TestASessionThatThinksGoesOnAfterAnythingIsTakenFromIt(t *testing.T) {
	t.Parallel()
	for _, api := range []string{"openai", "openai-responses", "anthropic", "gemini"} {
		for _, how := range []string{"erase", "withhold", "forget"} {
			for _, midRun := range []bool{false, true} {
				t.Run(fmt.Sprint(api, " ", how, " ", midRun), func(t *testing.T) {
					t.Parallel()
					goesOnWithout(t, api, how, midRun)
				})
			}
		}
	}
}

func goesOnWithout(t *testing.T, api, how string, midRun bool) {
	k, hold := harness.Bare(t), make(chan struct{})
	k.Model = fakemodel.Start(fakemodel.Config{Profile: api, Key: harness.Key, BindThinking: true, Script: func(r *fakemodel.Request) fakemodel.Reply {
		reply := say("ok")
		if r.Step() < 2 {
			reply = call("glob", object{"pattern": fmt.Sprint(r.Step(), len(r.Messages))})
		}
		if reply.Reasoning = "Let me see."; midRun && r.Step() == 1 && strings.HasPrefix(r.LastUser(), "third") {
			reply.Hold = hold
		}
		return reply
	}})
	t.Cleanup(k.Model.Close)
	k.WriteConfig(fmt.Sprintf("model = \"fake/m\"\ntitles = false\nthinking = \"high\"\n%sapi = %q\n", harness.Provider("fake", k.Model), api))
	s := k.Serve()
	session := s.Session()
	locker := memorise(s, "My locker opens with quokka.")
	first := s.Ask(session, "My locker holds a wombat.").ID
	s.Ask(session, "second")
	runs := []string{s.Send(session, "third")}
	if midRun {
		k.AwaitRequests(8)
		runs = append(runs, s.Send(session, "queued"))
	} else {
		s.Await(runs[0])
	}

	gone := "wombat"
	switch how {
	case "erase":
		done(t, s.Do("DELETE /api/runs/"+first, nil))
	case "withhold":
		done(t, s.Do("PATCH /api/runs/"+first, object{"retention": journal.TurnOnly}))
	case "forget":
		done(t, s.Do("DELETE /api/memories/"+locker.ID, nil))
		gone = "quokka"
	}
	sent := len(k.Model.Requests())
	close(hold)
	for _, run := range append(runs, s.Send(session, "later"), s.Send(session, "still later"), s.Send(session, "last")) {
		ends(t, s.Await(run), journal.Completed, "ok")
	}
	for _, r := range k.Model.Requests()[sent:] {
		omits(t, "a later request", string(r.Body), gone)
	}
	if refusals := k.Model.Refusals(); len(refusals) > 1 { // A reply that was under way is signed over what has gone.
		t.Errorf("the provider refused %d requests: %v", len(refusals), refusals)
	}
}

// guarantee: forget-means-gone
func TestAForkHoldsNothingOfTheTurnsThatItLeftOut(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, func(*fakemodel.Request) fakemodel.Reply { return say("[]") })
	s.Ask(session, "first turn")
	second := s.Ask(session, "my wombat").ID
	harness.Call[object](s, "POST /api/sessions/"+session+"/reflect", nil)
	harness.Call[journal.Session](s, "POST /api/sessions/"+session+"/fork", object{"turn": 1})
	done(t, s.Do("DELETE /api/runs/"+second, nil))
	isGone(t, k, "wombat")
}

// guarantee: retention-is-enforced
func TestATitleThatAModelWroteGoesWhenATurnIsKeptFromSearch(t *testing.T) {
	t.Parallel()
	_, s, session := serveWithTitles(t, "", func(*fakemodel.Request) fakemodel.Reply { return say("About a wombat") })
	run := s.Ask(session, "my wombat").ID
	awaitTitles(t, s, session, 1)
	done(t, s.Do("PATCH /api/runs/"+run, object{"retention": journal.NotSearchable}))
	equal(t, "the sessions found by it", len(listedSessions(s, "&q=wombat")), 0)

	harness.Call[journal.Session](s, "PATCH /api/sessions/"+session, object{"title": "Pets"})
	done(t, s.Do("PATCH /api/runs/"+run, object{"retention": journal.TurnOnly}))
	equal(t, "a title of the user's", titleOf(s, session), "Pets")
}
