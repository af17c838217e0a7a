package purge

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/lanes"
	"keel/internal/store"
	"keel/internal/workspace"
)

const (
	day = 24 * time.Hour
	// A file that nothing refers to is kept for a week, as an upload may wait in a draft. Old logs and backups are kept for a month.
	week, month = 7 * day, 30 * day
)

// A Collection is what has been cleared away.
type Collection struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

// Routes adds collecting to the API.
func (p *Purger) Routes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/collections", "Remove the files that nothing refers to, and old logs", func(ctx context.Context, _ *struct{}) (Collection, error) {
		return p.Collect(ctx)
	})
}

// CollectDaily does so until ctx ends, from an hour after the start. It scrubs too, so that a deletion has only a day's pages to write.
func (p *Purger) CollectDaily(ctx context.Context) {
	for lanes.Sleep(ctx, time.Hour); ctx.Err() == nil; lanes.Sleep(ctx, day) {
		_, err := p.Collect(ctx)
		if err = cmp.Or(err, p.Hold(func() error { return p.DB.Scrub(ctx) })); err != nil && ctx.Err() == nil {
			slog.Error("cannot clear away unused files", "error", err)
		}
	}
}

// Collect removes the files that nothing refers to, and old logs and automatic backups.
func (p *Purger) Collect(ctx context.Context) (c Collection, _ error) {
	blobs, err := p.looseBlobs(ctx)
	if err != nil {
		return c, err
	}
	p.Turn.Lock()
	defer p.Turn.Unlock()
	for hash := range blobs {
		if _, err := p.remove(ctx, path.Join(journal.BlobsDir, hash), c.take); err != nil {
			return c, err
		}
	}
	used, err := p.foldersInUse(ctx)
	if err != nil {
		return c, err
	}
	for _, kind := range []struct {
		dir, pattern string
		age          time.Duration
	}{
		{p.Home.Files(""), "*", week},
		{filepath.Dir(p.Home.Scratch("")), "*", week},
		{filepath.Dir(p.Log), "keel-*.log", month}, // These two may be links to folders that hold more.
		{p.Home.Backups(), automaticBackups, month},
	} {
		for name := range olderThan(kind.dir, kind.age) {
			if ours, _ := path.Match(kind.pattern, name); ours && !used[filepath.Join(kind.dir, name)] {
				err = errors.Join(err, c.take(filepath.Join(kind.dir, name)))
			}
		}
	}
	return c, err
}

// automaticBackups matches those that are made before a migration, and what a crash has left of one.
const automaticBackups = "format-*.zip*"

// dropBackups removes those, and none that the user keeps beside them.
func (p *Purger) dropBackups() error {
	names, err := fs.Glob(os.DirFS(p.Home.Backups()), automaticBackups)
	for _, name := range names {
		err = errors.Join(err, os.Remove(filepath.Join(p.Home.Backups(), name)))
	}
	return err
}

func (c *Collection) take(path string) error {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error { // It is only a count.
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				c.Files, c.Bytes = c.Files+1, c.Bytes+info.Size()
			}
		}
		return nil
	})
	return workspace.Wipe(path)
}

func olderThan(dir string, age time.Duration) map[string]bool {
	names := map[string]bool{}
	entries, _ := os.ReadDir(dir) // Then there is nothing to remove.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			names[entry.Name()] = true
		}
	}
	return names
}

// foldersInUse returns those of every family of sessions, and the scratch directory of every place in which one works.
func (p *Purger) foldersInUse(ctx context.Context) (map[string]bool, error) {
	families, err := store.All(ctx, p.DB, store.Column[string], `SELECT DISTINCT family FROM sessions`)
	dirs, unread := store.All(ctx, p.DB, store.Column[string], `SELECT dir FROM sessions UNION SELECT origin FROM worktrees UNION SELECT path FROM projects`)
	used := map[string]bool{}
	for _, family := range families {
		used[p.Home.Files(family)] = true
	}
	for _, dir := range dirs {
		used[p.Home.Scratch(dir)] = true
	}
	return used, cmp.Or(err, unread)
}

// looseBlobs returns those whose hash is in no record. It looks at the text itself, so a new kind of reference cannot be overlooked.
func (p *Purger) looseBlobs(ctx context.Context) (map[string]bool, error) {
	const atOnce = 2000
	loose := olderThan(p.Home.Blobs(), week)
	var session string
	var seq int64
	strike := func(row store.Row) (none struct{}, _ error) {
		var text string
		err := row.Scan(&session, &seq, &text)
		for quoted := range strings.SplitSeq(text, `"`) {
			if len(quoted) == 64 {
				delete(loose, quoted)
			}
		}
		return none, cmp.Or(err, ctx.Err())
	}
	_, err := store.All(ctx, p.DB, strike, `SELECT '', 0, body FROM deliveries UNION ALL SELECT '', 0, body FROM inbox
		UNION ALL SELECT '', 0, result FROM executions UNION ALL SELECT '', 0, body FROM plans`)
	for more := true; more && err == nil && len(loose) > 0; {
		var read []struct{}
		read, err = store.All(ctx, p.DB, strike, `SELECT session_id, seq, body FROM events WHERE (session_id, seq) > ($1, $2) ORDER BY session_id, seq LIMIT $3`, session, seq, atOnce)
		more = len(read) == atOnce
	}
	return loose, err
}
