//go:build linux

package e2e

import (
	"net/http"
	"testing"

	"keel/e2e/harness"
	"keel/internal/permission"
	"keel/internal/plan"
	"keel/internal/store"
)

// These test how the user steers a plan that has been drafted.

func TestAPlanIsPausedResumedAndCancelledFromEachSurface(t *testing.T) {
	t.Parallel()
	for _, surface := range []string{"api", "terminal", "command", "chinese"} {
		t.Run(surface, func(t *testing.T) {
			t.Parallel()
			k, s, session := serve(t, planner)
			id := startPlan(t, s, session, planStep("run: echo one >> log; "+untilGo, "grep -q one log"), planStep("run: "+untilGo, "true"), logging("three"))
			do := func(action plan.Action, chinese string) {
				switch surface {
				case "api":
					onPlan(s, id, action, nil)
				case "terminal":
					equal(t, "the exit code", k.Run("plan", string(action), id).Code, 0)
				case "command":
					slashed(s, session, "/plans "+string(action)+"\n"+id)
				default:
					equal(t, "the run that it started", slashed(s, session, "/计划 "+chinese).RunID, "")
				}
			}
			awaitBegun(t, k)
			do(plan.Pause, "暂停")
			planRests(t, s, id)
			s.Kill()
			s = k.Serve()
			equal(t, "the attempts after a restart", attemptStates(planIs(t, s, id, plan.Paused)), "1:unchecked")

			do(plan.Resume, "继续\u3000"+id)
			harness.Eventually(t, "the second step has begun", func() bool { return k.Read("begun") == "\n\n" })
			do(plan.Cancel, "取消")
			harness.Eventually(t, "its command has ended", func() bool { return harness.ProcessesIn(k.Dir, "begun") == 0 })
			equal(t, "how it ended", []any{planIs(t, s, id, plan.Cancelled).Done, k.Read("log")}, []any{1, "one\n"})
			refused(t, s.Do("POST /api/plans/"+id+"/resume", nil), http.StatusConflict, "Cancelled")
		})
	}
}

func TestNothingLastingIsDoneToAPlanByAGuess(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, planner)
	elsewhere := "POST /api/sessions/" + s.Session() + "/commands"
	id := draftPlan(t, s, session, planStep("Write a poem.", ""))
	refused(t, s.Do(elsewhere, object{"line": "/plans approve 1"}), http.StatusUnprocessableEntity, "Say which plan")
	slashed(s, session, "/plan approve 1")
	planIs(t, s, id, plan.NeedsUser)
	for _, action := range []string{"accept", "retry", "cancel"} {
		refused(t, s.Do(elsewhere, object{"line": "/plans " + action}), http.StatusUnprocessableEntity, "Say which plan")
	}

	s.Await(slashed(s, session, "/plan something else").RunID)
	contains(t, "cancelling while planning", slashed(s, session, "/plan cancel").Text, "Planning is over")
	contains(t, "the list", slashed(s, session, "/plan list").Text, id, "waits for you to accept it")
	contains(t, "the plan", slashed(s, session, "/plans show "+id).Text, "Write a poem.")
}

func TestAStepThatGoesOnHasTheGrantsOfTheVersionInForce(t *testing.T) {
	t.Parallel()
	_, s, session := serve(t, planner)
	id := draftPlan(t, s, session, planStep("on host: touch new", "test -e new"))
	grant := func(p plan.Plan, target permission.Target) {
		onPlan(s, id, plan.Approve, object{"version": revisePlan(s, p, func(p *plan.Proposal) { p.Grants = []permission.Target{target} }).Latest.Number})
	}
	grant(planIs(t, s, id, plan.Drafted), "host:touch old")
	planIs(t, s, id, plan.Waiting)
	onPlan(s, id, plan.Pause, nil)
	grant(planRests(t, s, id), "host:touch new")
	p := planWhen(t, s, id, "has ended or asks again", func(p plan.Plan) bool { return p.Status == plan.Completed || p.Status == plan.Waiting })
	equal(t, "how it stands", []any{p.Status, p.Attempts[1].Session}, []any{plan.Completed, p.Attempts[0].Session})
	var held []permission.Target
	for _, rule := range harness.Call[store.Page[permission.Rule]](s, "GET /api/rules", nil).Items {
		held = append(held, rule.Target)
	}
	equal(t, "what its session may do", held, []permission.Target{"host:touch new"})
}

func TestACheckThatLackedASecretIsRunAgainOnceThatIsGranted(t *testing.T) {
	t.Parallel()
	k := harness.New(t, planner)
	k.Write(k.Home+"/secrets.toml", "DEPLOY = \"ghp_storedSecret123\"\n")
	s := k.Serve()
	id := startPlan(t, s, s.Session(), planStep("Only say so.", `test -n "$DEPLOY"`))
	revisePlan(s, planIs(t, s, id, plan.NeedsUser), func(p *plan.Proposal) { p.Grants = []permission.Target{"secret:DEPLOY"} })
	asked := len(k.Model.Requests())
	onPlan(s, id, plan.Approve, object{"version": 2})
	p := planWhen(t, s, id, "rests", func(p plan.Plan) bool { return p.Status == plan.Completed || p.Status == plan.NeedsUser })
	equal(t, "the attempts, and the requests", []any{attemptStates(p), len(k.Model.Requests())}, []any{"1:failed 1:failed 1:failed 1:passed", asked})
}
