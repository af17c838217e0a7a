package chat

import (
	"context"
	"sync"

	tea "charm.land/bubbletea/v2"

	"keel/internal/client"
	"keel/internal/journal"
	"keel/internal/transcript"
)

const (
	// recentTurns is how much of a session's past is shown on entering it.
	recentTurns = 5
	// batch is how many updates may share one redraw.
	batch = 256
)

// A feed brings one session's latest turns, and then its updates, until it is
// closed or brings an error.
type feed struct {
	items chan item
	close context.CancelFunc
}

// An item is a past turn, news of a leader's team, an error, or else an update.
type item struct {
	turn *transcript.Turn
	team *client.TeamNews
	err  error
	transcript.Update
}

// news is the items that a feed had ready.
type news struct {
	from  *feed
	items []item
}

func openFeed(ctx context.Context, talk client.Conversation) *feed {
	ctx, cancel := context.WithCancel(ctx)
	f := &feed{make(chan item, batch), cancel}
	send := func(i item) {
		select {
		case f.items <- i:
		case <-ctx.Done():
		}
	}
	go func() {
		defer close(f.items)
		if err := read(ctx, talk, send); err != nil {
			send(item{err: err})
		}
	}()
	return f
}

func read(ctx context.Context, talk client.Conversation, send func(item)) error {
	past, err := talk.Transcript(ctx, talk.ID, "", recentTurns)
	if err != nil {
		return err
	}
	session, err := talk.Session(ctx, talk.ID)
	if err != nil {
		return err
	}
	var unfinished []string
	for _, turn := range past.Items {
		if turn.Status.Active() {
			unfinished = append(unfinished, turn.RunID)
		}
		send(item{turn: &turn})
	}
	send(item{Update: transcript.Update{Settings: &journal.Changed{Model: &session.Model, Thinking: &session.Thinking, Mode: &session.Mode}}})
	if session.Post == journal.Leader {
		defer followTeam(ctx, talk.Client, session, send)()
	}
	for update, err := range talk.Follow(ctx, talk.ID, past.Seq, unfinished...) {
		if err != nil {
			return err
		}
		send(item{Update: update})
	}
	return nil
}

// followTeam brings a leader's news beside its updates, until it is ended.
func followTeam(ctx context.Context, c *client.Client, leader journal.Session, send func(item)) (end func()) {
	ctx, cancel := context.WithCancel(ctx)
	var following sync.WaitGroup
	following.Go(func() {
		for news := range c.FollowTeam(ctx, leader) {
			send(item{team: &news})
		}
	})
	return func() {
		cancel()
		following.Wait()
	}
}

// next waits for news.
func (f *feed) next() tea.Msg {
	first, open := <-f.items
	if !open {
		return nil
	}
	n := news{f, []item{first}}
	for range len(f.items) {
		n.items = append(n.items, <-f.items)
	}
	return n
}
