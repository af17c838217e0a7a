//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

func sessionList(ctx context.Context, l *lab) ([]row, error) {
	const many, few = 100_000, 100
	agents, err := each([]int{many, few}, func(sessions int) (*agent, error) {
		a, err := l.serveKeel(ctx)
		if err != nil {
			return nil, err
		}
		return a, createSessions(ctx, a, sessions)
	})
	if err != nil {
		return nil, err
	}
	want := 0
	figures, err := medians(forTurns, agents, func(a *agent) (time.Duration, error) {
		var page struct{ Items []struct{} }
		began := time.Now()
		err := callKeel(ctx, a, http.MethodGet, "/api/sessions", nil, &page)
		took, got := time.Since(began), len(page.Items)
		if want = cmp.Or(want, got); err == nil && (got == 0 || got != want) {
			err = fmt.Errorf("one page has %d sessions and another %d", want, got)
		}
		return took, err
	})
	name, baseline := fmt.Sprintf("session list over %d", many), fmt.Sprintf("over %d", few)
	return []row{{name: name, baseline: baseline, unit: "ms", figures: figures, target: ratioAtMost(2)}}, err
}

func createSessions(ctx context.Context, a *agent, n int) error {
	requests, ctx := errgroup.WithContext(ctx)
	requests.SetLimit(crowd)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		requests.Go(func() error {
			return callKeel(ctx, a, http.MethodPost, "/api/sessions", object{}, new(struct{}))
		})
	}
	return requests.Wait()
}
