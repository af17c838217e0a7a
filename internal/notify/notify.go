// Package notify tells the owner that a run waits for them, or that something
// has come for them in the web app. An open page asks for the notices, and a
// closed one is sent them by Web Push. A notice is a hint and no record: one
// that is lost leaves its approval waiting, and its reminder on Home.
package notify

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"keel/internal/cluster"
	"keel/internal/config"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
)

// A push can carry a title and a body of this many characters.
const longestTitle, longestBody = 100, 200

// A Notice is an approval, a question or news, in the words of a notification.
type Notice struct {
	Tag       string `json:"tag" doc:"The id of the approval or the news. A browser shows one notification for each tag."`
	SessionID string `json:"session_id" doc:"Empty for what is only on Home."`
	Title     string `json:"title"`
	Body      string `json:"body"`
}

// A Notifier words the notices, and pushes them.
type Notifier struct {
	db      *store.DB
	journal *journal.Journal
	config  *config.Store
	asked   chan asked
	seen    Seen
	// tell has other nodes keep some news too.
	tell func(news)

	mu sync.Mutex
	// news is the latest that was announced, oldest first.
	news []news
}

// New returns a notifier, which pushes only while [Notifier.Run] does.
func New(db *store.DB, j *journal.Journal, settings *config.Store, seen Seen, node *cluster.Node) *Notifier {
	n := &Notifier{db: db, journal: j, config: settings, seen: seen, asked: make(chan asked, backlog)}
	n.tell = cluster.Tell(node, "notices", func(told news) { n.keep(told) })
	return n
}

// Routes adds notices and subscriptions to the API.
func (n *Notifier) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/notices", "List what waits for an answer or has not been seen, as notifications", func(ctx context.Context, in *endpoint.Paging) (store.Page[Notice], error) {
		return n.notices(ctx, *in)
	})
	endpoint.JSON(api, "POST /api/push/key", "Get the key with which a browser subscribes to pushes", n.offerKey)
	endpoint.Action(api, "PUT /api/push/subscription", "Have notices pushed to this browser", n.subscribe)
	endpoint.Action(api, "DELETE /api/push/subscription", "Push nothing more to this browser", n.unsubscribe)
}

// notices has the approvals page by page, and the news after the last of them.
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
	if err != nil || page.Next != "" {
		return page, err
	}
	unseen, err := n.unseen(ctx)
	page.Items = append(page.Items, unseen...)
	return page, err
}

// noticeOf names the tool and not its arguments, since a locked screen may show it.
func noticeOf(approval journal.Approval, session journal.Session) Notice {
	body := lang.T("Waiting for your approval to use %s.", approval.Tool)
	if approval.Question != nil {
		body = approval.Question.Text
	}
	return Notice{Tag: approval.ID, SessionID: session.ID, Title: session.Title, Body: body}.fitted()
}

func (n Notice) fitted() Notice {
	n.Title, n.Body = fmt.Sprintf("%.*s", longestTitle, cmp.Or(n.Title, "Keel")), fmt.Sprintf("%.*s", longestBody, n.Body)
	return n
}
