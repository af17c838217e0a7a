// Package project keeps the directories that the user has registered, and
// decides where a new session works. A project is its resolved directory:
// registering it again, by any path, gives the same one.
package project

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/store"
)

// A Project is a registered directory.
type Project struct {
	ID       string `json:"id"`
	Path     string `json:"path"`
	LeaderID string `json:"leader_session_id,omitempty" doc:"The session of its present leader."`
	model.Choice
	CreatedAt time.Time `json:"created_at"`
}

const selectProjects = `SELECT id, path, leader, model, thinking, created_at FROM projects `

func scan(row store.Row) (p Project, err error) {
	var created int64
	err = row.Scan(&p.ID, &p.Path, &p.LeaderID, &p.Model, &p.Thinking, &created)
	p.CreatedAt = time.UnixMicro(created)
	return p, err
}

// A Registry holds the projects.
type Registry struct {
	DB *store.DB
	// Fallback is the directory of sessions that name none.
	Fallback string
	// CheckModel reports why a choice of model cannot work.
	CheckModel func(name string) error
	// Added, if it is set, finishes each registration, also that of a project that there was.
	Added func(ctx context.Context, id string) error
}

// Add registers a directory, or changes the project that it is already.
func (r *Registry) Add(ctx context.Context, wanted NewProject) (Project, error) {
	path, err := resolve(wanted.Path)
	if err == nil && wanted.Model != nil {
		err = r.CheckModel(*wanted.Model)
	}
	if err != nil {
		return Project{}, err
	}
	var id string
	err = r.DB.Write(func(tx *store.Tx) error {
		tx.Get(&id, `INSERT INTO projects (id, path, model, thinking, created_at) VALUES ($1, $2, COALESCE($3, ''), COALESCE($4, ''), $5)
			ON CONFLICT (path) DO UPDATE SET model = COALESCE($3, projects.model), thinking = COALESCE($4, projects.thinking) RETURNING id`,
			store.NewID(), path, wanted.Model, wanted.Thinking, time.Now().UnixMicro())
		return nil
	})
	if err == nil && r.Added != nil {
		err = r.Added(ctx, id)
	}
	if err != nil {
		return Project{}, err
	}
	return r.Get(ctx, id)
}

// Get returns one project.
func (r *Registry) Get(ctx context.Context, id string) (Project, error) {
	p, found, err := store.One(ctx, r.DB, scan, selectProjects+`WHERE id = $1`, id)
	if err == nil && !found {
		err = noProject(id)
	}
	return p, err
}

// Check reports why there is no project with an id, if there is none.
func (r *Registry) Check(ctx context.Context, id string) error {
	_, err := r.Get(ctx, id)
	return err
}

func noProject(id string) error {
	return fault.NotFound.Mark(lang.Errorf("There is no project %q.", id))
}

// List returns the projects in the order of their paths.
func (r *Registry) List(ctx context.Context, cursor string, limit int) (store.Page[Project], error) {
	rows, err := store.All(ctx, r.DB, scan, selectProjects+`WHERE path > $1 ORDER BY path LIMIT $2`, cursor, limit+1)
	return store.Paged(rows, limit, func(p Project) string { return p.Path }), err
}

// Remove forgets a project. Its files and its sessions stay.
func (r *Registry) Remove(id string) error {
	return r.DB.Write(func(tx *store.Tx) error {
		if tx.Exec(`DELETE FROM projects WHERE id = $1`, id) == 0 {
			return noProject(id)
		}
		return nil
	})
}

// Choice returns a project's model and thinking level. No project has none.
func (r *Registry) Choice(ctx context.Context, id string) (model.Choice, error) {
	if id == "" {
		return model.Choice{}, nil
	}
	p, _, err := store.One(ctx, r.DB, scan, selectProjects+`WHERE id = $1`, id)
	return p.Choice, err
}

// Leader returns the session of a project's present leader, or "" if it has none.
func (r *Registry) Leader(ctx context.Context, id string) (string, error) {
	leader, _, err := store.One(ctx, r.DB, store.Column[string], `SELECT leader FROM projects JOIN sessions ON sessions.id = leader WHERE projects.id = $1`, id)
	return leader, err
}

// Place decides where a new conversation works: in a project, in a directory
// and so in the project that it is, if any, or else in the fallback.
func (r *Registry) Place(ctx context.Context, id, dir string) (journal.Created, error) {
	p, err := Project{Path: r.Fallback}, error(nil)
	switch {
	case id != "" && dir != "":
		err = fault.Invalid.Mark(lang.Errorf("A session takes a project or a directory, not both."))
	case id != "":
		if p, err = r.Get(ctx, id); err == nil {
			_, err = resolve(p.Path) // It may have gone since.
		}
	case dir != "":
		if dir, err = resolve(dir); err == nil {
			p, _, err = store.One(ctx, r.DB, scan, selectProjects+`WHERE path = $1`, dir)
			p.Path = dir
		}
	}
	return journal.Created{Purpose: journal.Conversation, Project: p.ID, Dir: p.Path}, err
}

func resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fault.Invalid.Mark(lang.Errorf("%q is not an absolute path.", path))
	}
	resolved, err := filepath.EvalSymlinks(path)
	info, statErr := os.Stat(resolved)
	switch {
	case errors.Is(err, os.ErrNotExist):
		err = lang.Errorf("The directory %s does not exist.", path)
	case err == nil && statErr == nil && !info.IsDir():
		err = lang.Errorf("%s is not a directory.", path)
	}
	return resolved, fault.Invalid.Mark(err)
}
