//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/command"
	"keel/internal/fakemodel"
	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/plan"
	"keel/internal/store"
)

// planner is [obedient], and in a step makes the calls that are its instructions.
func planner(r *fakemodel.Request) fakemodel.Reply {
	lines := strings.Split(r.LastUser(), "\n")
	switch {
	case !strings.HasPrefix(lines[0], "Step "):
		return obedient(r)
	case r.Step() > 0:
		return say("Did " + lines[0])
	}
	for _, line := range lines {
		if command, ok := strings.CutPrefix(line, "run: "); ok {
			return bash(command)
		}
		if command, ok := strings.CutPrefix(line, "on host: "); ok {
			return call("bash", object{"command": command, "host": true})
		}
	}
	return say("All done, and the tests pass.")
}

func planStep(instructions, check string) object {
	return object{"title": "Work", "instructions": instructions, "check": check}
}

// logging is a step whose effect is a line in the file "log".
func logging(word string) object {
	return planStep("run: echo "+word+" >> log", "grep -q "+word+" log")
}

// untilGo is a command that says it has begun, and then lasts until the file "go" exists.
const untilGo = "echo >> begun; until [ -e go ]; do sleep 0.02; done"

func drafting(steps ...object) string {
	return doing("draft_plan", object{"title": "Tidy up", "goal": "A tidy house", "steps": steps})
}

func plansOf(s *harness.Server, query string) []plan.Plan {
	return harness.Call[store.Page[plan.Plan]](s, "GET /api/plans?"+query, nil).Items
}

func draftPlan(t *testing.T, s *harness.Server, session string, steps ...object) string {
	t.Helper()
	contains(t, "the draft's receipt", s.Ask(session, drafting(steps...)).Answer, "Saved as version")
	return plansOf(s, "session_id="+session)[0].ID
}

func startPlan(t *testing.T, s *harness.Server, session string, steps ...object) string {
	t.Helper()
	id := draftPlan(t, s, session, steps...)
	onPlan(s, id, plan.Approve, object{"version": 1})
	return id
}

func onPlan(s *harness.Server, id string, action plan.Action, with any) plan.Plan {
	return harness.Call[plan.Plan](s, "POST /api/plans/"+id+"/"+string(action), with)
}

func planWhen(t *testing.T, s *harness.Server, id, what string, holds func(plan.Plan) bool) (p plan.Plan) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("%s: %s %+v", p.Status, p.Summary, p.Attempts)
		}
	}()
	harness.Eventually(t, "the plan "+what, func() bool {
		p = harness.Call[plan.Plan](s, "GET /api/plans/"+id, nil)
		return holds(p)
	})
	return p
}

func planIs(t *testing.T, s *harness.Server, id string, status plan.Status) plan.Plan {
	t.Helper()
	return planWhen(t, s, id, "is "+string(status), func(p plan.Plan) bool { return p.Status == status })
}

// planRests waits until a paused plan's step has stopped.
func planRests(t *testing.T, s *harness.Server, id string) plan.Plan {
	t.Helper()
	return planWhen(t, s, id, "rests", func(p plan.Plan) bool { return slices.Contains(p.Actions, plan.Edit) })
}

func revised(p plan.Plan, edit func(*plan.Proposal)) plan.Revision {
	revision := plan.Revision{Proposal: p.Latest.Proposal, Base: p.Latest.Number}
	revision.Steps = slices.Clone(revision.Steps)
	edit(&revision.Proposal)
	return revision
}

func revisePlan(s *harness.Server, p plan.Plan, edit func(*plan.Proposal)) plan.Plan {
	return harness.Call[plan.Plan](s, "POST /api/plans/"+p.ID+"/versions", revised(p, edit))
}

func attemptStates(p plan.Plan) string {
	var all []string
	for _, a := range p.Attempts {
		all = append(all, strings.TrimSuffix(fmt.Sprintf("%d:%s:%s", a.Step, a.State, a.Ruling), ":"))
	}
	return strings.Join(all, " ")
}

// planNews waits until a conversation has been told some words of its plan, and returns all that it has been told.
func planNews(t *testing.T, s *harness.Server, session, words string) (news []string) {
	t.Helper()
	harness.Eventually(t, "the conversation is told "+words, func() bool {
		news = nil
		for _, turn := range s.Turns(session) {
			if turn.Input.Relayed != nil {
				news = append(news, turn.Answer)
			}
		}
		return strings.Contains(strings.Join(news, "\n"), words)
	})
	return news
}

