//go:build linux

package teams

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/team"
	"keel/internal/transcript"
)

// guarantee: report-arrives-once
func TestReportsWaitForAnIdleLeaderAndComeTogether(t *testing.T) {
	work, think := make(chan struct{}), make(chan struct{})
	w := start(t, func(r *fakemodel.Request) fakemodel.Reply {
		if strings.HasPrefix(r.LastUser(), "dig") {
			return holding("dig", work)(r)
		}
		return holding("think", think)(r)
	}, "")
	w.Ask(w.leader, calling("spawn_worker", object{"name": "north", "task": "dig up"})+calling("spawn_worker", object{"name": "south", "task": "dig down"}))
	w.Send(w.leader, "think")
	w.heard("think")
	close(work)
	w.until("both reports wait", func() bool { return w.team().Undelivered == 2 })
	w.Ask(w.worker("north").SessionID, "a word from the user")
	w.Send(w.leader, "me first")
	w.restart()
	close(think)

	w.equal("the reports", gist(w.awaitReports(2)), []string{"north completed re: dig up", "south completed re: dig down"})
	turns := w.Turns(w.leader)
	if len(turns) != 4 || turns[2].Input.Text != "me first" || !turns[3].Input.ByAgent || w.team().Undelivered != 0 {
		t.Errorf("the leader's turns are %+v", turns)
	}
	w.holds(w.heard("[Keel: Report").LastUser(), `worker "north"`, "not the user's word", "> re: dig down")
	w.lacks(w.Do("GET /api/search?q=dig+down", nil).Body, `"role":"user","text":"dig down"`)
	w.holds(w.keel.Run("session", "show", w.leader).Stdout, "◆ Report from north", "┆ re: dig up")
	w.holds(w.Do("GET /api/sessions/"+w.leader+"/export", nil).Body, "Report from south", "re: dig down")
}

// guarantee: report-arrives-once
func TestASuccessorGetsTheReportsThatWaited(t *testing.T) {
	work := make(chan struct{})
	w := start(t, holding("dig", work), "")
	w.order("spawn_worker", object{"name": "north", "task": "dig"})
	old, stuck := w.leader, w.Send(w.leader, "hang")
	close(work)
	w.until("the report waits", func() bool { return w.team().Undelivered == 1 })
	w.replace()

	w.equal("the successor's reports", gist(w.awaitReports(1)), []string{"north completed re: dig"})
	w.equal("the old leader's reports", len(w.reports(old)), 0)
	w.equal("its run", w.Await(stuck).Status, journal.Stopped)
	w.equal("the former leader", w.team().Former[0].SessionID, old)
	w.answers(http.StatusConflict, "POST /api/sessions/"+old+"/messages", object{"text": "Hello"}, "replaced", w.leader)
	w.order("message_worker", object{"worker": "North", "text": "more"})
	w.equal("the next report", w.awaitReports(2)[1].Text, "re: more")
}

// guarantee: report-arrives-once
func TestKillsNeitherRepeatNorLoseACardAWorkerOrAReport(t *testing.T) {
	const rounds, each = 6, 4
	w := start(t, func(r *fakemodel.Request) fakemodel.Reply {
		reply := obedient(r)
		reply.Pace = time.Duration(rand.IntN(4)) * time.Millisecond
		return reply
	}, "")
	var want []string
	leaders := []string{w.leader}
	for round := range rounds {
		var orders string
		for i := range each {
			name := fmt.Sprintf("w%d%d", round, i)
			orders += calling("create_card", object{"title": name}) + calling("spawn_worker", object{"name": name, "card": round*each + i + 1, "task": "first"}) +
				calling("message_worker", object{"worker": name, "text": "second"})
			want = append(want, name+" completed re: first", name+" completed re: second")
		}
		run := w.Send(w.leader, orders)
		for range 4 {
			time.Sleep(time.Duration(rand.IntN(30)) * time.Millisecond) // Any moment will do.
			w.restart()
		}
		w.equal("the leader's run", w.Await(run).Status, journal.Completed)
		if round%2 == 1 {
			w.replace()
			leaders = append(leaders, w.leader)
		}
	}
	w.until("the team is at rest", func() bool {
		now := w.team()
		return now.Light != team.Running && now.Undelivered == 0 && len(w.reports(leaders...)) >= len(want)
	})
	w.equal("the reports", gist(w.reports(leaders...)), want)
	w.equal("the cards and the workers", []int{len(w.board("")), len(w.team().Workers)}, []int{rounds * each, rounds * each})
}

func TestAReportIsBoundedAndTellsOfAFailure(t *testing.T) {
	w := start(t, func(r *fakemodel.Request) fakemodel.Reply {
		switch {
		case strings.HasPrefix(r.LastUser(), "ramble"):
			return fakemodel.Say("Start." + strings.Repeat("长", 20_000) + "End.")
		case strings.HasPrefix(r.LastUser(), "break"):
			return fakemodel.Reply{Finish: fakemodel.Filtered}
		}
		return obedient(r)
	}, "")
	w.Ask(w.leader, calling("spawn_worker", object{"name": "north", "task": "ramble"})+calling("message_worker", object{"worker": "north", "text": "break"}))
	reports := w.awaitReports(2)
	if w.holds(reports[0].Text, "Start.", "[…]", "End."); len(reports[0].Text) > 8<<10 || reports[1].Status != journal.Failed || reports[1].Error == "" {
		t.Errorf("the first has %d bytes, and the second is %+v", len(reports[0].Text), reports[1])
	}
	if digest := w.order("read_worker_session", object{"worker": "north"}); len(digest) > 13<<10 || !strings.Contains(digest, "End.") {
		t.Errorf("the digest has %d bytes: %.300s", len(digest), digest)
	}
}

