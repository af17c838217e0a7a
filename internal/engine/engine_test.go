package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/prompt"
	"keel/internal/store/pgtest"
	"keel/internal/store/storetest"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// These tests cover what the binary cannot be made to do, or not quickly: hours
// passing, and panics. They keep the real journal and gate.

// A script is a model that answers its nth request, counting from 0.
type script func(n int, noTools bool) (model.Reply, error)

type scripted struct {
	script   script
	requests []time.Time
}

func (*scripted) Route(context.Context, model.Choice, model.Choice, string, string) (model.Route, error) {
	return model.Route{Models: []string{"test/m"}}, nil
}
func (m *scripted) Open(string) (model.Model, error) { return m, nil }
func (*scripted) Recipe() []byte                     { return []byte("test") }
func (*scripted) Traits() model.Traits               { return model.Traits{} }
func (*scripted) Name() string                       { return "test/m" }

func (*scripted) Encode(r model.Request, _ *model.Memo) ([]byte, error) {
	return fmt.Append(nil, r.NoTools), nil
}

func (m *scripted) Stream(_ context.Context, _ string, body []byte, _ func(model.Delta)) (model.Reply, error) {
	m.requests = append(m.requests, time.Now())
	return m.script(len(m.requests)-1, string(body) == "true")
}

func says(text string) (model.Reply, error) {
	return model.Reply{Message: model.Message{Role: model.RoleAssistant, Parts: []model.Part{model.TextPart(text)}}}, nil
}

func makes(calls ...string) (reply model.Reply, err error) {
	for _, name := range calls {
		reply.Message.Parts = append(reply.Message.Parts, model.Part{Kind: model.KindCall, Call: &model.Call{ID: "c", Name: name, Arguments: "{}"}})
	}
	return reply, nil
}

type noArgs struct{}

func (noArgs) Targets() []permission.Target { return nil }

func doing(name string, effect tool.Effect, work func()) tool.Tool {
	return tool.New(name, "", effect, func(context.Context, tool.Env, noArgs) (tool.Result, error) {
		work()
		return tool.Result{Text: "done"}, nil
	})
}

// A kit is the one agent there is.
type kit tool.Kit

func (kit) Check(string) error          { return nil }
func (kit) Mode(string) permission.Mode { return permission.Auto }

func (k kit) Kit(journal.Created) tool.Kit { return tool.Kit(k) }

func (kit) Brief(context.Context, journal.Created) (prompt.Brief, error) { return prompt.Brief{}, nil }

func (kit) Expand(_ journal.Created, input journal.Input) (journal.Input, error) { return input, nil }

// patience is shorter on PostgreSQL, where each minute's patrol is a round trip.
var patience = map[bool]time.Duration{false: 30 * 24 * time.Hour, true: 48 * time.Hour}[pgtest.Wanted()]

type agent struct {
	*Engine
	t       *testing.T
	model   *scripted
	session string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newAgent(t *testing.T, s script, tools ...tool.Tool) *agent {
	dir := t.TempDir()
	db, blobs := storetest.Open(t), must(blob.Open(dir))
	a := &agent{t: t, model: &scripted{script: s}}
	a.Engine = New(Options{
		Journal: journal.New(db, func(string, journal.Event) {}), Blobs: blobs, Gate: &tool.Gate{Blobs: blobs}, Agents: kit{Core: tools},
		Models: a.model, Budget: func() Budget { return Budget{} },
		Rules:  permission.Book{DB: db, Configured: func(string) (_, _ []permission.Target) { return nil, nil }},
		Titles: func() bool { return false }, Patience: func() time.Duration { return patience },
		Workspace: func(journal.Created) workspace.Workspace { return workspace.Workspace{} },
	})
	t.Cleanup(func() {
		a.Close(0)
		db.Close()
	})
	a.session = must(a.Create(t.Context(), Spec{}))
	return a
}

func (a *agent) send() journal.RunID {
	return must(a.Submit(a.t.Context(), a.session, journal.Input{Text: "go"})).Run
}

func (a *agent) expect(id journal.RunID, status journal.Status, answer, cause string) {
	a.t.Helper()
	if run := must(a.Wait(a.t.Context(), id)); run.Status != status || run.Answer != answer || !strings.Contains(run.Error, cause) {
		a.t.Errorf("got %+v; want %s with %q and %q", run, status, answer, cause)
	}
}

// guarantee: budget-winds-down
func TestTheTimeBudgetCountsWorkAndNotDowntime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAgent(t, func(_ int, noTools bool) (model.Reply, error) {
			if noTools {
				return says("So far.")
			}
			return makes("wait")
		}, doing("wait", tool.Other, func() { time.Sleep(15 * time.Minute) }))
		run := a.send()
		time.Sleep(20 * time.Minute)
		a.Close(time.Hour)
		time.Sleep(72 * time.Hour)
		a.Engine = New(a.Options)

		a.expect(run, journal.Failed, "So far.", "120 minutes")
		if n := len(a.model.requests); n != 120/15+1 {
			t.Errorf("it made %d requests", n)
		}
	})
}