func slashed(s *harness.Server, session, line string) command.Outcome {
	return harness.Call[command.Outcome](s, "POST /api/sessions/"+session+"/commands", object{"line": line})
}

func modeOfSession(s *harness.Server, session string) permission.Mode {
	return harness.Call[journal.Session](s, "GET /api/sessions/"+session, nil).Mode
}

// guarantee: plan-resumes-at-its-step
func TestAPlanKilledInItsThirdStepRepeatsNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		third  string
		ruling plan.Action
		log    string
		states string
	}{
		"the check passes":       {"echo three >> log; " + untilGo, "", "three", "3:passed"},
		"the user accepts":       {"echo half >> log; " + untilGo, plan.Accept, "half", "3:uncertain:accepted"},
		"the user has it redone": {untilGo + "; echo three >> log", plan.Retry, "three", "3:uncertain:retried 3:passed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k, s, session := serve(t, planner)
			id := startPlan(t, s, session, logging("one"), logging("two"), planStep("run: "+c.third, "grep -q three log"), logging("four"), logging("five"))
			awaitBegun(t, k)
			s.Kill()
			harness.Eventually(t, "the command has died", func() bool { return harness.ProcessesIn(k.Dir, "begun") == 0 })
			asked, told := len(k.Model.Requests()), 1
			s = k.Serve()
			if c.ruling != "" {
				p := planIs(t, s, id, plan.NeedsUser)
				equal(t, "the need", p.Need, plan.NeedsCertainty)
				planNews(t, s, session, "/plans retry "+id)
				s.Kill()
				s, told = k.Serve(), 2
				equal(t, "requests while it is in doubt", len(k.Model.Requests()), asked)
				equal(t, "times that the command began", k.Read("begun"), "\n")
				k.Write("go", "")
				onPlan(s, id, c.ruling, object{"attempt": 3})
			}
			p := planIs(t, s, id, plan.Completed)
			equal(t, "the effects", k.Read("log"), "one\ntwo\n"+c.log+"\nfour\nfive\n")
			equal(t, "the attempts", attemptStates(p), "1:passed 2:passed "+c.states+" 4:passed 5:passed")
			equal(t, "the letters", len(planNews(t, s, session, "5 of 5 steps done")), told)
			contains(t, "the last briefing", said(last(k.Model.Requests())), "Step 5 of 5", "A tidy house", "> Did Step 4 of 5", "grep -q five log")
			equal(t, "the conversations", len(harness.Call[store.Page[journal.Session]](s, "GET /api/sessions", nil).Items), 1)
		})
	}
}

func TestPlanningIsReadOnlyUntilTheDraftIsAnswered(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, planner)
	slashed(s, session, "/permission ask")
	run := s.Await(slashed(s, session, "/plan "+doing("write", object{"path": "early", "content": "x"}, "bash", object{"command": "echo x > early"})).RunID)
	equal(t, "the run", run.Status, journal.Completed)
	equal(t, "what planning wrote", k.Read("early"), "")
	contains(t, "the goal", said(last(k.Model.Requests())), "draft_plan")

	id := draftPlan(t, s, session, planStep("run: echo one >> log", "test -e   log\u202e"))
	contains(t, "what Keel showed", strings.Join(texts(last(s.Turns(session)), "note"), "\n"), `│ test -e   log\u202e`, "in ask mode", "Budget: $5.00, 5,000,000 tokens", "/plans approve "+id+" 1")
	equal(t, "the mode while it is talked over", modeOfSession(s, session), permission.ReadOnly)
	contains(t, "approval with no version", slashed(s, session, "/plan approve").Text, "test -e", "waits for your approval")
	slashed(s, session, "/plan discard")
	equal(t, "the mode afterwards", modeOfSession(s, session), permission.Ask)
	equal(t, "the attempts", attemptStates(planIs(t, s, id, plan.Discarded)), "")

	s.Await(slashed(s, session, "/plan cancel my subscriptions").RunID)
	contains(t, "leaving with no draft", slashed(s, session, "/plan discard").Text, "Planning is over")
	equal(t, "the mode after that", modeOfSession(s, session), permission.Ask)

	s.Await(slashed(s, session, "/plan "+drafting(logging("one"))).RunID)
	slashed(s, session, "/permission auto")
	slashed(s, session, "/permission read-only")
	slashed(s, session, "/plans approve "+plansOf(s, "status=draft")[0].ID+" 1")
	equal(t, "the mode that the user chose", modeOfSession(s, session), permission.ReadOnly)
}

