package acp

import (
	"context"
	"slices"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"keel/internal/client"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/transcript"
)

const (
	pageSize = 100
	// replayedTurns is how much of a long session's past an editor gets.
	replayedTurns = 200
)

// A thread is a conversation in the editor. It shows one session, until a command such as /new leads to another.
type thread struct {
	*agent
	id sdk.SessionId
	// fresh says that its first session was made for it.
	fresh bool

	mu      sync.Mutex
	session journal.Session
	// models are those that the providers offer, and usual is the one that answers if none is chosen.
	models []string
	usual  string
	// unfollow ends the follower, and returns once it has ended.
	unfollow func()
	// running is the run that has begun and not ended, if there is one.
	running string
	// prompts counts the editor's that wait for endings, and news is closed when one comes.
	prompts int
	endings map[string]ending
	news    chan struct{}
	// broken is why the session can no longer be followed.
	broken error
	// typedAnswer is the wait that the editor could not put to its user, so that the next prompt answers it.
	typedAnswer *openWait
}

// An ending is how a run ended.
type ending struct {
	status journal.Status
	cause  string
}

// change alters the thread, and wakes the prompts that wait on it.
func (t *thread) change(alter func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	alter()
	close(t.news)
	t.news = make(chan struct{})
}

func (t *thread) talk() client.Conversation {
	t.mu.Lock()
	defer t.mu.Unlock()
	return client.Conversation{Client: t.Client, ID: t.session.ID}
}

// send can fail only because the editor has gone, which ends everything anyway.
func (t *thread) send(update sdk.SessionUpdate) {
	_ = t.editor.SessionUpdate(t.alive, sdk.SessionNotification{SessionId: t.id, Update: update})
}

// enter shows a session's past if it is to be replayed, and once ready is closed, all that happens in it.
// A run that a command has just begun there is shown in any case, since it may be over already.
func (t *thread) enter(ctx context.Context, id string, replay bool, begun string, ready <-chan struct{}) error {
	past, seq, err := t.past(ctx, id, replay)
	if err != nil {
		return err
	}
	session, err := t.Client.Session(ctx, id)
	if err != nil {
		return err
	}
	t.leave()
	usual := client.Conversation{Client: t.Client, ID: id}.UsualModel(ctx)
	following, cancel := context.WithCancel(t.alive)
	var follower sync.WaitGroup
	t.change(func() {
		t.session, t.usual, t.broken, t.running, t.typedAnswer = session, usual, nil, "", nil
		t.unfollow = func() { cancel(); follower.Wait() }
	})

	r := &relay{thread: t, ctx: following, dir: session.Dir, turns: map[string]*turn{}, withdraw: func() {}}
	for i, turn := range past {
		if i == 0 && replay && len(past) >= replayedTurns {
			t.send(sdk.UpdateAgentMessageText(snip.Quoted(lang.T("Only the latest turns are shown. The web app has them all."))))
		}
		r.recall(turn, replay || turn.RunID == begun)
	}
	follower.Go(func() {
		select {
		case <-ready:
		case <-following.Done():
		}
		err := r.follow(id, seq)
		if err == nil {
			err = lang.Errorf("This conversation was closed in the editor.")
		}
		t.change(func() { t.broken = err })
	})
	return nil
}

// past returns a session's latest turns, oldest first, and the event that they reach to. One page has those that are open.
func (t *thread) past(ctx context.Context, id string, whole bool) (turns []transcript.Turn, seq int64, _ error) {
	for cursor := ""; ; {
		page, err := t.Client.Transcript(ctx, id, cursor, pageSize)
		if cursor == "" {
			seq = page.Seq
		}
		if turns, cursor = slices.Concat(page.Items, turns), page.Next; cursor == "" || !whole || len(turns) >= replayedTurns {
			return turns, seq, err
		}
	}
}

// leave stops showing the session.
func (t *thread) leave() {
	t.mu.Lock()
	unfollow := t.unfollow
	t.mu.Unlock()
	if unfollow != nil {
		unfollow()
	}
}

// close also removes a session in which nothing was said, since an editor opens one whenever its panel does.
func (t *thread) close() {
	const patience = 2 * time.Second
	if t.leave(); !t.fresh {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.alive), patience)
	defer cancel()
	if page, err := t.Client.Transcript(ctx, string(t.id), "", 1); err == nil && len(page.Items) == 0 {
		_ = t.Client.DeleteSession(ctx, string(t.id)) // At worst, an empty session stays.
	}
}

// stop ends the run in progress, wherever it came from.
func (t *thread) stop(ctx context.Context) (err error) {
	t.mu.Lock()
	run := t.running
	t.mu.Unlock()
	if run != "" {
		_, err = t.Client.Stop(ctx, run)
	}
	return err
}
