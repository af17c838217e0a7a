//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"keel/internal/fakemodel"
)

const (
	// crowd is how many sessions or requests are busy at once, where several are.
	crowd = 32
	// history is how many turns make a session long.
	history = 1000
)

func turnTime(ctx context.Context, l *lab) ([]row, error) {
	sessions, err := l.converse(ctx)
	if err != nil {
		return nil, err
	}
	figures, err := medians(forTurns, sessions, session.plainTurn)
	return []row{{name: "turn", unit: "ms", figures: figures, target: ratioAtMost(0.25)}}, err
}

func turnCPU(ctx context.Context, l *lab) ([]row, error) {
	sessions, err := l.converse(ctx)
	if err != nil {
		return nil, err
	}
	figures, err := growth(forTurns, sessions, session.plainTurn, session.cpu)
	return []row{{name: "CPU per turn", unit: "ms", figures: figures, target: ratioAtMost(0.25)}}, err
}

// cpu returns the milliseconds that the service has used so far.
func (a *agent) cpu() (float64, error) {
	used, err := a.service.usage()
	return milliseconds(used.cpu), err
}

func readStep(ctx context.Context, l *lab) ([]row, error) {
	const file, content = "notes.txt", "The tide turns at noon."
	sessions, err := l.converse(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range sessions {
		if err := os.WriteFile(filepath.Join(s.workspace, file), []byte(content+"\n"), 0o600); err != nil {
			return nil, err
		}
	}
	figures, err := medians(forTurns, sessions, func(s session) (time.Duration, error) {
		return s.stepWith(s.read(file), content)
	})
	return []row{{name: "read step", unit: "ms", figures: figures, target: ratioAtMost(0.4)}}, err
}

func shellStep(ctx context.Context, l *lab) ([]row, error) {
	sessions, err := l.converse(ctx)
	if err != nil {
		return nil, err
	}
	figures, err := medians(forTurns, sessions, session.runTrue)
	return []row{{name: "shell step", unit: "ms", figures: figures, target: ratioAtMost(1)}}, err
}

func (s session) runTrue() (time.Duration, error) { return s.stepWith(s.shell("true"), s.silence) }

// stepWith returns the time of a call whose result must hold some text.
func (s session) stepWith(call fakemodel.Reply, want string) (time.Duration, error) {
	took, result, err := s.step(call)
	if err == nil && !strings.Contains(result, want) {
		err = fmt.Errorf("%s: the call gave %q, want %q in it", s.name, result, want)
	}
	return took, err
}

// throughput counts turns per second of CPU, and not of the clock, which would
// show only PicoClaw's limit on replies.
func throughput(ctx context.Context, l *lab) ([]row, error) {
	firsts, err := l.converse(ctx)
	if err != nil {
		return nil, err
	}
	crowds, err := each(firsts, func(s session) ([]session, error) {
		return each(make([]struct{}, crowd), func(struct{}) (session, error) { return s.newSession(ctx) })
	})
	if err != nil {
		return nil, err
	}
	figures, err := growth(plan{warmUp: 1, samples: 6}, crowds, allAtOnce, func(c []session) (float64, error) { return c[0].cpu() })
	for i, perRound := range figures {
		figures[i] = crowd / perRound * milliseconds(time.Second)
	}
	name := fmt.Sprintf("turns per CPU second, %d sessions", crowd)
	return []row{{name: name, figures: figures, target: ratioAtLeast(5)}}, err
}

// allAtOnce runs a turn in every session, and returns the time of them all.
func allAtOnce(sessions []session) (time.Duration, error) {
	began := time.Now()
	var turns errgroup.Group
	for _, s := range sessions {
		turns.Go(func() error {
			_, err := s.plainTurn()
			return err
		})
	}
	err := turns.Wait()
	return time.Since(began), err
}

func firstRequest(ctx context.Context, l *lab) ([]row, error) {
	sessions, err := l.converse(ctx)
	if err != nil {
		return nil, err
	}
	figures, err := each(sessions, func(s session) (float64, error) {
		t, err := s.take(fakemodel.Reply{})
		if err != nil {
			return 0, err
		}
		return float64(len(t.requests[0].body)) / 1000, nil
	})
	return []row{{name: "first request", unit: "KB", figures: figures, target: ratioAtMost(0.33)}}, err
}

func longHistory(ctx context.Context, l *lab) ([]row, error) {
	sessions, err := l.converse(ctx)
	if err != nil {
		return nil, err
	}
	for range history {
		if _, err := each(sessions, session.plainTurn); err != nil {
			return nil, err
		}
	}
	figures, err := medians(forTurns, sessions, session.plainTurn)
	if err != nil {
		return nil, err
	}
	sent, err := each(sessions, session.messagesSent)
	if all := float64(2*(history+forTurns.warmUp+forTurns.samples) + 1); err == nil && sent[0] != all {
		err = fmt.Errorf("keel sent %v of the session's %v messages", sent[0], all)
	}
	return []row{
		{name: fmt.Sprintf("a turn after %d", history), unit: "ms", figures: figures, target: ratioAtMost(0.5)},
		{name: "messages sent in a long session", figures: sent},
	}, err
}

// messagesSent runs a turn, and counts the messages and replies in its request.
func (s session) messagesSent() (float64, error) {
	t, err := s.take(fakemodel.Reply{})
	if err != nil {
		return 0, err
	}
	byRole, err := each([]string{"user", "assistant"}, t.sent)
	return float64(len(slices.Concat(byRole...))), err
}