func TestAClaimOfSuccessCompletesNoStep(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, planner)
	id := startPlan(t, s, session, planStep("Only say so.", "echo missing $((6*7)); exit 3"), planStep("Write a poem.", ""))
	p := planIs(t, s, id, plan.NeedsUser)
	equal(t, "the attempts", attemptStates(p), "1:failed 1:failed 1:failed")
	equal(t, "the evidence", []any{p.Need, p.Done, p.Attempts[2].Answer, *p.Attempts[2].Checked.Exit}, []any{plan.NeedsRepair, 0, "All done, and the tests pass.", 3})
	contains(t, "the further attempt's briefing", said(last(k.Model.Requests())), "missing 42")
	equal(t, "a step can draft plans", strings.Contains(string(last(k.Model.Requests()).Body), "plans:"), false)
	planNews(t, s, session, "failed its check 3 times")

	onPlan(s, id, plan.Approve, object{"version": revisePlan(s, p, func(p *plan.Proposal) { p.Steps[0].Check = "true" }).Latest.Number})
	p = planWhen(t, s, id, "needs a review", func(p plan.Plan) bool { return p.Need == plan.NeedsReview })
	equal(t, "the session that was checked again", p.Attempts[3].Session, p.Attempts[2].Session)
	refused(t, s.Do("POST /api/plans/"+id+"/accept", object{"attempt": 3}), http.StatusConflict, "moved on")
	slashed(s, session, "/plans retry "+id+" Make it rhyme")
	planWhen(t, s, id, "is reported again", func(p plan.Plan) bool { return p.Need == plan.NeedsReview && len(p.Attempts) == 6 })
	contains(t, "the retry's briefing", said(last(k.Model.Requests())), "Make it rhyme")
	slashed(s, session, "/plans accept")
	equal(t, "the attempts", attemptStates(planIs(t, s, id, plan.Completed)), "1:failed 1:failed 1:failed 1:passed 2:reported:retried 2:reported:accepted")
	contains(t, "the record", slashed(s, session, "/plans "+id).Text, "Done: its check passed.", "Done: you accepted it.")

	equal(t, "deleting", s.Do("DELETE /api/plans/"+id, nil).Status, http.StatusNoContent)
	refused(t, s.Do("GET /api/plans/"+id, nil), http.StatusNotFound, "no plan")
	refused(t, s.Do("GET /api/sessions/"+p.Attempts[0].Session, nil), http.StatusNotFound)
}

func TestOnlyThePlansLatestVersionCanBeApproved(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, planner)
	id := draftPlan(t, s, session, logging("one"))
	first := planIs(t, s, id, plan.Drafted)
	equal(t, "the redrafted plan", draftPlan(t, s, session, logging("two")), id)
	route := "POST /api/plans/" + id
	refused(t, s.Do(route+"/approve", object{"version": 1}), http.StatusConflict, "Read version 2")
	refused(t, s.Do(route+"/versions", revised(first, func(*plan.Proposal) {})), http.StatusConflict, "Read version 2")
	refused(t, s.Do(route+"/approve", nil), http.StatusUnprocessableEntity, "Name the version")
	refused(t, s.Do(route+"/resume", nil), http.StatusConflict, "waits for your approval")

	second := planIs(t, s, id, plan.Drafted)
	for problem, edit := range map[string]func(*plan.Proposal){
		"from 1 to 30 steps":        func(p *plan.Proposal) { p.Steps = slices.Repeat(p.Steps, 31) },
		"Step 1 needs instructions": func(p *plan.Proposal) { p.Steps[0].Instructions = " " },
		"Put a longer one":          func(p *plan.Proposal) { p.Steps[0].Check = strings.Repeat("x", 1001) },
		"needs a title":             func(p *plan.Proposal) { p.Title = "two\nlines" },
		"is not read:PATH":          func(p *plan.Proposal) { p.Grants = []permission.Target{"everything"} },
	} {
		refused(t, s.Do(route+"/versions", revised(second, edit)), http.StatusUnprocessableEntity, problem)
	}
	third := revisePlan(s, second, func(p *plan.Proposal) {
		p.Steps[0].Instructions, p.Steps[0].Check, p.Grants = "on host: touch granted", "test -e granted", []permission.Target{"host:touch granted"}
	})
	contains(t, "the grant", third.Terms.Grants[0], "outside the sandbox")
	equal(t, "what the drafts did", k.Read("log"), "")
	onPlan(s, id, plan.Approve, object{"version": 3})
	planIs(t, s, id, plan.Completed)
	versions := harness.Call[store.Page[plan.Edition]](s, "GET /api/plans/"+id+"/versions", nil).Items
	equal(t, "the first version", versions[2].Steps, first.Latest.Steps)
}

