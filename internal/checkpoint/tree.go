package checkpoint

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/stamp"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// backoff is how many times as long as a failed checkpoint took none is tried, so that trying costs little.
const backoff = 50

// A tree is a directory in which commands run. What changes between two of its
// checkpoints is put down to the parties that had a call running then.
type tree struct {
	dir, home string
	// used and timer are the keeper's.
	used  time.Time
	timer *time.Timer

	mu sync.Mutex
	// shadow is nil until it is needed.
	shadow  *shadow
	parties map[string]*party
	// expected has what plans are writing, by path. Nil is no file.
	expected map[string][]byte
	// failure stands until retry, or until .gitignore has another stamp than ignoring. told is the last turn that heard of it.
	failure  error
	retry    time.Time
	ignoring stamp.Mark
	told     journal.RunID
}

// A party has calls running. They cannot be told apart, so the next to end gets what all have changed.
type party struct {
	ws     workspace.Workspace
	calls  int
	deltas []delta
	// lost is why some of its changes are not known.
	lost error
	stop func()
}

// begin takes the checkpoint before a call.
func (t *tree) begin(ctx context.Context, env tool.Env) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Now().Before(t.retry) && t.ignoring == t.ignoreStamp() {
		t.lose(t.failure)
		return t.failure
	}
	began, name := time.Now(), partyOf(env)
	err := t.ready(env.Workspace)
	if err == nil {
		err = t.advance(ctx, env.Workspace)
	}
	if err == nil {
		crowded := len(t.parties) > 1 || len(t.parties) == 1 && t.parties[name] == nil
		err = t.shadow.mark(record{Call: env.Key, Party: name, Crowded: crowded, Closed: env.Workspace.Closed})
	}
	if err != nil {
		if ctx.Err() == nil {
			t.fail(err, began)
		}
		return err
	}
	if t.parties[name] == nil {
		t.parties[name] = &party{ws: env.Workspace, stop: t.shadow.pulse()}
	}
	t.parties[name].calls++
	return nil
}

// ready opens the shadow. While no call needs it, one that was purged or is mostly old versions is begun again.
func (t *tree) ready(ws workspace.Workspace) (err error) {
	if err := ws.Check(); err != nil {
		return err
	}
	if t.shadow != nil && len(t.parties) == 0 && t.shadow.spent() {
		t.discard()
	}
	if t.shadow == nil {
		t.shadow, err = openShadow(t.home, t.dir)
	}
	return err
}

// fail gives the disk its space back at once, since the command may need it.
func (t *tree) fail(err error, began time.Time) {
	t.failure, t.retry, t.ignoring = err, time.Now().Add(backoff*time.Since(began)), t.ignoreStamp()
	if t.lose(err); len(t.parties) == 0 {
		t.discard()
	}
}

func (t *tree) ignoreStamp() (s stamp.Mark) {
	if info, err := os.Lstat(filepath.Join(t.dir, ".gitignore")); err == nil {
		s = stamp.MarkOf(info)
	}
	return s
}

// lose gives up on the calls that are running, to which the next checkpoint would put down another's changes.
func (t *tree) lose(err error) {
	for _, p := range t.parties {
		p.lost = err
	}
}

func (t *tree) discard() {
	t.close()
	_ = os.RemoveAll(t.home) // What stays is still a true copy.
}

func (t *tree) close() {
	if t.shadow != nil {
		t.shadow.close()
		t.shadow = nil
	}
}

// news reports whether a turn has yet to hear that there are no checkpoints.
func (t *tree) news(turn journal.RunID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	told := t.told
	t.told = turn
	return told != turn
}

