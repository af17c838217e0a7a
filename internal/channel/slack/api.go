package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/lang"
)

// A refusal is the word by which Slack says what is wrong.
type refusal string

func (r refusal) Error() string { return string(r) }

// call sends a form, which unlike JSON every method takes. The result may be nil.
func (a *adapter) call(ctx context.Context, method string, form url.Values, result any) error {
	token, key := a.account.Token, "token"
	if method == "apps.connections.open" {
		token, key = a.account.AppToken, "app_token"
	}
	header := http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/x-www-form-urlencoded"}}
	reply, err := link.Request{Method: http.MethodPost, URL: a.host + "/api/" + method, Header: header, Body: []byte(form.Encode())}.Do(ctx)
	if err != nil {
		return err
	}
	var outcome struct {
		OK     bool
		Error  refusal
		Needed string
	}
	switch {
	case reply.Status == http.StatusTooManyRequests:
		return &channel.Error{Cause: channel.Passing, After: max(reply.Wait("Retry-After"), time.Second), Err: lang.Errorf("Slack asks Keel to slow down.")}
	case json.Unmarshal(reply.Body, &outcome) != nil || !outcome.OK && outcome.Error == "":
		return lang.Errorf("%s answered with HTTP %d.", "Slack", reply.Status)
	case !outcome.OK:
		return outcome.Error.explain(key, outcome.Needed)
	case result == nil:
		return nil
	}
	return json.Unmarshal(reply.Body, result)
}

func (r refusal) explain(key, scope string) error {
	err := lang.Errorf("Slack refused the request: %w.", r)
	switch r {
	case "invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired", "not_allowed_token_type":
		return channel.Expired.Mark(lang.Errorf("Slack does not accept %s (%w). Copy it again from the app's page.", key, r))
	case "missing_scope":
		err = lang.Errorf("The Slack app lacks the scope %s. Add it, and install the app again.", scope)
	case "not_in_channel":
		err = lang.Errorf("The bot is not in that channel. Invite it there.")
	case "ratelimited", "rate_limited", "service_unavailable", "request_timeout":
		return channel.Passing.Mark(err)
	case "internal_error", "fatal_error": // Part of the work may have been done.
		return err
	}
	return channel.Refused.Mark(err)
}

// Download shows the token only to Slack's own host of files: a message can name any address.
func (a *adapter) Download(ctx context.Context, media channel.Media) (io.ReadCloser, error) {
	address, err := url.Parse(media.Ref)
	own, _ := url.Parse(cmp.Or(a.account.ExtraURL, "https://files.slack.com")) // The config has checked it.
	if err != nil || address.Scheme != own.Scheme || address.Host != own.Host {
		return nil, lang.Errorf("The file is not stored on Slack.")
	}
	return link.Request{Method: http.MethodGet, URL: media.Ref, Header: http.Header{"Authorization": {"Bearer " + a.account.Token}}}.Download(ctx)
}
