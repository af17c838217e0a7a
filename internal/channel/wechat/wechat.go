// Package wechat is the adapter for a personal bot on WeChat, through Tencent's
// iLink API. Such a bot has one kind of chat, and speaks only when spoken to.
package wechat

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/config"
	"keel/internal/lang"
)

const (
	defaultBase = "https://ilinkai.weixin.qq.com"
	defaultCDN  = "https://novac2c.cdn.weixin.qq.com/c2c"
	// The server takes these for the version of Tencent's own client, and refuses old ones.
	version       = "2.4.8"
	packedVersion = 2<<16 | 4<<8 | 8

	codeNotNow  = -2
	codeExpired = -14
	maxFile     = 100 << 20
)

// Platform returns WeChat.
func Platform() channel.Platform {
	return channel.Platform{
		Type: "wechat", Title: lang.T("WeChat"), Direct: true, Keys: []string{"token", "app_id"}, Login: login,
		Open: func(settings config.Channel) channel.Adapter { return open(settings) },
		Steps: func() []string {
			return []string{
				lang.T("Update WeChat on your phone. There is nothing to register, and no key to copy."),
				lang.T("Begin the login, and scan its QR code with WeChat (**+**, then **Scan**)."),
				lang.T("Confirm on the phone. If it shows some digits, type them into Keel."),
				lang.T("Write to the bot that appears among your chats. Whoever scanned the code is its owner."),
			}
		},
	}
}

type adapter struct {
	settings  config.Channel
	base, cdn string
	// tickets holds the ticket with which to show typing, by person.
	tickets sync.Map
}

func open(settings config.Channel) *adapter {
	return &adapter{
		settings: settings,
		base:     strings.TrimSuffix(cmp.Or(settings.BaseURL, defaultBase), "/"),
		cdn:      strings.TrimSuffix(cmp.Or(settings.ExtraURL, defaultCDN), "/"),
	}
}

// Limits are what users have measured, since Tencent publishes none. A repeat
// is said to be dropped, but nothing promises that, so Dedup does not.
func (*adapter) Limits(channel.Chat) channel.Limits {
	return channel.Limits{Text: 4000, File: maxFile, Pace: time.Second, Typing: 5 * time.Second, Allowance: 10, Window: 24 * time.Hour}
}

// Connect announces the bot. The server may refuse that and work all the same.
func (a *adapter) Connect(ctx context.Context) (channel.Bot, error) {
	err := a.call(ctx, "msg/notifystart", object{}, nil)
	if cause := channel.CauseOf(err); cause == channel.Held || cause == channel.Refused {
		err = nil
	}
	return channel.Bot{ID: a.settings.AppID, Name: a.settings.AppID}, err
}

type object = map[string]any

// call posts to an endpoint as the bot.
func (a *adapter) call(ctx context.Context, endpoint string, body object, result any) error {
	body["base_info"] = object{"channel_version": version, "bot_agent": "Keel"}
	request := newRequest(a.base, endpoint, body)
	request.Header.Set("Authorization", "Bearer "+a.settings.Token)
	return do(ctx, request, result)
}

// newRequest returns a POST, or with no body a GET.
func newRequest(base, endpoint string, body object) link.Request {
	request := link.Request{Method: http.MethodGet, URL: base + "/ilink/bot/" + endpoint, Header: http.Header{}}
	request.Header.Set("iLink-App-Id", "bot")
	request.Header.Set("iLink-App-ClientVersion", strconv.Itoa(packedVersion))
	if body != nil {
		request.Method, request.Body = http.MethodPost, body
		request.Header.Set("AuthorizationType", "ilink_bot_token")
		request.Header.Set("X-WECHAT-UIN", base64.StdEncoding.EncodeToString(strconv.AppendUint(nil, uint64(rand.Uint32()), 10)))
	}
	return request
}

func do(ctx context.Context, request link.Request, result any) error {
	reply, err := request.Do(ctx)
	if err != nil {
		return err
	}
	if reply.Status != http.StatusOK {
		return httpFailure(reply)
	}
	var outcome struct {
		Ret, Errcode int
		Errmsg       string
	}
	if err = json.Unmarshal(reply.Body, &outcome); err == nil && result != nil {
		err = json.Unmarshal(reply.Body, result)
	}
	switch code := cmp.Or(outcome.Ret, outcome.Errcode); {
	case outcome.Ret == codeExpired || outcome.Errcode == codeExpired:
		return channel.Expired.Mark(lang.Errorf("The WeChat login has expired."))
	case code == codeNotNow: // Its text never tells the causes apart, and trying again prolongs some.
		return channel.Held.Mark(lang.Errorf("WeChat takes no more from the bot until somebody writes to it."))
	case code != 0:
		return channel.Refused.Mark(lang.Errorf("WeChat refused that with code %d: %.200s", code, outcome.Errmsg))
	case err != nil:
		return lang.Errorf("WeChat's answer cannot be read: %w", err)
	}
	return nil
}

// httpFailure explains an answer from a gateway or the CDN, since the API itself fails with 200.
func httpFailure(reply link.Reply) error {
	failure := &channel.Error{Err: lang.Errorf("WeChat answered with HTTP %s.", strings.TrimSpace(strconv.Itoa(reply.Status)+" "+reply.Header.Get("X-Error-Message")))}
	if reply.Status == http.StatusTooManyRequests {
		failure.Cause, failure.After = channel.Passing, reply.Wait("Retry-After")
	} else if reply.Status/100 == 4 {
		failure.Cause = channel.Refused
	}
	return failure
}

// An id is too large for a float, and comes as a number or a string.
type id string

func (i *id) UnmarshalJSON(data []byte) error {
	if text := strings.Trim(string(data), `"`); text != "null" && text != "0" {
		*i = id(text)
	}
	return nil
}
