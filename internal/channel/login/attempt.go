package login

import (
	"context"
	"encoding/base64"
	"log/slog"
	"sync"

	"rsc.io/qr"

	"keel/internal/fault"
	"keel/internal/lang"
)

// A State is how far a login has come.
type State string

// The states.
const (
	Waiting     State = "waiting"
	Scanned     State = "scanned"
	Digits      State = "digits"
	WrongDigits State = "wrong_digits"
	Done        State = "done"
	Failed      State = "failed"
)

// A ChannelLogin is an account's latest, as it now stands.
type ChannelLogin struct {
	State State  `json:"state" enum:"waiting,scanned,digits,wrong_digits,done,failed"`
	Link  string `json:"link,omitempty" doc:"What the QR code holds. It changes when a code expires."`
	QR    string `json:"qr,omitempty" doc:"The code, as the data URL of a PNG."`
	Error string `json:"error,omitempty" doc:"Why it failed."`
}

// An attempt is the [channel.Prompter] of one login.
type attempt struct {
	account string
	ctx     context.Context
	cancel  func()
	// shown ends once there is something to show.
	shown  context.Context
	show   func()
	digits chan string

	mu    sync.Mutex
	login ChannelLogin
}

func newAttempt(account string) *attempt {
	a := &attempt{account: account, digits: make(chan string, 1), login: ChannelLogin{State: Waiting}}
	a.ctx, a.cancel = context.WithCancel(context.Background())
	a.shown, a.show = context.WithCancel(context.Background())
	return a
}

func (a *attempt) now() ChannelLogin {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.login
}

func (a *attempt) change(change func(*ChannelLogin)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change(&a.login)
	a.show()
}

func (a *attempt) Show(link string) {
	slog.Info("scan this link as a QR code to log in", "channel", a.account, "link", link)
	next := ChannelLogin{State: Waiting, Link: link}
	if code, err := qr.Encode(link, qr.M); err == nil { // One too long for a code can still be opened.
		next.QR = "data:image/png;base64," + base64.StdEncoding.EncodeToString(code.PNG())
	}
	a.change(func(l *ChannelLogin) { *l = next })
}

func (a *attempt) Scanned() { a.change(func(l *ChannelLogin) { l.State = Scanned }) }

func (a *attempt) Digits(ctx context.Context, again bool) (string, error) {
	a.change(func(l *ChannelLogin) {
		if l.State = Digits; again {
			l.State = WrongDigits
		}
	})
	select {
	case digits := <-a.digits:
		return digits, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// answer leaves the state that asked, so that digits are taken once for each asking.
func (a *attempt) answer(digits string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.login.State != Digits && a.login.State != WrongDigits {
		return fault.Conflict.Mark(lang.Errorf("The login is not asking for digits."))
	}
	a.login.State = Scanned
	a.digits <- digits
	return nil
}

func (a *attempt) end(err error) {
	last := ChannelLogin{State: Done}
	if err != nil {
		last = ChannelLogin{State: Failed, Error: err.Error()}
		slog.Warn("a login failed", "channel", a.account, "error", err)
	} else {
		slog.Info("logged in", "channel", a.account)
	}
	a.change(func(l *ChannelLogin) { *l = last })
}
