// Package notify tells the owner that a run waits for them. An open page asks
// for the notices, and a closed one is sent them by Web Push. A push is a hint
// and no record: one that is lost leaves its approval waiting, as it was.
package notify

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
)

// A Notice is an approval or a question, in the words of a notification.
type Notice struct {
	Tag       string `json:"tag" doc:"The approval's id. A browser shows one notification for each tag."`
	SessionID string `json:"session_id"`
	Title     string `json:"title"`
	Body      string `json:"body"`
}

// A Notifier words the notices, and pushes them.
type Notifier struct {
	db      *store.DB
	journal *journal.Journal
	config  *config.Store
	asked   chan asked
	// making lets one of those who find no key make it.
	making sync.Mutex
}

// New returns a notifier, which pushes only while [Notifier.Run] does.
func New(db *store.DB, j *journal.Journal, settings *config.Store) *Notifier {
	return &Notifier{db: db, journal: j, config: settings, asked: make(chan asked, backlog)}
}

// Routes adds notices and subscriptions to the API.
func (n *Notifier) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/notices", "List what waits for an answer, as notifications", func(ctx context.Context, in *endpoint.Paging) (store.Page[Notice], error) {
		return n.notices(ctx, *in)
	})
	endpoint.JSON(api, "POST /api/push/key", "Get the key with which a browser subscribes to pushes", n.offerKey)
	endpoint.Action(api, "PUT /api/push/subscription", "Have notices pushed to this browser", n.subscribe)
	endpoint.Action(api, "DELETE /api/push/subscription", "Push nothing more to this browser", n.unsubscribe)
}

func (n *Notifier) notices(ctx context.Context, paging endpoint.Paging) (store.Page[Notice], error) {
	approvals, err := n.journal.Approvals(ctx, "", paging.Cursor, paging.Limit)
	page := store.Page[Notice]{Items: []Notice{}, Next: approvals.Next}
	for _, approval := range approvals.Items {
		session, err := n.journal.Session(ctx, approval.SessionID)
		if err == nil {
			page.Items = append(page.Items, noticeOf(approval, session))
		} else if fault.KindOf(err) != fault.NotFound {
			return page, err
		}
	}
	return page, err
}

// noticeOf names the tool and not its arguments, since a locked screen may show it.
func noticeOf(approval journal.Approval, session journal.Session) Notice {
	body := lang.T("Waiting for your approval to use %s.", approval.Tool)
	if approval.Question != nil {
		body = approval.Question.Text
	}
	return Notice{Tag: approval.ID, SessionID: session.ID, Title: cmp.Or(session.Title, "Keel"), Body: fmt.Sprintf("%.200s", body)}
}
