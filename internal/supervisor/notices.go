package supervisor

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"keel/internal/lang"
)

// A Notice is something that the owner has not yet answered or seen.
type Notice struct {
	Tag string
	// Session is empty for what is only on Home.
	Session     string `json:"session_id"`
	Title, Body string
}

// Notices returns the approvals, questions and reminders, and the chats whose runs have ended since a time.
func (o Owner) Notices(ctx context.Context, since time.Time) ([]Notice, error) {
	var waiting struct{ Items []Notice }
	if err := o.call(ctx, http.MethodGet, "/api/notices?limit=200", &waiting); err != nil {
		return nil, err
	}
	var home struct {
		Finished struct {
			Conversations struct {
				Items []struct {
					Session               string `json:"session_id"`
					EndedAt               string `json:"ended_at"`
					Title, Status, Answer string
				}
			}
		}
	}
	err := o.call(ctx, http.MethodGet, "/api/home?since="+url.QueryEscape(since.Format(time.RFC3339Nano)), &home)
	notices := waiting.Items
	for _, chat := range home.Finished.Conversations.Items {
		notice := Notice{Tag: chat.Session + chat.EndedAt, Session: chat.Session, Title: cmp.Or(chat.Title, "Keel")}
		switch chat.Status {
		case "completed":
			notice.Body = cmp.Or(chat.Answer, lang.T("The answer is ready."))
		case "failed":
			notice.Body = lang.T("The run failed.")
		default: // Whoever stopped it knows.
			continue
		}
		notices = append(notices, notice)
	}
	return notices, err
}
