package feishu

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/lang"
)

// A response has what Keel reads of any call's.
type response struct {
	Code   int    `json:"code"`
	Msg    string `json:"msg"`
	Token  string `json:"tenant_access_token"`
	Expire int    `json:"expire"`
	Bot    struct {
		OpenID string `json:"open_id"`
		Name   string `json:"app_name"`
	} `json:"bot"`
	Data struct {
		MessageID  string    `json:"message_id"`
		ReactionID string    `json:"reaction_id"`
		ImageKey   string    `json:"image_key"`
		FileKey    string    `json:"file_key"`
		Items      []fetched `json:"items"`
		URL        string
		Config     struct{ PingInterval int } `json:"ClientConfig"`
	} `json:"data"`
}

// The codes that change what Keel does next.
var (
	staleToken = []int{99991663, 99991664, 99991671}
	tooFast    = []int{99991400, 230020}
	busy       = []int{1, 1000040343}
	targetGone = []int{230011, 231003}
	badMarkup  = []int{230001, 230099}
)

// call makes a request of the open API. It returns the response of a refusal too, for its code.
func (a *adapter) call(ctx context.Context, method, path string, body any) (response, error) {
	for renew := false; ; renew = true {
		header, err := a.authorize(ctx, renew)
		if err != nil {
			return response{}, err
		}
		got, err := a.do(ctx, link.Request{Method: method, URL: a.host + "/open-apis" + path, Header: header, Body: body}, channel.Refused)
		if renew || !slices.Contains(staleToken, got.Code) {
			return got, err
		}
	}
}

func (a *adapter) authorize(ctx context.Context, renew bool) (http.Header, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if renew || time.Now().After(a.renewAt) {
		got, err := a.signIn(ctx, "/open-apis/auth/v3/tenant_access_token/internal", "app_id", "app_secret")
		if err != nil {
			return nil, err
		}
		a.token, a.renewAt = got.Token, time.Now().Add(time.Duration(got.Expire)*time.Second-5*time.Minute)
	}
	return http.Header{"Authorization": {"Bearer " + a.token}}, nil
}

// signIn presents the app's credentials, under the names by which an endpoint knows them.
func (a *adapter) signIn(ctx context.Context, path, id, secret string) (response, error) {
	body := map[string]string{id: a.account.AppID, secret: a.account.AppSecret}
	got, err := a.do(ctx, link.Request{Method: http.MethodPost, URL: a.host + path, Body: body}, channel.Expired)
	return got, link.Unsent(err)
}

// do gives a refusal whose code says no more the cause otherwise.
func (a *adapter) do(ctx context.Context, request link.Request, otherwise channel.Cause) (got response, err error) {
	reply, err := request.Do(ctx)
	if err != nil {
		return got, err
	}
	malformed := json.Unmarshal(reply.Body, &got) != nil
	err = lang.Errorf("%s refused the request: %s (code %d).", a.title, got.Msg, got.Code)
	switch {
	case reply.Status == http.StatusTooManyRequests || slices.Contains(tooFast, got.Code):
		return got, &channel.Error{Cause: channel.Passing, After: max(reply.Wait("X-Ogw-Ratelimit-Reset"), time.Second), Err: err}
	case malformed || reply.Status >= http.StatusInternalServerError:
		return got, lang.Errorf("%s answered with HTTP %d.", a.title, reply.Status)
	case got.Code == 0 && reply.Status == http.StatusOK:
		return got, nil
	case slices.Contains(busy, got.Code) || slices.Contains(staleToken, got.Code):
		return got, channel.Passing.Mark(err)
	case otherwise == channel.Expired:
		err = lang.Errorf("%w Check the App ID and App Secret, and that the app is enabled.", err)
	}
	return got, otherwise.Mark(err)
}

// encode returns the JSON of plain values, which the API nests as strings.
func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