func TestAPlanStopsAtItsBudgetUntilThatIsRaised(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, func(r *fakemodel.Request) fakemodel.Reply {
		if strings.Contains(r.LastUser(), "Your work was stopped") || strings.Contains(r.LastUser(), "budget is spent") {
			return say("Nothing is left.")
		}
		return planner(r)
	})
	id := draftPlan(t, s, session, logging("one"), logging("two"))
	revisePlan(s, planIs(t, s, id, plan.Drafted), func(p *plan.Proposal) { p.Budget = plan.Amounts{Tokens: 10} })
	onPlan(s, id, plan.Approve, object{"version": 2})
	p := planIs(t, s, id, plan.NeedsUser)
	equal(t, "how it stands", []any{p.Need, attemptStates(p), k.Read("log")}, []any{plan.NeedsBudget, "1:stopped", "one\n"})
	planNews(t, s, session, "/plans raise "+id)
	refused(t, s.Do("POST /api/plans/"+id+"/raise", object{"budget": object{"tokens": 11}}), http.StatusUnprocessableEntity, "above what is spent")

	slashed(s, session, "/plans raise")
	p = planWhen(t, s, id, "is out of budget again", func(p plan.Plan) bool { return p.Need == plan.NeedsBudget && p.Done == 1 })
	equal(t, "the session that went on", p.Attempts[1].Session, p.Attempts[0].Session)
	equal(t, "raising it", k.Run("plan", "raise", id, "--tokens", "1000000").Code, 0)
	planIs(t, s, id, plan.Completed)
	equal(t, "the effects", k.Read("log"), "one\ntwo\n")
}

func TestAPlanIsPausedEditedAndResumed(t *testing.T) {
	t.Parallel()
	k, s, session := serve(t, planner)
	id := startPlan(t, s, session, logging("one"), planStep("run: echo two >> log; "+untilGo, "grep -q two log"), logging("three"))
	awaitBegun(t, k)
	refused(t, s.Do("POST /api/plans/"+id+"/versions", revised(planIs(t, s, id, plan.Running), func(*plan.Proposal) {})), http.StatusConflict, "Pause it")
	onPlan(s, id, plan.Pause, nil)
	p := planRests(t, s, id)
	equal(t, "how it stands", []any{p.Status, attemptStates(p), p.Attempts[1].CutOff}, []any{plan.Paused, "1:passed 2:unchecked", true})
	equal(t, "its commands", harness.ProcessesIn(k.Dir, "begun"), 0)

	refused(t, s.Do("POST /api/plans/"+id+"/versions", revised(p, func(p *plan.Proposal) { p.Steps = p.Steps[1:] })), http.StatusUnprocessableEntity, "must stay")
	revisePlan(s, p, func(p *plan.Proposal) { p.Steps[2].Instructions, p.Steps[2].Check = "run: echo other >> log", "true" })
	refused(t, s.Do("POST /api/plans/"+id+"/resume", nil), http.StatusConflict, "Version 2 waits")
	onPlan(s, id, plan.Approve, object{"version": 2})
	planIs(t, s, id, plan.Completed)
	equal(t, "the effects", k.Read("log"), "one\ntwo\nother\n")
}

func TestAPlanIsSteeredFromAChat(t *testing.T) {
	t.Parallel()
	b := withBot(t, planner)
	b.say(b.owner, "/plan "+drafting(planStep("on host: touch allowed", "test   -e allowed"), planStep("run: "+untilGo, "false")))
	b.shows(b.owner, "/plans approve")
	id := plansOf(b.s, "")[0].ID
	b.say(b.friend, "/plans approve "+id+" 1")
	b.shows(b.friend, "only in the owner's own chat")
	b.say(b.owner, "/plans approve "+id+" 1")
	b.shows(b.owner, "touch allowed\n")
	b.say(b.owner, planIs(t, b.s, id, plan.Waiting).Wait.Code+" 1")
	harness.Eventually(t, "the second step has begun", func() bool { return b.k.Read(b.k.Home+"/workspace/begun") != "" })

	b.say(b.owner, "/plan pause")
	b.shows(b.owner, "Step 2 of 2 (Work) is paused.")
	b.say(b.owner, "/plans resume "+id)
	b.shows(b.owner, "It has not been run again.")
	b.say(b.owner, "/plans cancel "+id)
	b.shows(b.owner, "Cancelled, with 1 of 2 steps done.")
	equal(t, "times that the command began", b.k.Read(b.k.Home+"/workspace/begun"), "\n")
	equal(t, "the chat's mode", b.sessions()[slices.IndexFunc(b.sessions(), func(s journal.Session) bool { return !s.Guest })].Mode, permission.Auto)
}

