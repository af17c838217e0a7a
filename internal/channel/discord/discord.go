// Package discord speaks Discord's gateway and its REST API. The cursor holds the
// session and its sequence number, from which Discord replays what was missed.
package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/config"
	"keel/internal/lang"
)

// Platform returns Discord.
func Platform() channel.Platform {
	return channel.Platform{
		Type: "discord", Title: "Discord", Keys: []string{"token"}, Steps: steps,
		Open: func(c config.Channel) channel.Adapter {
			a := &adapter{
				token: c.Token, silence: c.Silence(90 * time.Second),
				base:  strings.TrimRight(cmp.Or(c.BaseURL, "https://discord.com"), "/") + "/api/v10",
				media: []string{"https://cdn.discordapp.com/", "https://media.discordapp.net/"},
			}
			if c.ExtraURL != "" {
				a.media = []string{strings.TrimRight(c.ExtraURL, "/") + "/"}
			}
			return a
		},
	}
}

func steps() []string {
	return []string{
		lang.T("Open the [Developer Portal](https://discord.com/developers/applications) and choose New Application."),
		lang.T("Under Bot, press Reset Token and copy the token. Turn on Message Content Intent there if Keel should read the messages that people quote."),
		lang.T("Under OAuth2, in the URL Generator, tick `bot`, and then View Channels, Send Messages, Send Messages in Threads, Attach Files and Read Message History."),
		lang.T("Open the address that it makes, and add the bot to a server of yours. You can write to a bot only if you share a server with it."),
		lang.T("Once it is connected, click the bot among the server's members and send it a message."),
	}
}

type adapter struct {
	base, token string
	// media are the addresses under which attachments are kept.
	media   []string
	silence time.Duration
	me      atomic.Pointer[identity]
}

type identity struct {
	user
	intents int
}

type object = map[string]any

const (
	intentMessages = 1<<9 | 1<<12
	intentContent  = 1 << 15
	// flagsContent say that an application may have intentContent. Without it, Discord still gives the words of direct messages and of mentions.
	flagsContent = 1<<18 | 1<<19
)

func (a *adapter) Connect(ctx context.Context) (channel.Bot, error) {
	me := identity{intents: intentMessages}
	if err := a.call(ctx, "GET /users/@me", nil, &me.user); err != nil {
		return channel.Bot{}, err
	}
	var application struct{ Flags int64 }
	if err := a.call(ctx, "GET /applications/@me", nil, &application); err != nil {
		return channel.Bot{}, err
	}
	if application.Flags&flagsContent != 0 {
		me.intents |= intentContent
	}
	a.me.Store(&me)
	return channel.Bot{ID: me.ID, Name: me.name()}, nil
}

func (a *adapter) Download(ctx context.Context, media channel.Media) (io.ReadCloser, error) {
	if !slices.ContainsFunc(a.media, func(home string) bool { return strings.HasPrefix(media.Ref, home) }) {
		return nil, channel.Refused.Mark(lang.Errorf("The attachment is not on one of Discord's hosts."))
	}
	return link.Request{Method: http.MethodGet, URL: media.Ref}.Download(ctx)
}

func badToken() error {
	return channel.Expired.Mark(lang.Errorf("Discord does not accept the token; make a new one in the Developer Portal, under Bot."))
}

// call decodes the answer of a route such as "GET /users/@me", unless result is nil.
func (a *adapter) call(ctx context.Context, route string, body, result any) error {
	method, path, _ := strings.Cut(route, " ")
	header := http.Header{"Authorization": {"Bot " + a.token}, "User-Agent": {"DiscordBot (keel, 1)"}}
	reply, err := link.Request{Method: method, URL: a.base + path, Header: header, Body: body}.Do(ctx)
	if err != nil || reply.Status/100 == 2 && result == nil {
		return err
	}
	if reply.Status/100 == 2 {
		return json.Unmarshal(reply.Body, result)
	}
	answer := struct {
		Message    string
		RetryAfter float64 `json:"retry_after"`
	}{Message: http.StatusText(reply.Status)}
	_ = json.Unmarshal(reply.Body, &answer) // Its proxy answers in HTML.
	failure := &channel.Error{Err: lang.Errorf("Discord answered HTTP %d: %s", reply.Status, answer.Message)}
	switch {
	case reply.Status == http.StatusUnauthorized:
		return badToken()
	case reply.Status == http.StatusTooManyRequests:
		failure.Cause, failure.After = channel.Passing, cmp.Or(time.Duration(answer.RetryAfter*float64(time.Second)), reply.Wait("Retry-After"))
	case reply.Status/100 == 4:
		failure.Cause = channel.Refused
	}
	return failure
}
