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
	At time.Time
}

// Announce tells of a letter that has come to Home or to a conversation, until the owner has seen it. It never blocks.
func (n *Notifier) Announce(letter mandate.Letter, session string) {
	now := time.Now()
	notice := Notice{Tag: letter.ID, SessionID: session, Title: letter.Speaker, Body: strings.TrimPrefix(letter.Text, letter.Speaker+"\n")}
	if !letter.Plain {
		notice.Body = markup.Excerpt(letter.Text, longestBody)
	}
	if latest := (news{notice.fitted(), now}); n.keep(latest) {
		n.tell(latest)
		n.line(asked{notice.Tag, now, now.Add(longestHold)})
	}
}

// keep reports whether it is new.
func (n *Notifier) keep(latest news) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if slices.ContainsFunc(n.news, func(earlier news) bool { return earlier.Tag == latest.Tag }) {
		return false
	}
	n.news = append(n.news[max(0, len(n.news)+1-mostNews):], latest)
	return true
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
		if each.At.After(seen) {
			notices = append(notices, each.Notice)
		}
	}
	return notices, nil
}
