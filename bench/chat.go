//go:build linux

package main

import (
	"context"
	"net/http"
	"time"

	"keel/internal/channel/channeltest"
	"keel/internal/channel/telegram/faketelegram"
)

// chatPace is more than Keel leaves between two messages to one chat.
const chatPace = 1100 * time.Millisecond

// chatTurn times a turn through a channel, and one through the API of the same Keel.
func chatTurn(ctx context.Context, l *lab) ([]row, error) {
	a, err := l.serveKeel(ctx)
	if err != nil {
		return nil, err
	}
	say, err := connectChat(ctx, a, 0)
	if err != nil {
		return nil, err
	}
	direct, err := a.newSession(ctx)
	if err != nil {
		return nil, err
	}
	figures, err := medians(forProcesses, []session{{a, say}, direct}, func(s session) (time.Duration, error) {
		time.Sleep(chatPace / 2)
		return s.plainTurn()
	})
	return []row{{name: "turn in a chat", baseline: "by the API", unit: "ms", figures: figures}}, err
}

// connectChat gives a Keel a fake Telegram, which lasts as long as the bench, and returns its owner's chat.
// Keel remembers how far it has read of each bot, so this one differs from the earlier ones.
func connectChat(ctx context.Context, a *agent, earlier int) (conversation, error) {
	fake := faketelegram.Start()
	for range earlier {
		fake.Rotate(false)
	}
	settings, owner := fake.Settings(), fake.Person(1)
	settings["owner"], settings["timeout"] = owner, 30
	err := callKeel(ctx, a, http.MethodPatch, "/api/config", object{"titles": false, "channels": object{"telegram": settings}}, new(struct{}))
	return func(text string) (string, error) {
		before := len(fake.Seen(owner))
		for fake.Say(channeltest.Said{From: owner, Text: text}); ctx.Err() == nil; time.Sleep(50 * time.Microsecond) {
			if seen := fake.Seen(owner); len(seen) > before {
				return seen[before].Text, nil
			}
		}
		return "", ctx.Err()
	}, err
}
