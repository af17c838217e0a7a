package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"keel/internal/api"
	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/transcript"
)

// errLeft ends a watch at a wait that will not be answered here.
var errLeft = errors.New("left waiting")

// watch tells a run's progress on stderr, and returns its turn once it has ended.
// At a wait in its session it asks, if it may, and otherwise returns at once.
func watch(ctx context.Context, talk client.Conversation, sent api.Accepted, ask bool) (transcript.Turn, error) {
	p := progress{page: view.For(os.Stderr)}
	watching, leave := context.WithCancelCause(context.WithoutCancel(ctx))
	defer leave(nil)
	var wait *journal.Wait
	endPrompt := func() {}
	err := talk.Await(ctx, watching, sent, func(u transcript.Update) {
		if wait != nil && (u.Type == "answer" || u.Type == "halted") {
			endPrompt()
			wait = nil
		}
		if u.RunID == sent.RunID {
			p.tell(u)
		}
		if u.Wait != nil {
			wait = u.Wait
			p.say(p.page.Card(*wait))
			endPrompt = alongside(watching, func(ctx context.Context) {
				if !ask || !prompt(ctx, talk.Client, *u.Wait) {
					leave(errLeft)
				}
			})
		}
	})
	endPrompt()
	p.say(view.Stack(p.page.Changed(p.story.Turn), p.page.Memory(p.story.Turn)))
	if errors.Is(err, errLeft) && wait != nil {
		p.say(p.page.Text(howToAnswer(*wait)))
		p.story.Status, err = journal.Waiting, nil
	}
	return p.story.Turn, err
}

// alongside starts work, and returns a function that ends it and waits for that.
func alongside(ctx context.Context, work func(context.Context)) (end func()) {
	ctx, cancel := context.WithCancel(ctx)
	var working sync.WaitGroup
	working.Go(func() { work(ctx) })
	return func() {
		cancel()
		working.Wait()
	}
}

// conclude prints the answer of a turn that was watched. One that now waits has not failed.
func conclude(turn transcript.Turn, err error) error {
	if err != nil || turn.Status == journal.Waiting {
		return err
	}
	return errors.Join(printAnswer(turn), failureOf(turn))
}

// checkNotWaiting refuses a message that would queue behind a wait, perhaps for days.
func checkNotWaiting(ctx context.Context, talk client.Conversation) error {
	if talk.ID == "" {
		return nil
	}
	page, err := talk.Approvals(ctx, talk.ID, "", 1)
	if len(page.Items) > 0 {
		fmt.Fprintln(os.Stderr, view.For(os.Stderr).Card(page.Items[0].Wait))
		return fault.Conflict.Mark(lang.Errorf("The message was not sent, because this session is waiting for you. %s", howToAnswer(page.Items[0].Wait)))
	}
	return err
}
