//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"keel/internal/fakemodel"
)

// recall measures the turn again, with Keel holding many memories that share words with each message.
func recall(ctx context.Context, l *lab) ([]row, error) {
	const memories = 10_000
	sessions, err := l.converse(ctx)
	if err == nil {
		err = shelve(ctx, sessions[0].agent, memories)
	}
	if err != nil {
		return nil, err
	}
	for i, s := range sessions {
		next := sentences(2)
		sessions[i].say = func(text string) (string, error) { return s.say(text + " " + next()) }
	}
	times, err := medians(forTurns, sessions, session.plainTurn)
	if err != nil {
		return nil, err
	}
	cpu, err := growth(forTurns, sessions, session.plainTurn, session.cpu)
	if err != nil {
		return nil, err
	}
	t, err := sessions[0].take(fakemodel.Reply{})
	if err != nil {
		return nil, err
	}
	given := float64(strings.Count(string(t.requests[0].body), "(memory ")) / float64(2*(forTurns.warmUp+forTurns.samples)+1)
	if given < 1 {
		err = errors.New("keel recalled next to nothing")
	}
	return []row{
		{name: fmt.Sprintf("turn with %d memories", memories), unit: "ms", figures: times, target: ratioAtMost(0.25)},
		{name: "CPU per turn with them", unit: "ms", figures: cpu, target: ratioAtMost(0.25)},
		{name: "new memories given per turn", baseline: alone, figures: []float64{given}},
	}, err
}

func shelve(ctx context.Context, a *agent, memories int) error {
	var list strings.Builder
	for next := sentences(1); memories > 0; memories-- {
		list.WriteString("- " + next() + "\n")
	}
	path := filepath.Join(a.home, "memories.md")
	if err := os.WriteFile(path, []byte(list.String()), 0o600); err != nil {
		return err
	}
	_, err := a.run(ctx, "memory", "import", path)
	return err
}

// sentences returns a source of them, each with six telling words out of 20,000 that are as unevenly common as real ones.
func sentences(seed uint64) func() string {
	ranks := rand.NewZipf(rand.New(rand.NewPCG(seed, 0)), 1.07, 10, 20_000)
	next := func() string { return word(len(commonest) + int(ranks.Uint64())) }
	return func() string {
		return fmt.Sprintf("The %s of my %s is %s, and I %s it with a %s %s.", next(), next(), next(), next(), next(), next())
	}
}
