package project

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
	"keel/internal/workspace"
)

// A DirState says whether work can be done in a project's directory.
type DirState string

// The states.
const (
	Fine DirState = "fine"
	// Missing directories are gone, or cannot be opened.
	Missing      DirState = "missing"
	NotAnswering DirState = "not_answering"
)

// Look sets the state of each project, all at once. A directory that has just
// died delays it by [workspace.Glance], and one that is known to be dead not at all.
func Look(projects []Project) {
	var looks sync.WaitGroup
	for i := range projects {
		looks.Go(projects[i].look)
	}
	looks.Wait()
}

func (p *Project) look() {
	switch err := workspace.Present(p.Path, workspace.Glance); {
	case err == nil:
		p.State, p.Problem = Fine, ""
	case fault.KindOf(err) == fault.Unavailable:
		p.State, p.Problem = NotAnswering, err.Error()
	default:
		p.State, p.Problem = Missing, err.Error()
	}
}

// Place decides where a new conversation works: at the top of a project, or in a directory, or
// else in the fallback. One in a directory belongs to the innermost project around that, if
// there is one, and still works where it was started: so no registration lets it write more.
func (r *Registry) Place(ctx context.Context, id, dir string) (journal.Created, error) {
	created, err := journal.Created{Purpose: journal.Conversation, Dir: r.Fallback}, error(nil)
	switch {
	case id != "" && dir != "":
		err = fault.Invalid.Mark(lang.Errorf("A session takes a project or a directory, not both."))
	case id != "":
		var p Project
		if p, err = r.stored(ctx, id); err == nil {
			created.Project, created.Dir = p.ID, p.Path
			err = workspace.Present(p.Path, workspace.Patience)
		}
	case dir != "":
		if created.Dir, err = resolve(dir); err == nil {
			created.Project, err = r.Around(ctx, created.Dir)
		}
	}
	return created, err
}

// Around returns the id of the innermost project that holds a resolved directory, or "" if none does.
func (r *Registry) Around(ctx context.Context, dir string) (string, error) {
	above, err := store.All(ctx, r.DB, scan, selectProjects+`WHERE substr($1, 1, length(path)) = path ORDER BY length(path) DESC`, dir)
	if i := slices.IndexFunc(above, func(p Project) bool { return workspace.Contains(p.Path, dir) }); i >= 0 {
		return above[i].ID, err
	}
	return "", err
}

// Root returns the directory of a project, or "" if there is no such project. It is for each step
// of a run, so it remembers the answer, which cannot change while the project lasts.
func (r *Registry) Root(id string) string {
	if id == "" {
		return ""
	}
	if path, known := r.roots.Load(id); known {
		return path.(string)
	}
	p, err := r.stored(context.Background(), id)
	if err == nil {
		r.roots.LoadOrStore(id, p.Path)
	}
	return p.Path
}

func resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fault.Invalid.Mark(lang.Errorf("%q is not an absolute path.", path))
	}
	return workspace.Probe(path, workspace.Patience)
}
