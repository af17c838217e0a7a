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

	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/lanes"
)

const (
	// grace spares the phone of somebody who answers at once.
	grace = 5 * time.Second
	// backlog is how many notices may be in line for a push, and the most that a badge counts.
	backlog = 200
	// patience is how long a push service has to answer.
	patience = 15 * time.Second
	// longestHold is how long it is asked to keep a push for a device that is off.
	longestHold = 24 * time.Hour
)

// asked is the tag of a notice that is in line for a push.
type asked struct {
	tag     string
	at      time.Time
	expires time.Time
}

// pushed is what the service worker gets.
type pushed struct {
	Notice
	Waiting int `json:"waiting"`
}

// Observe puts each wait in line for a push. It never blocks.
func (n *Notifier) Observe(_ string, event journal.Event) {
	if wait, ok := event.Body.(journal.Wait); ok && !wait.PassedUp {
		n.line(asked{wait.ID, event.At, wait.ExpiresAt})
	}
}

func (n *Notifier) line(notice asked) {
	select {
	case n.asked <- notice:
	default:
	}
}

// Run pushes the notices that still stand, until ctx ends.
func (n *Notifier) Run(ctx context.Context) {
	for {
		var due asked
		select {
		case <-ctx.Done():
			return
		case due = <-n.asked:
		}
		if !lanes.Sleep(ctx, time.Until(due.at.Add(grace))) {
			return
		}
		if err := n.push(ctx, due); err != nil && ctx.Err() == nil {
			slog.Warn("cannot push a notification", "error", err)
		}
	}
}

func (n *Notifier) push(ctx context.Context, due asked) error {
	browsers, err := n.subscriptions(ctx)
	if err != nil || len(browsers) == 0 {
		return err
	}
	open, err := n.notices(ctx, endpoint.Paging{Limit: backlog})
	place := slices.IndexFunc(open.Items, func(notice Notice) bool { return notice.Tag == due.tag })
	if err != nil || place < 0 {
		return err
	}
	message, err := json.Marshal(pushed{open.Items[place], len(open.Items)})
	if err != nil {
		return err
	}
	options, err := n.options(due.expires)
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

func (n *Notifier) options(expires time.Time) (*webpush.Options, error) {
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
		TTL:             int(min(time.Until(expires), longestHold).Seconds()),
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
