//go:build linux

package main

import (
	"context"
	"fmt"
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
	say, err := connectChat(ctx, a)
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
func connectChat(ctx context.Context, a *agent) (conversation, error) {
	fake := faketelegram.Start()
	settings, owner := fake.Settings(), fake.Person(1)
	settings["owner"], settings["timeout"], settings["type"] = owner, 30, "telegram"
	account := fmt.Sprint("bot", time.Now().Unix()) // A data directory that is kept remembers how far it has read of an earlier one.
	err := callKeel(ctx, a, http.MethodPatch, "/api/config", object{"titles": false, "channels": object{account: settings}}, new(struct{}))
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