func TestNoPlanRunsWithoutALastingOwner(t *testing.T) {
	t.Parallel()
	k := harness.New(t, planner)
	drafted := k.Run("plan", "new", drafting(logging("one")))
	id := strings.TrimSpace(drafted.Stdout)
	contains(t, "the draft", drafted.Stderr, "grep -q one log", "keel plan approve "+id+" 1")
	unversioned := k.Run("plan", "approve", id)
	equal(t, "approving no version", unversioned.Code, 1)
	contains(t, "what it shows instead", unversioned.Stdout, "grep -q one log", "Budget:")
	k.Env = append(k.Env, "EDITOR=true")
	contains(t, "an edit that changes nothing", k.Run("plan", "edit", id).Stdout, "version 1")
	k.Env = append(k.Env, "EDITOR=sed -i -e s/one/uno/ -e 1s/^/\ufeff/") // As Notepad may save it.
	contains(t, "the edit", k.Run("plan", "edit", id).Stdout, "version 2", "grep -q uno log")
	contains(t, "approval", k.Run("plan", "approve", id, "2").Stdout, "only while `keel serve` does")

	quiet := k.Command("serve", "--listen", "127.0.0.1:0")
	quiet.Env = append(slices.Clone(k.Env), "KEEL_QUIET=1")
	s := k.ServeWith(quiet)
	onPlan(s, id, plan.Pause, nil)
	contains(t, "why it is idle", onPlan(s, id, plan.Resume, nil).Idle, "KEEL_QUIET")
	s.Ask(s.Session(), "hello")
	s.Stop()
	contains(t, "the list", k.Run("plan", "list").Stdout, id, "queued")
	equal(t, "the effects", k.Read("log"), "")

	planIs(t, k.Serve(), id, plan.Completed)
	equal(t, "the effects", k.Read("log"), "uno\n")
}

func TestDraftingInASessionTakesTheRetentionThatIsGiven(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, planner)
	id := s.Session()
	equal(t, "the exit code", k.Run("plan", "new", "--session", id, "--retention", "no_memory", drafting(logging("one"))).Code, 0)
	equal(t, "the retention", harness.Call[journal.Session](s, "GET /api/sessions/"+id, nil).Retention, "no_memory")
}

// guarantee: plan-resumes-at-its-step
func TestSlowAndWaitingPlansLeaveFreePlacesToOthers(t *testing.T) {
	t.Parallel()
	k, s, _ := serve(t, planner)
	var waiting, slow []string
	for range plan.Places {
		waiting = append(waiting, planIs(t, s, startPlan(t, s, s.Session(), planStep("on host: true", "true")), plan.Waiting).ID)
	}
	startSlow := func() {
		slow = append(slow, startPlan(t, s, s.Session(), planStep("run: "+untilGo, "true")))
		harness.Eventually(t, "it has begun", func() bool { return len(k.Read("begun")) == len(slow) })
	}
	for range plan.Places - 1 {
		startSlow()
	}
	planIs(t, s, startPlan(t, s, s.Session(), logging("one")), plan.Completed)
	startSlow()

	queued := startPlan(t, s, s.Session(), logging("two"))
	s.Ask(s.Session(), "hello")
	equal(t, "the plan with no place", attemptStates(planIs(t, s, queued, plan.Queued)), "")
	equal(t, "those that wait", len(plansOf(s, "status=waiting,draft")), plan.Places)
	onPlan(s, slow[0], plan.Cancel, nil)
	planIs(t, s, queued, plan.Completed)

	k.Write("go", "")
	planIs(t, s, slow[1], plan.Completed)
	s.Kill()
	s = k.Serve()
	harness.Call[object](s, "POST /api/approvals/"+planIs(t, s, waiting[0], plan.Waiting).Wait.ID, object{"decision": "once"})
	planIs(t, s, waiting[0], plan.Completed)
	s.Do("DELETE /api/sessions/"+planIs(t, s, waiting[1], plan.Waiting).Attempts[0].Session, nil)
	equal(t, "a step whose session is gone", planIs(t, s, waiting[1], plan.NeedsUser).Need, plan.NeedsCertainty)
	onPlan(s, waiting[2], plan.Pause, nil)
	equal(t, "a step that was paused as it waited", attemptStates(planRests(t, s, waiting[2])), "1:stopped")
}
