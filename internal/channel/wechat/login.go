package wechat

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"keel/internal/channel"
	"keel/internal/config"
	"keel/internal/lanes"
	"keel/internal/lang"
)

const (
	// maxCodes is how many Tencent's client shows before it gives up.
	maxCodes     = 3
	pollInterval = time.Second
)

// A verdict is what became of a QR code.
type verdict struct {
	Status   string `json:"status"`
	Redirect string `json:"redirect_host"`
	Token    string `json:"bot_token"`
	Bot      string `json:"ilink_bot_id"`
	Person   string `json:"ilink_user_id"`
	Base     string `json:"baseurl"`
}

func login(ctx context.Context, settings config.Channel, person channel.Prompter) (config.Channel, error) {
	a, held := open(settings), []string{}
	// WeChat gives no token in place of one that is listed, so list none that has ended.
	if settings.Token != "" && settings.AppID != "" {
		if _, err := a.Connect(ctx); err == nil {
			held = append(held, settings.Token)
		}
	}
	for range maxCodes {
		var code struct {
			Handle string `json:"qrcode"`
			Link   string `json:"qrcode_img_content"`
		}
		err := do(ctx, newRequest(a.base, "get_bot_qrcode?bot_type=3", object{"local_token_list": held}), &code)
		if channel.CauseOf(err) == channel.Held || err == nil && code.Link == "" {
			err = lang.Errorf("WeChat gave no code to scan. Try again later.")
		}
		if err != nil {
			return settings, err
		}
		person.Show(code.Link)
		switch v, err := a.await(ctx, code.Handle, person); {
		case err != nil || v.Status == "binded_redirect":
			return settings, err
		case v.Status == "confirmed":
			return v.apply(settings)
		}
	}
	return settings, lang.Errorf("The QR code has expired %d times. Begin the login again when your phone is at hand.", maxCodes)
}

// await follows one code to its end.
func (a *adapter) await(ctx context.Context, handle string, person channel.Prompter) (verdict, error) {
	base, query, last := a.base, url.Values{"qrcode": {handle}}, ""
	for {
		v, err := a.ask(ctx, base, query)
		switch v.Status {
		case "confirmed", "binded_redirect", "expired", "verify_code_blocked":
			return v, err
		case "scaned":
			query.Del("verify_code")
			person.Scanned()
		case "scaned_but_redirect":
			if scheme, _, _ := strings.Cut(base, "://"); v.Redirect != "" {
				base = scheme + "://" + v.Redirect
			}
			person.Scanned()
		case "need_verifycode", "confirmed_but_need_verifycode":
			var digits string
			digits, err = person.Digits(ctx, query.Has("verify_code"))
			query.Set("verify_code", digits)
		}
		if err != nil {
			return v, err
		}
		if v.Status == last && !lanes.Sleep(ctx, pollInterval) {
			return v, context.Cause(ctx)
		}
		last = v.Status
	}
}

// ask makes one long poll. A timeout, or a gateway's failure, only means that there is no news.
func (a *adapter) ask(ctx context.Context, base string, query url.Values) (v verdict, err error) {
	limited, cancel := context.WithTimeout(ctx, a.settings.Silence(usualHold+grace))
	defer cancel()
	err = do(limited, newRequest(base, "get_qrcode_status?"+query.Encode(), nil), &v)
	if cause := channel.CauseOf(err); cause == channel.Unknown || cause == channel.Passing {
		err = nil
	}
	return v, cmp.Or(context.Cause(ctx), err)
}

func (v verdict) apply(settings config.Channel) (config.Channel, error) {
	if v.Token == "" || v.Bot == "" {
		return settings, lang.Errorf("WeChat confirmed the login, but gave no token. Try again.")
	}
	settings.Token, settings.AppID, settings.Owner = v.Token, v.Bot, cmp.Or(v.Person, settings.Owner)
	if settings.BaseURL = cmp.Or(v.Base, settings.BaseURL); settings.BaseURL == defaultBase {
		settings.BaseURL = ""
	}
	return settings, nil
}
