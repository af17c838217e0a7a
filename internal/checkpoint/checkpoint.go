// Package checkpoint finds out what a command changed in a project, so that undo can put it back.
// It keeps a copy of each directory's files in Keel's own data, and compares the directory with that
// before and after a call. It runs no program, and reads nothing of a repository but its lists of ignored and tracked files.
// A checkpoint that cannot be taken never fails a call: the user is told what undo will not cover.
package checkpoint

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
	"keel/internal/tool"
	"keel/internal/workspace"
)

const (
	// folder is where the copies are in the data directory, by project and then by directory.
	folder = "checkpoints"
	// idle is how long a tree stays in memory after its last call, and stale how long its copy stays on disk.
	idle  = 10 * time.Minute
	stale = 14 * 24 * time.Hour
)

// A Keeper takes the checkpoints of one data directory.
type Keeper struct {
	Data string
	// Node, in a cluster, names this one's own copy within each directory's.
	Node  string
	Blobs *blob.Store

	mu    sync.Mutex
	trees map[string]*tree
}

// Watcher returns its part in calls.
func (k *Keeper) Watcher() tool.Watcher { return tool.Watcher{Around: k.around, Recover: k.recover} }

func (k *Keeper) around(ctx context.Context, env tool.Env, call tool.Pending, run func() tool.Result) tool.Result {
	if call.Plans {
		return k.planned(ctx, env, call.Plan, run)
	}
	confined := env.Workspace.ReadOnly && !env.Host && !call.Foreign
	if env.Workspace.Root == "" || confined || call.Command == "" && !call.Foreign && call.Name != "job" {
		return run()
	}
	t := k.tree(env)
	if err := t.begin(ctx, env); err != nil {
		result := run()
		if ctx.Err() == nil && t.news(env.Turn) {
			result.Notice = tool.Lines(result.Notice, uncovered(err))
		}
		return result
	}
	result := run()
	found, notice := t.end(context.WithoutCancel(ctx), env, k.Blobs)
	if result.Found = found; notice != "" {
		result.Notice = tool.Lines(result.Notice, notice)
	}
	return result
}

func uncovered(err error) string {
	return lang.T("Undo will not cover what this command changed, because no checkpoint could be taken: %v", err)
}

// planned keeps a plan's changes from being taken for those of a command that runs meanwhile.
func (k *Keeper) planned(ctx context.Context, env tool.Env, plan []tool.Change, run func() tool.Result) (result tool.Result) {
	for _, t := range k.loaded() {
		for _, change := range plan {
			if workspace.Contains(t.dir, change.Path) {
				t.expect(ctx, partyOf(env), plan)
				defer func() { t.unexpect(plan, result.Failed) }()
				break
			}
		}
	}
	return run()
}

// partyOf names those whose changes are undone together: a session, and its subagents.
func partyOf(env tool.Env) string { return cmp.Or(env.Created.Root, env.Session) }

func (k *Keeper) recover(env tool.Env) []journal.Change {
	if env.Workspace.Root == "" {
		return nil
	}
	found, err := k.tree(env).recover(env, k.Blobs)
	if err != nil {
		slog.Warn("cannot tell what an interrupted call changed", "session", env.Session, "error", err)
	}
	return found
}

// nameOf returns the path of a directory's copy in the data directory.
func nameOf(project, dir string) string {
	return path.Join(folder, project, blob.Hash([]byte(dir))[:32])
}

func (k *Keeper) tree(env tool.Env) *tree {
	k.mu.Lock()
	defer k.mu.Unlock()
	home := filepath.Join(k.Data, nameOf(env.Created.Project, env.Created.Dir), k.Node)
	if k.trees == nil {
		k.trees = map[string]*tree{}
	}
	t := k.trees[home]
	if t == nil {
		k.tidy()
		t = &tree{dir: env.Workspace.Dir, home: home, parties: map[string]*party{}, expected: map[string][]byte{}}
		t.timer = time.AfterFunc(idle, func() { k.release(t) })
		k.trees[home] = t
	}
	t.timer.Reset(idle)
	t.used = time.Now()
	return t
}

func (k *Keeper) loaded() []*tree {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Collect(maps.Values(k.trees))
}

// release frees the memory of a tree that is not in use.
func (k *Keeper) release(t *tree) {
	t.mu.Lock()
	defer t.mu.Unlock()
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(t.parties) > 0 || time.Since(t.used) < idle {
		t.timer.Reset(idle)
		return
	}
	t.close()
	delete(k.trees, t.home)
	k.tidy()
}

// tidy removes the copies of directories that are gone, or in which nothing has run for long.
func (k *Keeper) tidy() {
	projects, _ := os.ReadDir(filepath.Join(k.Data, folder)) // There may be none yet.
	for _, project := range projects {
		above := filepath.Join(k.Data, folder, project.Name())
		copies, _ := os.ReadDir(above)
		for _, c := range copies {
			if home := filepath.Join(above, c.Name(), k.Node); k.trees[home] == nil && abandoned(home) {
				_ = os.RemoveAll(home) // It is tried again.
			}
		}
	}
}

// Forget removes the copy of a directory that is going, such as a worktree.
func (k *Keeper) Forget(dir string) {
	projects, _ := os.ReadDir(filepath.Join(k.Data, folder)) // There may be none yet.
	for _, project := range projects {
		_ = os.RemoveAll(filepath.Join(k.Data, nameOf(project.Name(), dir))) // What stays is tidied later.
	}
}

// ForgetProject removes the copies of all of a project's directories.
func (k *Keeper) ForgetProject(id string) error {
	return os.RemoveAll(filepath.Join(k.Data, folder, id))
}

// Project is [Keeper.Farewell] for a turn that is erased.
func (k *Keeper) Project(tx *store.Tx, session string, event journal.Event) {
	if _, erased := event.Body.(journal.Erased); erased {
		k.Farewell(tx, session)
	}
}

// Farewell has the copy of a session's directory purged, since it may hold versions that the session made.
// No other turn needs it to be undone, and the next command makes it again.
func (k *Keeper) Farewell(tx *store.Tx, session string) {
	var project, dir string
	if tx.Find([]any{&project, &dir}, `SELECT project_id, dir FROM sessions WHERE id = $1 AND project_id <> ''`, session) {
		tx.Erasing(nameOf(project, dir))
	}
}
