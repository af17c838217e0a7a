//go:build linux

package main

import (
	"context"
	"net/http"
	"time"

	"keel/internal/channel/channeltest"
	"keel/internal/channel/telegram/faketelegram"
)

// chatTurn times a turn through a channel, and one through the API of the same Keel.
func chatTurn(ctx context.Context, l *lab) ([]row, error) {
	const chatPace = 1100 * time.Millisecond
	a, err := l.serveKeel(ctx)
	if err != nil {
		return nil, err
	}
	fake := faketelegram.Start()
	defer fake.Close()
	settings, owner := fake.Settings(), fake.Person(1)
	settings["owner"], settings["timeout"] = owner, 30
	if err := callKeel(ctx, a, http.MethodPatch, "/api/config", object{"titles": false, "channels": object{"telegram": settings}}, new(struct{})); err != nil {
		return nil, err
	}
	direct, err := a.newSession(ctx)
	if err != nil {
		return nil, err
	}
	inChat := session{a, func(text string) (string, error) {
		before := len(fake.Seen(owner))
		for fake.Say(channeltest.Said{From: owner, Text: text}); ctx.Err() == nil; time.Sleep(50 * time.Microsecond) {
			if seen := fake.Seen(owner); len(seen) > before {
				return seen[before].Text, nil
			}
		}
		return "", ctx.Err()
	}}
	figures, err := medians(forProcesses, []session{inChat, direct}, func(s session) (time.Duration, error) {
		time.Sleep(chatPace / 2)
		return s.plainTurn()
	})
	return []row{{name: "turn in a chat", baseline: "by the API", unit: "ms", figures: figures}}, err
}
