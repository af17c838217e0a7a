//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"
	"golang.org/x/sync/errgroup"
)

// schedule compares a Keel that keeps many automations with one that keeps few.
func schedule(ctx context.Context, l *lab) ([]row, error) {
	const many, few = 10_000, 10
	agents, err := each([]int{many, few}, func(automations int) (*agent, error) {
		a, err := l.serveKeel(ctx)
		if err == nil {
			err = createAutomations(ctx, a, automations-1) // The probe is the last.
		}
		return a, err
	})
	if err != nil {
		return nil, err
	}
	probes, err := each(agents, func(a *agent) (*probe, error) { return openProbe(ctx, a) })
	if err != nil {
		return nil, err
	}
	late, err := medians(forTurns, probes, func(p *probe) (time.Duration, error) { return p.fire(ctx) })
	if err != nil {
		return nil, err
	}
	idle, err := idleCPU(ctx, agents)
	baseline := fmt.Sprintf("with %d", few)
	return []row{
		{name: fmt.Sprintf("lateness with %d automations", many), baseline: baseline, unit: "ms", figures: late, target: ratioAtMost(1.5)},
		{name: fmt.Sprintf("idle CPU a minute with %d", many), baseline: baseline, unit: "ms", figures: idle, target: ratioAtMost(1.5)},
	}, err
}

// createAutomations makes some of each kind, none of which falls due within an hour.
func createAutomations(ctx context.Context, a *agent, n int) error {
	requests, ctx := errgroup.WithContext(ctx)
	requests.SetLimit(crowd)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		recipe := []object{
			{"at": fmt.Sprintf("+%dm", 60+i)},
			{"every": fmt.Sprintf("%dm", 60+i)},
			{"cron": fmt.Sprintf("%d %d * * *", i%60, (time.Now().UTC().Hour()+2+i%20)%24), "timezone": "UTC"},
		}[i%3]
		recipe["name"], recipe["text"] = fmt.Sprint("Reminder ", i), "It is time."
		requests.Go(func() error { return callKeel(ctx, a, http.MethodPost, "/api/automations", recipe, new(struct{})) })
	}
	return requests.Wait()
}

// A probe is a reminder that is set again and again, and the conversation that it goes to.
type probe struct {
	*agent
	id, session string
	next        func() (sse.Event, error, bool)
	fired       int
}

func openProbe(ctx context.Context, a *agent) (*probe, error) {
	var session, reminder struct{ ID string }
	if err := callKeel(ctx, a, http.MethodPost, "/api/sessions", object{"title": "bench"}, &session); err != nil {
		return nil, err
	}
	if err := callKeel(ctx, a, http.MethodPost, "/api/automations", object{"name": "Probe", "at": "+1h", "text": "Not yet."}, &reminder); err != nil {
		return nil, err
	}
	stream, err := requestKeel(ctx, a, http.MethodGet, "/api/sessions/"+session.ID+"/events", nil)
	if err != nil {
		return nil, err
	}
	next, stop := iter.Pull2(sse.Read(stream, nil))
	a.sockets = append(a.sockets, func() { stop(); stream.Close() })
	return &probe{agent: a, id: reminder.ID, session: session.ID, next: next}, nil
}

// fire sets the reminder, and returns how long after its time its text arrived.
func (p *probe) fire(ctx context.Context) (time.Duration, error) {
	// notice lets the scheduler go back to sleep first.
	const notice = 200 * time.Millisecond
	p.fired++
	due, text := time.Now().Add(notice).Truncate(time.Microsecond), fmt.Sprintf("Firing %d.", p.fired)
	recipe := object{"name": "Probe", "at": due.Format(time.RFC3339Nano), "text": text, "to": "session:" + p.session}
	if err := callKeel(ctx, p.agent, http.MethodPut, "/api/automations/"+p.id, recipe, new(struct{})); err != nil {
		return 0, err
	}
	for event, err, ok := p.next(); ok; event, err, ok = p.next() {
		if err != nil {
			return 0, err
		}
		if late := time.Since(due); strings.Contains(event.Data, text) {
			if late < 0 {
				return 0, fmt.Errorf("a reminder came %v early", -late)
			}
			return late, nil
		}
	}
	return 0, io.ErrUnexpectedEOF
}

// idleCPU returns the milliseconds that each uses in a minute, all over the same minutes.
// They are restarted first, so that tidying up after the work before is not counted.
func idleCPU(ctx context.Context, agents []*agent) ([]float64, error) {
	// span takes in one of the collections that Go forces every two minutes.
	const settling, span = 5 * time.Second, 150 * time.Second
	for _, a := range agents {
		a.stop()
		if _, err := a.start(ctx); err != nil {
			return nil, err
		}
	}
	var readings [2][]usage
	for i, rest := range []time.Duration{settling, span} {
		select {
		case <-time.After(rest):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		var err error
		if readings[i], err = each(agents, func(a *agent) (usage, error) { return a.service.usage() }); err != nil {
			return nil, err
		}
	}
	figures := make([]float64, len(agents))
	for i := range agents {
		figures[i] = milliseconds(readings[1][i].cpu-readings[0][i].cpu) / span.Minutes()
	}
	return figures, nil
}
