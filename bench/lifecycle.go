//go:build linux

package main

import (
	"context"
	"strings"
	"time"
)

// settle is how long a service is left alone before it counts as idle.
const settle = 3 * time.Second

// oneShot times the command that runs a turn with no service. As in
// [startToReady], the warm-up creates the data directory.
func oneShot(ctx context.Context, l *lab) ([]row, error) {
	agents, err := l.installAll(ctx)
	if err != nil {
		return nil, err
	}
	figures, err := medians(forProcesses, agents, func(a *agent) (time.Duration, error) {
		return session{a, func(text string) (string, error) {
			output, err := a.run(ctx, a.ask(text)...)
			return output[max(0, strings.LastIndex(output, replyPrefix)):], err // PicoClaw prints a banner first.
		}}.plainTurn()
	})
	return []row{{name: "one-shot command", unit: "ms", figures: figures, target: ratioAtMost(0.5)}}, err
}

func startToReady(ctx context.Context, l *lab) ([]row, error) {
	agents, err := l.installAll(ctx)
	if err != nil {
		return nil, err
	}
	figures, err := medians(forProcesses, agents, func(a *agent) (time.Duration, error) {
		defer a.stop()
		took, err := a.start(ctx)
		if err != nil {
			return 0, err
		}
		s, err := a.newSession(ctx)
		if err == nil {
			_, err = s.plainTurn() // Ready must mean it.
		}
		return took, err
	})
	return []row{{name: "start to ready", unit: "ms", figures: figures, target: ratioAtMost(0.65)}}, err
}

func idleMemory(ctx context.Context, l *lab) ([]row, error) {
	sessions, err := l.converse(ctx)
	if err != nil {
		return nil, err
	}
	resident, private, err := idleAfter(50, sessions, session.plainTurn)
	if err != nil {
		return nil, err
	}
	// Keel's sandbox helper stays for a while after a command.
	residentLater, privateLater, err := idleAfter(1, sessions, session.runTrue)
	return []row{
		{name: "idle memory, RSS", unit: "MiB", figures: resident, target: ratioAtMost(1.4)},
		{name: "idle memory, private", unit: "MiB", figures: private, target: ratioAtMost(1)},
		{name: "just after a command, RSS", unit: "MiB", figures: residentLater},
		{name: "just after a command, private", unit: "MiB", figures: privateLater},
	}, err
}

// idleAfter returns the memory of each service, in MiB, after some turns and a rest.
func idleAfter(turns int, sessions []session, take sampler[session]) (resident, private []float64, err error) {
	if _, err := interleave(turns, sessions, take); err != nil {
		return nil, nil, err
	}
	time.Sleep(settle)
	usages, err := each(sessions, func(s session) (usage, error) { return s.service.usage() })
	for _, u := range usages {
		resident, private = append(resident, float64(u.resident)/(1<<20)), append(private, float64(u.private)/(1<<20))
	}
	return resident, private, err
}
