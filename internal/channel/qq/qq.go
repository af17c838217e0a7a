// Package qq is the adapter for an official bot on QQ, in direct chats and groups.
package qq

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/config"
	"keel/internal/lang"
)

const (
	defaultBase   = "https://api.sgroup.qq.com"
	defaultTokens = "https://bots.qq.com"
	// renewal is within a token's last minute, before which QQ would give the same one.
	renewal = 45 * time.Second
)

// Platform returns QQ.
func Platform() channel.Platform {
	return channel.Platform{
		Type: "qq", Title: "QQ", Direct: true, Keys: []string{"app_id", "app_secret"},
		Open: func(settings config.Channel) channel.Adapter { return open(settings) },
		Steps: func() []string {
			return []string{
				lang.T("Sign in at [q.qq.com](https://q.qq.com) and create a bot."),
				lang.T("In its development settings, copy the **AppID** and generate an **AppSecret**."),
				lang.T("If the console asks for an IP allow list, add the public address of the machine that runs Keel. Set no callback address."),
				lang.T("Add the bot in QQ by scanning its code in the console. Until it is published, first list yourself and your groups in its sandbox settings."),
				lang.T("Write to the bot. It answers with a code with which you pair."),
			}
		},
	}
}

type adapter struct {
	settings     config.Channel
	base, tokens string
	// Not every bot may send Markdown or buttons, which only a refusal tells.
	noMarkdown, noButtons atomic.Bool

	mu      sync.Mutex
	token   string
	renewAt time.Time
}

func open(settings config.Channel) *adapter {
	return &adapter{
		settings: settings,
		base:     strings.TrimSuffix(cmp.Or(settings.BaseURL, defaultBase), "/"),
		tokens:   strings.TrimSuffix(cmp.Or(settings.ExtraURL, defaultTokens), "/"),
	}
}

// Limits have no typing, since that signal is said to count as a reply.
func (a *adapter) Limits(chat channel.Chat) channel.Limits {
	limits := channel.Limits{Text: 4000, Buttons: rows * columns, File: 20 << 20, Pace: 300 * time.Millisecond, Allowance: 4, Window: time.Hour, Unprompted: true}
	if chat.Group {
		limits.Allowance, limits.Window = 5, 5*time.Minute
	}
	if limits.Dedup = limits.Window; a.noButtons.Load() {
		limits.Buttons = 0
	}
	return limits
}

func (a *adapter) Connect(ctx context.Context) (channel.Bot, error) {
	_, err := a.authorization(ctx)
	return channel.Bot{ID: a.settings.AppID, Name: a.settings.AppID}, err
}

// Download sends no token, since attachments are on other hosts and need none.
func (*adapter) Download(ctx context.Context, media channel.Media) (io.ReadCloser, error) {
	return link.Request{Method: http.MethodGet, URL: media.Ref}.Download(ctx)
}

type object = map[string]any

func (a *adapter) authorization(ctx context.Context) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if time.Now().Before(a.renewAt) {
		return a.token, nil
	}
	var grant struct {
		Token   string      `json:"access_token"`
		Seconds json.Number `json:"expires_in"`
	}
	err := do(ctx, link.Request{
		Method: http.MethodPost, URL: a.tokens + "/app/getAppAccessToken", Body: object{"appId": a.settings.AppID, "clientSecret": a.settings.AppSecret},
	}, &grant)
	if r, refused := errors.AsType[*refusal](err); refused && (r.cause() == channel.Refused || r.is(badToken)) {
		return "", channel.Expired.Mark(lang.Errorf("QQ does not accept the AppID and AppSecret. Copy them again from q.qq.com. (%v)", err))
	} else if err != nil {
		return "", link.Unsent(err)
	}
	seconds, _ := grant.Seconds.Int64() // Without it, the token is used once.
	a.token, a.renewAt = "QQBot "+grant.Token, time.Now().Add(time.Duration(seconds)*time.Second-renewal)
	return a.token, nil
}

func (a *adapter) forgetToken() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.renewAt = time.Time{}
}

// call makes a request as the bot, and once more if its token has ended early.
func (a *adapter) call(ctx context.Context, method, path string, body, result any) (err error) {
	for range 2 {
		var token string
		if token, err = a.authorization(ctx); err != nil {
			return err
		}
		err = do(ctx, link.Request{Method: method, URL: a.base + path, Header: http.Header{"Authorization": {token}}, Body: body}, result)
		if !is(err, badToken) {
			break
		}
		a.forgetToken()
	}
	return err
}

func do(ctx context.Context, request link.Request, result any) error {
	reply, err := request.Do(ctx)
	if err != nil {
		return err
	}
	r := &refusal{status: reply.Status}
	_ = json.Unmarshal(reply.Body, r) // A gateway answers in HTML.
	if r.Code != 0 || reply.Status/100 != 2 {
		failure := &channel.Error{Cause: r.cause(), Err: r}
		if r.is(tooFast) {
			failure.After = time.Second
		}
		return failure
	}
	if result != nil {
		if err := json.Unmarshal(reply.Body, result); err != nil {
			return lang.Errorf("QQ's answer cannot be read: %w", err)
		}
	}
	return nil
}
