package main

import (
	"context"
	"log/slog"
	"time"

	"github.com/wailsapp/wails/v3/pkg/application"
	"github.com/wailsapp/wails/v3/pkg/services/notifications"
	"keel/internal/supervisor"
)

// calm is the least time between two looks at the notices.
const calm = 500 * time.Millisecond

// A notifier shows each notice once, unless the user was at the window when it
// came. It asks the service itself, since a hidden page may be put to sleep.
type notifier struct {
	window  *window
	system  *notifications.NotificationService
	stirred chan struct{}
	// known has the tag of each notice that is open, and whether it was shown.
	known map[string]bool
}

func newNotifier(w *window) *notifier {
	return &notifier{window: w, system: notifications.New(), stirred: make(chan struct{}, 1)}
}

func (n *notifier) stir() {
	select {
	case n.stirred <- struct{}{}:
	default:
	}
}

func (n *notifier) run(ctx context.Context) {
	began := time.Now()
	// As one of the app's services, its failure would end the app.
	if err := n.system.ServiceStartup(ctx, application.ServiceOptions{}); err != nil {
		slog.Warn("there will be no notifications", "error", err)
		return
	}
	n.system.OnNotificationResponse(func(result notifications.NotificationResult) {
		if path, ok := result.Response.UserInfo["path"].(string); ok {
			n.window.visit(path)
		}
	})
	if _, err := n.system.RequestNotificationAuthorization(); err != nil {
		slog.Warn("notifications are not allowed", "error", err)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-n.stirred:
		}
		// If this fails the service is going, and its return stirs.
		if notices, err := n.window.owner.Notices(ctx, began); err == nil {
			n.update(notices)
		}
		time.Sleep(calm)
	}
}

// update shows what is new, and takes back what has been answered or seen.
func (n *notifier) update(notices []supervisor.Notice) {
	open := map[string]bool{}
	for _, notice := range notices {
		shown, known := n.known[notice.Tag]
		if !known && !n.window.view.IsFocused() {
			shown = n.show(notice)
		}
		open[notice.Tag] = shown
	}
	for tag, shown := range n.known {
		if _, still := open[tag]; shown && !still {
			_ = n.system.RemoveDeliveredNotification(tag) // It may have gone by itself.
		}
	}
	n.known = open
}

func (n *notifier) show(notice supervisor.Notice) bool {
	path := "/"
	if notice.Session != "" {
		path = "/chat/" + notice.Session
	}
	err := n.system.SendNotification(notifications.NotificationOptions{
		ID: notice.Tag, Title: notice.Title, Body: literal(notice.Body), Data: map[string]any{"path": path},
	})
	if err != nil {
		slog.Warn("cannot show a notification", "error", err)
	}
	return err == nil
}
