// Package worktree gives a subagent or a worker a git worktree of its own, and brings its work back.
// A worktree starts as its origin stands, uncommitted changes included. Nothing here moves a branch or
// touches the user's index, and no worktree is removed while it holds work, unless the user discards it.
package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"keel/internal/blob"
	"keel/internal/cluster"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/home"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
	"keel/internal/tool"
	"keel/internal/workspace"
)

// most limits the worktrees of one checkout.
const most = 100

// A Grove holds the worktrees.
type Grove struct {
	DB     *store.DB
	Engine *engine.Engine
	Home   home.Dir
	// Changed is called after one is made, merged or removed. Closed is told of the directory of one that is about to go.
	Changed func()
	Closed  func(dir string)

	// tending is held while one is made, moved or removed.
	tending cluster.Mutex
	keeper  keeper
}

// A record is what is stored of a worktree.
type record struct {
	id, base, project string
	journal.Worktree
	// asker is the turn that asked for it.
	asker   journal.RunID
	created time.Time
}

const selectRecords = `SELECT id, name, origin, repository, base, session_id, run, project_id, created_at FROM worktrees `

func (g *Grove) scan(row store.Row) (r record, err error) {
	var created int64
	err = row.Scan(&r.id, &r.Name, &r.Origin, &r.Repository, &r.base, &r.asker.Session, &r.asker.Number, &r.project, &created)
	r.Dir, r.created = g.Home.Worktree(r.id), time.UnixMicro(created)
	return r, err
}

func (g *Grove) get(ctx context.Context, id string) (record, error) {
	r, found, err := store.One(ctx, g.DB, g.scan, selectRecords+`WHERE id = $1`, id)
	if err == nil && !found {
		err = fault.NotFound.Mark(lang.Errorf("There is no worktree %.60q.", id))
	}
	return r, err
}

// admin is git's own directory for a worktree, which has its HEAD and its index.
func (r record) admin() string { return filepath.Join(r.Repository, "worktrees", r.id) }

// rejoin tells the repository where a worktree is, if that has been restored elsewhere. Or else git would prune its note of it.
func (r record) rejoin() error {
	note := filepath.Join(r.admin(), "gitdir")
	was, _ := os.ReadFile(note) // With none, there is nothing to mend.
	if at := strings.TrimSpace(string(was)); !filepath.IsAbs(at) || workspace.Exists(at) || !workspace.Exists(r.Dir) {
		return nil
	}
	return atomic.WriteFile(note, strings.NewReader(filepath.ToSlash(r.Dir)+"/.git\n"))
}

// aside is where a worktree is while it is being made or removed. Half of one would seem to have deleted the rest.
func (r record) aside() string { return filepath.Join(filepath.Dir(r.Dir), "partial", r.id) }

func (g *Grove) checkout(r record) checkout {
	return checkout{origin: r.Origin, gitDir: r.Repository, dir: r.Dir, index: filepath.Join(r.admin(), "index"), base: r.base, data: string(g.Home)}
}

