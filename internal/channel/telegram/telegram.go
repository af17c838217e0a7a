// Package telegram speaks Telegram's Bot API, by long polling. Telegram forgets
// an update only when a later poll names a higher offset, which is the cursor.
package telegram

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/config"
	"keel/internal/lang"
)

// Platform returns Telegram.
func Platform() channel.Platform {
	return channel.Platform{
		Type: "telegram", Title: "Telegram", Direct: true, Keys: []string{"token"}, Steps: steps,
		Open: func(c config.Channel) channel.Adapter {
			base := strings.TrimRight(cmp.Or(c.BaseURL, "https://api.telegram.org"), "/")
			return &adapter{base: base, token: c.Token, silence: c.Silence(time.Minute)}
		},
	}
}

func steps() []string {
	return []string{
		lang.T("In Telegram, open [@BotFather](https://t.me/BotFather), send `/newbot`, and choose a name and a username."),
		lang.T("Copy the token that it gives you, which looks like `123456:ABC…`. Use it in no other program."),
		lang.T("For groups, send BotFather `/setprivacy` and choose Disable before you add the bot, or it may not hear mentions."),
		lang.T("Once it is connected, open the bot's own chat and press Start."),
	}
}

type adapter struct {
	base, token string
	silence     time.Duration
	me          atomic.Pointer[user]
}

type object = map[string]any

func (a *adapter) Connect(ctx context.Context) (channel.Bot, error) {
	var me user
	if err := a.call(ctx, "getMe", nil, &me); err != nil {
		return channel.Bot{}, err
	}
	a.me.Store(&me)
	return channel.Bot{ID: decimal(me.ID), Name: "@" + me.Username}, nil
}

func (a *adapter) Download(ctx context.Context, media channel.Media) (io.ReadCloser, error) {
	var file struct {
		Path string `json:"file_path"`
	}
	if err := a.call(ctx, "getFile", object{"file_id": media.Ref}, &file); err != nil {
		return nil, err
	}
	return link.Request{Method: http.MethodGet, URL: a.base + "/file/bot" + a.token + "/" + file.Path}.Download(ctx)
}

// call decodes a method's result, unless that is nil.
func (a *adapter) call(ctx context.Context, method string, body, result any) error {
	reply, err := link.Request{Method: http.MethodPost, URL: a.base + "/bot" + a.token + "/" + method, Body: body}.Do(ctx)
	if err != nil {
		return err
	}
	answer := struct {
		OK          bool
		Result      any
		Description string
		Parameters  struct {
			RetryAfter int   `json:"retry_after"`
			MigrateTo  int64 `json:"migrate_to_chat_id"`
		}
	}{Result: result}
	if json.Unmarshal(reply.Body, &answer) == nil && answer.OK {
		return nil
	}
	failure := &channel.Error{Err: lang.Errorf("Telegram answered HTTP %d: %s", reply.Status, cmp.Or(answer.Description, http.StatusText(reply.Status)))}
	switch {
	case reply.Status == http.StatusUnauthorized, reply.Status == http.StatusNotFound && method == "getMe":
		failure.Cause, failure.Err = channel.Expired, lang.Errorf("Telegram does not accept the token; get the present one from BotFather with /token.")
	case reply.Status == http.StatusTooManyRequests:
		failure.Cause, failure.After = channel.Passing, time.Duration(answer.Parameters.RetryAfter)*time.Second
	case answer.Parameters.MigrateTo != 0:
		failure.Cause, failure.MovedTo = channel.Passing, decimal(answer.Parameters.MigrateTo)
	case reply.Status/100 == 4:
		failure.Cause = channel.Refused
	}
	return failure
}

// says looks in an error's description, which is all that tells Telegram's refusals apart.
func says(err error, words string) bool {
	return err != nil && strings.Contains(strings.ToLower(err.Error()), words)
}

func decimal(id int64) string { return strconv.FormatInt(id, 10) }
