//go:build linux

package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

var postgres = flag.String("postgres", "", "`URL` of an empty PostgreSQL database, for the row cluster")

// clusterTurns compares a node on PostgreSQL with Keel on SQLite.
func clusterTurns(ctx context.Context, l *lab) ([]row, error) {
	if *postgres == "" {
		fmt.Fprintln(os.Stderr, "no --postgres was given, so that row is left out")
		return nil, nil
	}
	node := l.products[0]
	node.configure = func(_ context.Context, a *agent) error {
		a.env = append(a.env, "KEEL_TOKEN="+token, "KEEL_SECRET_KEY="+strings.Repeat("bench", 8))
		return os.WriteFile(filepath.Join(a.home, ".keel/config.toml"), fmt.Appendf(nil, keelConfig+"[database]\nurl = %q\n", a.model.url, *postgres), 0o600)
	}
	l.products = []product{node, l.products[0]}
	sessions, err := l.converse(ctx)
	if err != nil {
		return nil, err
	}
	turn, err := medians(forTurns, sessions, session.plainTurn)
	if err != nil {
		return nil, err
	}
	cpu, err := growth(forTurns, sessions, session.plainTurn, session.cpu)
	if err != nil {
		return nil, err
	}
	crowds, err := each(sessions, func(s session) ([]session, error) {
		return each(make([]struct{}, crowd), func(struct{}) (session, error) { return s.newSession(ctx) })
	})
	if err != nil {
		return nil, err
	}
	rate, err := medians(plan{warmUp: 3, samples: 31}, crowds, allAtOnce)
	if err != nil {
		return nil, err
	}
	for i, perRound := range rate {
		rate[i] = crowd / perRound * milliseconds(time.Second)
	}
	size, err := storedPerTurn(ctx)
	const baseline = "on SQLite"
	return []row{
		{name: "turn on PostgreSQL", baseline: baseline, unit: "ms", figures: turn, target: ratioAtMost(4)},
		{name: "a node's CPU per turn", baseline: baseline, unit: "ms", figures: cpu},
		{name: fmt.Sprintf("turns a second on PostgreSQL, %d sessions", crowd), baseline: baseline, figures: rate},
		{name: "stored per turn on PostgreSQL", baseline: alone, unit: "KB", figures: []float64{size}},
	}, err
}

// storedPerTurn counts the tables and indexes that grow with every turn.
func storedPerTurn(ctx context.Context) (kilobytes float64, _ error) {
	conn, err := pgx.Connect(ctx, *postgres)
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, `SELECT (pg_total_relation_size('events') + pg_total_relation_size('runs') + pg_total_relation_size('inputs')) / 1000.0 / count(*) FROM runs`).Scan(&kilobytes)
	return kilobytes, err
}