// origin returns a session's own checkout, and the repository that all its worktrees share.
func (g *Grove) origin(ctx context.Context, ws workspace.Workspace) (c checkout, repository string, err error) {
	if err := ws.Check(); err != nil {
		return c, "", err
	} else if ws.ReadOnly {
		return c, "", errors.New("this session is read-only, so it needs no worktree")
	} else if ws.Origin != "" {
		return c, "", errors.New("this session is in a worktree already, and can have no more made from that")
	}
	c = checkout{origin: ws.Dir, data: ws.Data}
	found, err := c.line(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
	paths := strings.Split(filepath.FromSlash(found), "\n")
	switch {
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return c, "", fmt.Errorf("%s is not a git repository, so it can have no worktree. Work without one, or ask the user to run git init", ws.Dir)
	case err != nil:
		return c, "", err
	case len(paths) != 3 || ws.Follow(paths[0]) != ws.Dir:
		return c, "", fmt.Errorf("a worktree needs a session at the top of its repository, which is %s. Work without one", paths[0])
	}
	repository = ws.Follow(paths[2])
	if _, err := ws.Resolve(repository, workspace.Read); err != nil {
		return c, "", fmt.Errorf("the repository itself lies beyond this session's reach, so it can have no worktree: %w", err)
	}
	c.dir, c.gitDir, c.index = ws.Dir, paths[1], filepath.Join(paths[1], "index")
	return c, repository, nil
}

// standing returns a commit of all that a session can read of its checkout now.
func (g *Grove) standing(ctx context.Context, ws workspace.Workspace) (commit, repository string, err error) {
	c, repository, err := g.origin(ctx, ws)
	if err != nil {
		return "", "", err
	}
	s, err := c.snap(ctx, ws.Hidden()[1:]) // The first is Keel's data, which may hold the checkout.
	if err == nil {
		commit, err = c.commit(ctx, s.tree, "HEAD")
	}
	return commit, repository, err
}

// Make gives a call a worktree for each of some names, or those that it gave that call before.
func (g *Grove) Make(ctx context.Context, env tool.Env, names ...string) (made []journal.Worktree, err error) {
	g.tending.Lock()
	defer g.tending.Unlock()
	defer g.Changed()
	base, repository, err := g.standing(ctx, env.Workspace)
	for i := 0; i < len(names) && err == nil; i++ {
		r := record{id: blob.Hash(fmt.Appendf(nil, "%s %d", env.Key, i))[:12], base: base, project: env.Created.Project, asker: env.Turn}
		r.Origin, r.Repository = env.Workspace.Dir, repository
		if r, err = g.enter(ctx, r, names[i]); err == nil && !workspace.Exists(r.Dir) {
			err = g.plant(ctx, r)
		}
		made = append(made, r.Worktree)
	}
	return made, err
}

// enter records a worktree before there is any of it, so that no crash leaves one that is not known.
func (g *Grove) enter(ctx context.Context, r record, name string) (record, error) {
	g.keeper.planted(true)
	err := g.DB.Write(func(tx *store.Tx) error {
		var others, namesakes int
		tx.Find([]any{&others, &namesakes}, `SELECT count(*), count(*) FILTER (WHERE lower(name) = lower($3)) FROM worktrees WHERE origin = $1 AND id <> $2`, r.Origin, r.id, name)
		if others >= most {
			return fmt.Errorf("this repository has its limit of %d worktrees. Merge some, or ask the user to discard them", most)
		} else if namesakes > 0 {
			name += " " + r.id[:4]
		}
		tx.Exec(`INSERT INTO worktrees (id, name, origin, repository, base, session_id, run, project_id, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (id) DO NOTHING`,
			r.id, name, r.Origin, r.Repository, r.base, r.asker.Session, r.asker.Number, r.project, time.Now().UnixMicro())
		return nil
	})
	if err != nil {
		return r, err
	}
	return g.get(ctx, r.id)
}

// plant makes a worktree's files afresh. They appear all at once, or not at all.
func (g *Grove) plant(ctx context.Context, r record) error {
	origin, c := checkout{origin: r.Origin, data: string(g.Home)}, g.checkout(r)
	err := r.uproot()
	if err == nil {
		_, err = origin.run(ctx, nil, "worktree", "add", "--detach", "--no-checkout", r.aside(), r.base)
	}
	if c.dir = r.aside(); err == nil {
		_, err = c.run(ctx, nil, "read-tree", "--reset", "-u", r.base)
	}
	if err == nil {
		_, err = origin.run(context.WithoutCancel(ctx), nil, "worktree", "move", r.aside(), r.Dir)
	}
	return err
}

// uproot removes a worktree's files, git's note of it, and whatever a crash left of either.
func (r record) uproot() error {
	err := errors.Join(workspace.Wipe(r.aside()), os.MkdirAll(filepath.Dir(r.aside()), 0o700))
	if err == nil && workspace.Exists(r.Dir) {
		err = os.Rename(r.Dir, r.aside())
	}
	if err != nil {
		return err
	}
	return errors.Join(workspace.Wipe(r.aside()), os.RemoveAll(r.admin()))
}

// rebase makes a commit all that a worktree's origin has had of it. Its files change only if they are to follow.
func (g *Grove) rebase(ctx context.Context, r record, commit string, follow bool) (err error) {
	ctx = context.WithoutCancel(ctx) // A git that is killed leaves its lock, and half of the files.
	c, args := g.checkout(r), []string{"read-tree", "--reset", commit}
	if follow {
		args = append(args, "-u")
	}
	var unpinned error
	if r.base = commit; workspace.Exists(r.Dir) && workspace.Exists(r.admin()) {
		if _, err = c.run(ctx, nil, args...); err == nil {
			_, unpinned = c.run(ctx, nil, "update-ref", "--no-deref", "worktrees/"+r.id+"/HEAD", commit) // That keeps it from git's collector.
		}
	} else if follow {
		err = g.plant(ctx, r)
	}
	if err != nil {
		return err
	}
	return cmp.Or(unpinned, g.DB.Exec(`UPDATE worktrees SET base = $2 WHERE id = $1`, r.id, commit))
}

// Freshen brings a worktree up to date with the session's checkout, if it holds no work and nobody is at work in it.
func (g *Grove) Freshen(ctx context.Context, ws workspace.Workspace, dir string) error {
	g.tending.Lock()
	defer g.tending.Unlock()
	r, found, err := store.One(ctx, g.DB, g.scan, selectRecords+`WHERE id = $1 AND origin = $2`, filepath.Base(dir), ws.Dir)
	if !found {
		return err
	}
	busy, err := g.busy(ctx, r)
	w, unread := g.work(ctx, r)
	if err = cmp.Or(err, unread); err != nil || busy || w.any() {
		return err
	}
	commit, _, err := g.standing(ctx, ws)
	if err != nil || commit == r.base && workspace.Exists(r.Dir) {
		return err
	}
	return g.rebase(ctx, r, commit, true)
}

// A work is what a worktree holds that its origin has not had.
type work struct {
	snapshot
	deltas []delta
}

func (w work) any() bool { return len(w.deltas)+len(w.leftOut) > 0 }

func (w work) names() (names []string) {
	for _, d := range w.deltas {
		names = append(names, d.path)
	}
	return append(names, w.leftOut...)
}

func (g *Grove) work(ctx context.Context, r record) (w work, err error) {
	if !workspace.Exists(r.Dir) {
		return w, nil
	}
	c := g.checkout(r)
	if w.snapshot, err = c.snap(ctx, nil); err == nil {
		w.deltas, err = c.deltas(ctx, r.base, w.tree)
	}
	return w, err
}

// busy reports whether any session is at work in a worktree.
func (g *Grove) busy(ctx context.Context, r record) (bool, error) {
	_, found, err := store.One(ctx, g.DB, store.Column[string], `SELECT id FROM runs JOIN sessions ON id = session_id WHERE ended_seq IS NULL AND dir = $1`, r.Dir)
	return found, err
}