// advance takes a checkpoint, and gives what has changed since the last to the parties.
func (t *tree) advance(ctx context.Context, ws workspace.Workspace) error {
	before, taken := t.shadow.top, t.shadow.taken
	if err := t.shadow.update(ctx, ws, len(t.parties) > 0); err != nil || len(t.parties) == 0 {
		return err
	}
	for _, d := range compare(t.dir, before, t.shadow.top, taken) {
		abs := filepath.Join(t.dir, d.path)
		if planned, ok := t.expected[abs]; ok && !d.isDir() {
			delete(t.expected, abs)
			if err := t.rebase(&d, planned); err != nil {
				return err
			}
			if d.before.same(d.after) {
				continue
			}
		}
		if len(t.parties) > 1 {
			d.doubt = journal.Crowd
		}
		for _, p := range t.parties {
			p.deltas = append(p.deltas, d)
		}
	}
	return nil
}

// rebase makes a delta start from what a plan wrote.
func (t *tree) rebase(d *delta, planned []byte) (err error) {
	mode := d.before.Mode
	if !d.before.exists() {
		mode = d.after.Mode
	}
	if d.before, d.newDirs = (entry{}), 0; planned != nil {
		d.before = entry{Name: "planned", Mode: mode.Perm()}
		d.before.Hash, err = t.shadow.put(planned)
	}
	return err
}

// end takes the checkpoint after a call, and returns its changes and what the user must be told.
func (t *tree) end(ctx context.Context, env tool.Env, blobs *blob.Store) (changes []journal.Change, notice string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	began, p := time.Now(), t.parties[partyOf(env)]
	err := t.advance(ctx, env.Workspace)
	if err == nil {
		changes, notice, err = t.shadow.publish(env.Workspace, blobs, p.deltas)
	}
	p.deltas = nil
	if p.calls--; p.calls == 0 {
		p.stop()
		delete(t.parties, partyOf(env))
	}
	if len(t.parties) == 0 {
		clear(t.expected)
	}
	if err != nil {
		t.fail(err, began)
		return nil, uncovered(err)
	} else if p.lost != nil {
		return nil, uncovered(p.lost)
	}
	return changes, notice
}

// expect takes note of a plan that is about to be made. What commands have done so far is settled first.
func (t *tree) expect(ctx context.Context, by string, plan []tool.Change) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.parties {
		err := t.advance(context.WithoutCancel(ctx), p.ws)
		if err == nil {
			err = t.shadow.mark(record{Party: by})
		}
		if err != nil {
			t.lose(err)
		}
		break // One checkpoint serves them all.
	}
	for _, change := range plan {
		t.expected[change.Path] = change.After
	}
}

// unexpect forgets a plan, unless a running command's next checkpoint will show it.
func (t *tree) unexpect(plan []tool.Change, failed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if failed || len(t.parties) == 0 {
		for _, change := range plan {
			delete(t.expected, change.Path)
		}
	}
}

// recover compares the directory with the checkpoint that was taken before a call that was cut off.
func (t *tree) recover(env tool.Env, blobs *blob.Store) ([]journal.Change, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	ws := env.Workspace
	if t.shadow == nil && abandoned(t.home) {
		return nil, nil
	}
	if err := t.ready(ws); err != nil {
		return nil, err
	}
	cut, err := t.shadow.interruption(env.Key)
	if err != nil || cut.before == nil {
		return nil, err
	}
	ws.Closed = cut.closed
	if err := t.advance(context.Background(), ws); err != nil {
		return nil, err
	}
	deltas := compare(t.dir, cut.before, t.shadow.top, cut.taken)
	for i, d := range deltas {
		if cut.crowded {
			deltas[i].doubt = journal.Crowd
		} else if touched(filepath.Join(t.dir, d.path)).After(cut.at) {
			deltas[i].doubt = journal.Crash
		}
	}
	changes, _, err := t.shadow.publish(ws, blobs, deltas)
	return changes, err
}

// touched returns when a file last changed, or if it is gone, the nearest directory that is not.
func touched(path string) time.Time {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil {
			return time.Unix(0, stamp.MarkOf(info).Changed)
		}
	}
	return time.Now()
}
