package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/SherClockHolmes/webpush-go"

	"keel/internal/fault"
	"keel/internal/journal"
)

const (
	// grace spares the phone of somebody who answers at once.
	grace = 5 * time.Second
	// backlog is how many waits may be in line for a push, and the most that a badge counts.
	backlog = 200
	// patience is how long a push service has to answer.
	patience = 15 * time.Second
	// longestHold is how long it is asked to keep a push for a device that is off.
	longestHold = 24 * time.Hour
)

type asked struct {
	id string
	at time.Time
}

// pushed is what the service worker gets.
type pushed struct {
	Notice
	Waiting int `json:"waiting"`
}

// Observe puts each wait in line for a push. It never blocks.
func (n *Notifier) Observe(_ string, event journal.Event) {
	if wait, ok := event.Body.(journal.Wait); ok {
		select {
		case n.asked <- asked{wait.ID, event.At}:
		default:
		}
	}
}

// Run pushes the waits that stay open, until ctx ends.
func (n *Notifier) Run(ctx context.Context) {
	for {
		var wait asked
		select {
		case <-ctx.Done():
			return
		case wait = <-n.asked:
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Until(wait.at.Add(grace))):
		}
		if err := n.push(ctx, wait.id); err != nil && fault.KindOf(err) != fault.NotFound && ctx.Err() == nil {
			slog.Warn("cannot push a notification", "error", err)
		}
	}
}

func (n *Notifier) push(ctx context.Context, id string) error {
	browsers, err := n.subscriptions(ctx)
	if err != nil || len(browsers) == 0 {
		return err
	}
	approval, err := n.journal.Approval(ctx, id)
	if err != nil || approval.Outcome != "" || time.Now().After(approval.ExpiresAt) {
		return err
	}
	message, err := n.message(ctx, approval)
	if err != nil {
		return err
	}
	options, err := n.options(approval)
	if err != nil {
		return err
	}
	failures := make([]error, len(browsers))
	var sending sync.WaitGroup
	for i, browser := range browsers {
		sending.Go(func() { failures[i] = n.send(ctx, slices.Clone(message), browser, options) }) // The library pads it in place.
	}
	sending.Wait()
	return errors.Join(failures...)
}

func (n *Notifier) message(ctx context.Context, approval journal.Approval) ([]byte, error) {
	session, err := n.journal.Session(ctx, approval.SessionID)
	if err != nil {
		return nil, err
	}
	open, err := n.journal.Approvals(ctx, "", "", backlog)
	if err != nil {
		return nil, err
	}
	return json.Marshal(pushed{noticeOf(approval, session), len(open.Items)})
}

func (n *Notifier) options(approval journal.Approval) (*webpush.Options, error) {
	key, err := n.key()
	if err != nil {
		return nil, err
	}
	contact := string(n.config.Config().PublicURL)
	if !strings.HasPrefix(contact, "https:") {
		contact = "nobody@example.com" // Services demand one, and Keel knows no address of its owner's.
	}
	return &webpush.Options{
		HTTPClient:      &http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		Subscriber:      contact,
		TTL:             int(min(time.Until(approval.ExpiresAt), longestHold).Seconds()),
		Urgency:         webpush.UrgencyHigh,
		VAPIDPublicKey:  encode(key.PublicKey().Bytes()),
		VAPIDPrivateKey: encode(key.Bytes()),
	}, nil
}

func (n *Notifier) send(ctx context.Context, message []byte, to webpush.Subscription, options *webpush.Options) error {
	response, err := webpush.SendNotificationWithContext(ctx, message, &to, options)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err // The address is enough to push with, so it stays out of the log.
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	switch code := response.StatusCode; {
	case code == http.StatusNotFound || code == http.StatusGone:
		return n.forget(to)
	case code >= http.StatusMultipleChoices:
		return fmt.Errorf("%s answered %s", response.Request.URL.Host, response.Status)
	}
	return nil
}
