package notify

import (
	"context"
	"slices"
	"strings"
	"time"

	"keel/internal/channel/markup"
	"keel/internal/mandate"
)

// mostNews is how much is kept to tell. Home has the rest.
const mostNews = 20

// Seen returns when the owner last looked at Home or at a session, whichever is later.
type Seen func(ctx context.Context, session string) (time.Time, error)

type news struct {
	Notice
	at time.Time
}

// Announce tells of a letter that has come to Home or to a conversation, until the owner has seen it. It never blocks.
func (n *Notifier) Announce(letter mandate.Letter, session string) {
	now := time.Now()
	notice := Notice{Tag: letter.ID, SessionID: session, Title: letter.Speaker, Body: strings.TrimPrefix(letter.Text, letter.Speaker+"\n")}
	if !letter.Plain {
		notice.Body = markup.Excerpt(letter.Text, longestBody)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if slices.ContainsFunc(n.news, func(earlier news) bool { return earlier.Tag == notice.Tag }) {
		return
	}
	n.news = append(n.news[max(0, len(n.news)+1-mostNews):], news{notice.fitted(), now})
	n.line(asked{notice.Tag, now, now.Add(longestHold)})
}

func (n *Notifier) unseen(ctx context.Context) (notices []Notice, err error) {
	n.mu.Lock()
	all := slices.Clone(n.news)
	n.mu.Unlock()
	for _, each := range all {
		seen, err := n.seen(ctx, each.SessionID)
		if err != nil {
			return nil, err
		}
		if each.at.After(seen) {
			notices = append(notices, each.Notice)
		}
	}
	return notices, nil
}
