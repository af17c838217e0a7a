// Package project keeps the directories that the user has registered, and
// decides where a new session works. A project is its resolved directory:
// registering it again, by any path, gives the same one.
package project

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/store"
)

// A Project is a registered directory.
type Project struct {
	ID       string   `json:"id"`
	Name     string   `json:"name" doc:"Until one is set, that of its folder."`
	Path     string   `json:"path"`
	State    DirState `json:"state" enum:"fine,missing,not_answering" doc:"That of its directory."`
	Problem  string   `json:"problem,omitempty" doc:"Why that is not fine."`
	LeaderID string   `json:"leader_session_id,omitempty" doc:"The session of its present leader."`
	model.Choice
	CreatedAt time.Time `json:"created_at"`
}

const selectProjects = `SELECT id, name, path, leader, model, thinking, created_at FROM projects `

func scan(row store.Row) (p Project, err error) {
	var created int64
	err = row.Scan(&p.ID, &p.Name, &p.Path, &p.LeaderID, &p.Model, &p.Thinking, &created)
	p.Name, p.CreatedAt = cmp.Or(p.Name, filepath.Base(p.Path)), time.UnixMicro(created)
	return p, err
}

// A Registry holds the projects.
type Registry struct {
	// Removed clears away what was kept for a project that is no more.
	Removed func(id string) error
	DB      *store.DB
	// Fallback is the directory of sessions that name none.
	Fallback string
	// CheckModel reports why a choice of model cannot work.
	CheckModel func(name string) error
	// Added, if it is set, finishes each registration, also that of a project that there was.
	Added func(ctx context.Context, id string) error
	// Removing calls remove once it has put an end to what needs a project.
	Removing func(ctx context.Context, id string, remove func() error) error
	// Releases end what still runs for a project that has been forgotten.
	Releases []func(id string)
	// Forgotten, if set, has other nodes release one.
	Forgotten func(id string)

	roots sync.Map
}

// Add registers a directory, or changes the project that it is already.
func (r *Registry) Add(ctx context.Context, wanted NewProject) (Project, error) {
	path, err := resolve(wanted.Path)
	if err = cmp.Or(err, r.check(wanted.ProjectChange)); err != nil {
		return Project{}, err
	}
	var id string
	err = r.DB.Write(func(tx *store.Tx) error {
		tx.Exec(`INSERT INTO projects (id, path, model, thinking, created_at) VALUES ($1, $2, '', '', $3) ON CONFLICT (path) DO NOTHING`,
			store.NewID(), path, time.Now().UnixMicro())
		tx.Get(&id, `SELECT id FROM projects WHERE path = $1`, path)
		return change(tx, id, wanted.ProjectChange)
	})
	if err == nil && r.Added != nil {
		err = r.Added(ctx, id)
	}
	if err != nil {
		return Project{}, err
	}
	return r.Get(ctx, id)
}

// Change changes a project's settings, whatever the state of its directory.
func (r *Registry) Change(ctx context.Context, id string, c ProjectChange) (Project, error) {
	err := r.check(c)
	if err == nil {
		err = r.DB.Write(func(tx *store.Tx) error { return change(tx, id, c) })
	}
	if err != nil {
		return Project{}, err
	}
	return r.Get(ctx, id)
}

func (r *Registry) check(c ProjectChange) error {
	switch {
	case c.Name != nil && strings.ContainsFunc(*c.Name, unicode.IsControl):
		return fault.Invalid.Mark(lang.Errorf("A project's name is one line of text."))
	case c.Model != nil:
		return r.CheckModel(*c.Model)
	}
	return nil
}

func change(tx *store.Tx, id string, c ProjectChange) error {
	if tx.Count(`UPDATE projects SET name = COALESCE(trim($2), name), model = COALESCE($3, model), thinking = COALESCE($4, thinking) WHERE id = $1`,
		id, c.Name, c.Model, c.Thinking) == 0 {
		return noProject(id)
	}
	return nil
}

// Get returns one project, with the state of its directory.
func (r *Registry) Get(ctx context.Context, id string) (Project, error) {
	p, err := r.stored(ctx, id)
	if err == nil {
		p.look()
	}
	return p, err
}

// stored is [Registry.Get] with no look at the disk.
func (r *Registry) stored(ctx context.Context, id string) (Project, error) {
	p, found, err := store.One(ctx, r.DB, scan, selectProjects+`WHERE id = $1`, id)
	if err == nil && !found {
		err = noProject(id)
	}
	return p, err
}

// Check reports why there is no project with an id, if there is none.
func (r *Registry) Check(ctx context.Context, id string) error {
	_, err := r.stored(ctx, id)
	return err
}

func noProject(id string) error {
	return fault.NotFound.Mark(lang.Errorf("There is no project %q.", id))
}

// List returns the projects in the order of their paths, with the states of their directories.
func (r *Registry) List(ctx context.Context, cursor string, limit int) (store.Page[Project], error) {
	rows, err := store.All(ctx, r.DB, scan, selectProjects+`WHERE path > $1 ORDER BY path LIMIT $2`, cursor, limit+1)
	Look(rows)
	return store.Paged(rows, limit, func(p Project) string { return p.Path }), err
}

// Remove forgets a project. Its files and its sessions stay.
func (r *Registry) Remove(id string) error {
	err := r.DB.Write(func(tx *store.Tx) error {
		if tx.Count(`DELETE FROM projects WHERE id = $1`, id) == 0 {
			return noProject(id)
		}
		return nil
	})
	if err == nil {
		if r.Release(id); r.Forgotten != nil {
			r.Forgotten(id)
		}
		if r.Removed != nil {
			err = r.Removed(id)
		}
	}
	return err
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

// Release ends what this process has of a project that has been forgotten.
func (r *Registry) Release(id string) {
	r.roots.Store(id, "")
	for _, release := range r.Releases {
		release(id)
	}
}
