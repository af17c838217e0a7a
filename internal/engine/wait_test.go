package engine

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/store"
	"keel/internal/tool"
)

// askingAgent returns an agent whose run waits for an answer, with a slow read still to do.
func askingAgent(t *testing.T) (*agent, journal.RunID) {
	question := func(context.Context, tool.Env, noArgs) (tool.Result, error) {
		time.Sleep(time.Second)
		return tool.Result{Question: &journal.Question{Text: "?"}}, nil
	}
	a := newAgent(t, func(n int, _ bool) (model.Reply, error) {
		if n == 0 {
			return makes("ask", "ask")
		}
		return says("ok")
	}, tool.New("ask", "", tool.ReadOnly, question))
	run := a.send()
	a.expect(run, journal.Waiting, "", "")
	return a, run
}

func (a *agent) respond() error {
	open := must(a.Journal.Approvals(a.t.Context(), "", "", 1)).Items
	_, err := a.Respond(a.t.Context(), open[0].Code, Response{Answer: "yes"})
	return err
}

// withoutJournal makes every append fail for a while.
func (a *agent) withoutJournal(work func()) {
	exec := func(statement string) {
		must(0, a.Rules.DB.Write(func(tx *store.Tx) error { tx.Exec(statement); return nil }))
	}
	spoil, mend := `CREATE TRIGGER broken BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'disk trouble'); END`, `DROP TRIGGER broken`
	if a.Rules.DB.Server() != nil {
		spoil, mend = `ALTER TABLE events ADD CONSTRAINT "disk trouble" CHECK (FALSE) NOT VALID`, `ALTER TABLE events DROP CONSTRAINT "disk trouble"`
	}
	exec(spoil)
	work()
	exec(mend)
}

// guarantee: approval-waits-for-days, stop-expires-approval
func TestAWaitLastsForWeeksAndThenExpiresUnwatched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, run := askingAgent(t)
		go a.Recover(t.Context()) //nolint:errcheck // The run would not end.
		time.Sleep(patience - time.Hour)
		must(0, a.respond())
		a.expect(run, journal.Waiting, "", "")

		time.Sleep(patience + 2*patrolEvery)
		if ending, _, _ := a.Journal.Ending(t.Context(), run); ending.Status != journal.Completed {
			t.Errorf("the days of waiting gave %+v", ending)
		}
	})
}

func TestAWaitOutlastsTroubleWithTheJournal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, run := askingAgent(t)
		a.withoutJournal(func() {
			if a.respond() == nil || a.Change(t.Context(), a.session, journal.Changed{Title: new("x")}) == nil {
				t.Error("a write was acknowledged")
			}
			a.expect(run, journal.Waiting, "", "")
		})
		must(0, a.respond())
		a.expect(run, journal.Waiting, "", "")

		time.Sleep(patience)
		a.withoutJournal(func() {
			a.expect(run, journal.Failed, "", "disk trouble")
			time.Sleep(5 * time.Second)
		})
		time.Sleep(5 * time.Second)
		if session := must(a.Journal.Session(t.Context(), a.session)); session.Waiting || session.Busy {
			t.Errorf("once the journal has mended: %+v", session)
		}
	})
}