func TestReportsHonourRetentionAndErasure(t *testing.T) {
	work, think := make(chan struct{}), make(chan struct{})
	w := start(t, func(r *fakemodel.Request) fakemodel.Reply {
		if strings.HasPrefix(r.LastUser(), "dig") {
			return fakemodel.Reply{Text: "Found quartzite.", Hold: work}
		}
		return holding("think", think)(r)
	}, "")
	w.Await(w.Post(w.leader, object{"text": calling("spawn_worker", object{"name": "north", "task": "whisper basalt"}), "retention": "turn_only"}))
	w.awaitReports(1)
	north := w.worker("north").SessionID
	w.equal("the retentions", []journal.Retention{w.Turns(north)[0].Retention, w.Turns(w.leader)[1].Retention}, []journal.Retention{journal.TurnOnly, journal.TurnOnly})
	w.lacks(w.order("read_worker_session", object{"worker": "north"}), "basalt")

	w.order("message_worker", object{"worker": "north", "text": "dig"})
	w.Send(w.leader, "think")
	close(work)
	w.until("the report waits", func() bool { return w.team().Undelivered == 1 })
	w.answers(http.StatusNoContent, "DELETE /api/runs/"+north+"-2", nil)
	close(think)
	w.holds(w.awaitReports(2)[1].Error, "deleted")
	w.equal("the files with a trace", w.keel.Traces("quartzite"), []string(nil))

	w.Await(w.Post(north, object{"text": "between us", "retention": "not_searchable"}))
	w.holds(w.order("read_worker_session", object{"worker": "north"}), "The user said: between us")
	turns := w.Turns(w.leader)
	w.equal("the retention of the turn that read that", turns[len(turns)-1].Retention, journal.NotSearchable)
}

func TestALeaderAndAWorkerCannotTalkForEver(t *testing.T) {
	w := start(t, func(r *fakemodel.Request) fakemodel.Reply {
		if isReport(r) && r.Step() == 0 {
			return fakemodel.Call("message_worker", object{"worker": "north", "text": "again"})
		}
		return obedient(r)
	}, "[team]\nrounds = 3\nworkers = 1")
	w.order("spawn_worker", object{"name": "north", "task": "dig"})
	w.awaitReports(3)
	steps := w.Turns(w.leader)[3].Steps
	if !slices.ContainsFunc(steps, func(s transcript.Step) bool {
		return s.Kind == transcript.StepNote && strings.Contains(s.Text, "team.rounds")
	}) {
		t.Errorf("the user is not told of the limit: %+v", steps)
	}
	w.equal("the worker's turns", len(w.Turns(w.worker("north").SessionID)), 3)
	w.holds(w.order("spawn_worker", object{"name": "south"}), "limit of 1")
	w.order("message_worker", object{"worker": "north", "text": "go on"})
	w.equal("the reports after a word from the user", len(w.awaitReports(6)), 6)
}

func TestASilentWorkerRaisesOneNotice(t *testing.T) {
	w := start(t, obedient, "")
	w.order("spawn_worker", object{"name": "asker", "task": calling("ask_user", object{"question": "Which?"})})
	w.awaitWait()
	w.equal("the setting", w.keel.Run("config", "set", "team.silent_minutes", "0.02").Code, 0) // Only now, since it may be slow to ask.
	for i, name := range []string{"north", "south"} {                                          // By the second, the others have been silent for longer still.
		w.order("spawn_worker", object{"name": name, "task": "hang"})
		w.awaitReports(i + 1)
		w.restart()
	}
	w.order("stop_worker", object{"worker": "north"})
	var got []string
	for _, r := range w.awaitReports(3) {
		got = append(got, r.Worker+" "+string(r.Status))
	}
	w.equal("the reports", got, []string{"north running", "south running", "north stopped"})
	w.holds(w.reports(w.leader)[0].Text, "no sign of life")
}

func TestATemporaryOwnerDeliversAndAQuietOneLeavesAlone(t *testing.T) {
	work := make(chan struct{})
	w := start(t, holding("dig", work), "")
	w.Stop()
	exit := w.keel.Run("ask", "--leader", calling("spawn_worker", object{"name": "north", "task": "look"})+
		calling("spawn_worker", object{"name": "asker", "task": calling("ask_user", object{"question": "Which?"})}))
	w.holds(exit.Stdout, "It has the task")
	w.lacks(exit.Stdout, "Noted.")
	w.holds(exit.Stderr, "Report from north", "Noted.", "asker (needs you)", "keel chat --leader")
	w.holds(w.heard("[Keel: Report").LastUser(), "re: look")

	w.Server = w.keel.Serve()
	w.order("message_worker", object{"worker": "north", "text": "dig"})
	stuck := w.Send(w.leader, "hang")
	close(work)
	w.until("the report waits", func() bool { return w.team().Undelivered == 1 })
	w.keel.Env = append(w.keel.Env, "KEEL_QUIET=1")
	w.restart()
	w.Ask(w.Session(), "elsewhere")
	w.equal("the reports that wait", w.team().Undelivered, 1)
	harness.Call[object](w.Server, "POST /api/runs/"+stuck+"/stop", nil)
	w.equal("the reports", gist(w.awaitReports(2)), []string{"north completed re: dig", "north completed re: look"})
}