func TestBackoff(t *testing.T) {
	const s = time.Second
	for name, c := range map[string]struct {
		failure model.Error
		waits   []time.Duration
	}{
		"doubles":             {model.Error{Class: model.ClassTransient}, []time.Duration{s / 2, s, 2 * s, 4 * s}},
		"obeys the provider":  {model.Error{Class: model.ClassRateLimit, RetryAfter: 20 * s}, []time.Duration{20 * s, 20 * s, 20 * s, 20 * s, 20 * s}},
		"but not for hours":   {model.Error{Class: model.ClassRateLimit, RetryAfter: time.Hour}, nil},
		"never for a quota":   {model.Error{Class: model.ClassQuota}, nil},
		"once, for reasoning": {model.Error{Class: model.ClassReasoning}, []time.Duration{0}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c.failure.Message = "No."
				a := newAgent(t, func(int, bool) (model.Reply, error) { return model.Reply{}, &c.failure })
				a.expect(a.send(), journal.Failed, "", "No.")
				var waits []time.Duration
				for i, at := range a.model.requests[1:] {
					waits = append(waits, at.Sub(a.model.requests[i]))
				}
				if !slices.Equal(waits, c.waits) {
					t.Errorf("it waited %v, want %v", waits, c.waits)
				}
			})
		})
	}
}

func TestAStopEndsABackoffAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAgent(t, func(int, bool) (model.Reply, error) {
			return model.Reply{}, &model.Error{Class: model.ClassRateLimit, RetryAfter: time.Minute}
		})
		run, start := a.send(), time.Now()
		synctest.Wait()
		if err := a.Stop(t.Context(), run); err != nil {
			t.Fatal(err)
		}
		if a.expect(run, journal.Stopped, "", ""); time.Since(start) != 0 {
			t.Errorf("the clock moved %s", time.Since(start))
		}
	})
}

func TestOnlyReadOnlyCallsRunSideBySide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			mu     sync.Mutex
			began  []int
			start  = time.Now()
			minute = func() {
				mu.Lock()
				began = append(began, int(time.Since(start).Minutes()))
				mu.Unlock()
				time.Sleep(time.Minute)
			}
		)
		a := newAgent(t, func(n int, _ bool) (model.Reply, error) {
			if n > 0 {
				return says("ok")
			}
			return makes("look", "look", "look", "set", "act", "look", "look")
		}, doing("look", tool.ReadOnly, minute), doing("set", tool.Idempotent, minute), doing("act", tool.Other, minute))
		a.expect(a.send(), journal.Completed, "ok", "")
		if want := []int{0, 0, 0, 1, 2, 3, 3}; !slices.Equal(began, want) {
			t.Errorf("the calls began in minutes %v, want %v", began, want)
		}
	})
}

// guarantee: logs-never-kill
func TestAPanicFailsOneCallOrOneRun(t *testing.T) {
	a := newAgent(t, func(n int, _ bool) (model.Reply, error) {
		switch n {
		case 0:
			return makes("look", "act")
		case 2:
			panic("in the model")
		}
		return says("ok")
	}, doing("look", tool.ReadOnly, func() { panic("in a tool") }), doing("act", tool.Other, func() { panic("in a tool") }))
	first, second, third := a.send(), a.send(), a.send()
	a.expect(first, journal.Completed, "ok", "")
	a.expect(second, journal.Failed, "", "in the model")
	a.expect(third, journal.Completed, "ok", "")
}

func TestASessionThatLeftTheCacheGoesOn(t *testing.T) {
	a := newAgent(t, func(n int, _ bool) (model.Reply, error) { return says(fmt.Sprint(n)) })
	first := a.send()
	a.expect(first, journal.Completed, "0", "")
	<-a.Idle()
	for range idleSessions {
		must(a.Create(t.Context(), Spec{}))
	}
	if a.sessions.has(a.session) {
		t.Error("the cache is not bounded")
	}
	a.expect(first, journal.Completed, "0", "")
	a.expect(a.send(), journal.Completed, "1", "")
}
