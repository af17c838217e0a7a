package team

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"keel/internal/blob"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/lang"
	"keel/internal/snip"
	"keel/internal/store"
)

const (
	// One input brings at most mostReports. They share batchBytes, and none has more than reportBytes.
	mostReports = 64
	batchBytes  = 64 << 10
	reportBytes = 8 << 10
)

// A courier takes reports to leaders. It has a goroutine only while it does.
type courier struct {
	lanes *lanes.Lanes

	mu sync.Mutex
	// asked counts the calls for each project that are yet to be seen to.
	asked map[string]int
}

func (c *courier) start(ctx context.Context, t *Teams) {
	c.asked = map[string]int{}
	c.lanes = lanes.New(ctx, func(project string) {
		for failures := 0; ; failures++ {
			asked := c.count(project, 0)
			err := t.deliver(ctx, project)
			c.count(project, -asked) // Also if it failed, so that no temporary owner stays for a disk to mend.
			if kind := fault.KindOf(err); err != nil && kind != fault.NotFound && kind != fault.Unavailable {
				slog.Error("cannot bring reports to a leader", "project", project, "error", err)
			}
			if !fault.Passing(err) || !lanes.Sleep(ctx, lanes.Backoff(failures, 0)) {
				return
			}
		}
	})
}

// send never blocks, and may be called from the transaction that makes the news.
func (c *courier) send(project string) {
	c.count(project, 1)
	c.lanes.Kick(project)
}

// count adds to a project's calls, and returns how many it then has.
func (c *courier) count(project string, more int) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.asked[project] += more; c.asked[project] == 0 {
		delete(c.asked, project)
	}
	return c.asked[project]
}

func (c *courier) busy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.asked) > 0
}

// Recover takes up what an earlier owner left: reports that wait, and errands to watch.
func (t *Teams) Recover(ctx context.Context) {
	projects, err := store.All(ctx, t.DB, store.Column[string], `SELECT project_id FROM reports UNION SELECT project_id FROM errands`)
	if err != nil {
		slog.Error("cannot look for reports that wait", "error", err)
	}
	for _, project := range projects {
		t.courier.send(project)
		t.watch.arm()
	}
}

// deliver gives an idle leader all that waits for it, as one input. The end of that run sends for the rest.
func (t *Teams) deliver(ctx context.Context, project string) error {
	// Writes take turns, so this one outlasts the transaction that sent for it.
	if err := t.write(func(*store.Tx) error { return nil }); err != nil {
		return err
	}
	defer t.lock(project)()
	leader, err := t.leader(ctx, project)
	if err != nil || leader.Busy {
		return err
	}
	input, err := t.gather(ctx, project)
	if err != nil || len(input.Reports) == 0 {
		return err
	}
	chat, bound, err := store.One(ctx, t.DB, store.Column[string], selectChat, project)
	if err != nil {
		return err
	} else if bound {
		input.From = &journal.Origin{Chat: chat}
	}
	_, err = t.Engine.Submit(ctx, leader.ID, input)
	t.Changed()
	return err
}

type owed struct {
	journal.Report
	run journal.RunID
}

// gather returns the input that brings a project's reports, and keeps no more than any of their turns does.
// Those that are off the record go apart, or the leader would forget the others with them.
func (t *Teams) gather(ctx context.Context, project string) (journal.Input, error) {
	waiting, err := store.All(ctx, t.DB, func(row store.Row) (o owed, err error) {
		err = row.Scan(&o.run.Session, &o.run.Number, &o.Worker, &o.Card, &o.Status)
		o.SessionID, o.RunID = o.run.Session, o.run.String()
		return o, err
	}, `SELECT session_id, run, worker, card, status FROM reports WHERE project_id = $1 ORDER BY seq LIMIT $2`, project, mostReports)
	input := journal.Input{Source: fromWorkers, ByAgent: true}
	var names, ids []string
	for _, o := range waiting {
		retention, err := t.read(ctx, &o, min(reportBytes, batchBytes/len(waiting)))
		if err != nil {
			return input, err
		}
		if len(input.Reports) > 0 && retention.InContext() != input.Retention.InContext() {
			continue
		}
		input.Reports, input.Retention = append(input.Reports, o.Report), journal.Stricter(input.Retention, retention)
		if ids = append(ids, o.RunID, string(o.Status)); !slices.Contains(names, o.Worker) {
			names = append(names, o.Worker)
		}
	}
	input.ID, input.Text = "reports:"+blob.Hash([]byte(strings.Join(ids, " "))), lang.T("Report from %s", strings.Join(names, ", "))
	return input, err
}

// read fills in a report from its worker's journal, as that is now, and returns the retention of its turn.
func (t *Teams) read(ctx context.Context, o *owed, limit int) (journal.Retention, error) {
	retention, err := t.Engine.Journal.Retention(ctx, o.run)
	if fault.KindOf(err) == fault.NotFound {
		o.Error = lang.T("The user has deleted that turn.")
		return journal.Standard, nil
	}
	if o.Status == journal.Running {
		o.Text = t.silenceOf(o.Worker)
		return retention, err
	}
	ended, _, unread := t.Engine.Journal.Ending(ctx, o.run)
	o.Text, o.Error = snip.Ends(ended.Answer, limit, "\n[…]\n"), snip.Ends(ended.Error, limit, " […] ")
	return retention, cmp.Or(err, unread)
}
