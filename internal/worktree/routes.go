package worktree

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"keel/internal/api"
	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/snip"
	"keel/internal/store"
)

// How much of a worktree's work is shown.
const (
	shownFiles = 200
	shownDiff  = 1 << 20
)

// A Worktree is one as it stands.
type Worktree struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Dir       string    `json:"dir"`
	Origin    string    `json:"origin" doc:"The checkout that it is merged into."`
	ProjectID string    `json:"project_id,omitempty"`
	Busy      bool      `json:"busy" doc:"Whether a session is at work in it."`
	Count     int       `json:"count" doc:"How many files hold work that is not merged."`
	Files     []string  `json:"files" nullable:"false" doc:"The first 200 of them."`
	Problem   string    `json:"problem,omitempty" doc:"Why git cannot look at it."`
	Diff      string    `json:"diff,omitempty" doc:"That work, shortened when long. No list has it."`
	CreatedAt time.Time `json:"created_at"`
	// all has every file, as the diff may.
	all []string
}

func (g *Grove) describe(ctx context.Context, r record, diff bool) (Worktree, error) {
	view := Worktree{ID: r.id, Name: r.Name, Dir: r.Dir, Origin: r.Origin, ProjectID: r.project, Files: []string{}, CreatedAt: r.created}
	w, err := g.work(ctx, r)
	view.Files = append(view.Files, w.names()...)
	view.all, view.Count, view.Files = view.Files, len(view.Files), view.Files[:min(len(view.Files), shownFiles)]
	if diff && len(w.deltas) > 0 {
		view.Diff, err = g.checkout(r).line(ctx, "diff", "--no-prefix", "--no-color", r.base, w.tree)
		view.Diff = snip.Ends(strings.ToValidUTF8(g.Engine.Vault.Redact(view.Diff), "\uFFFD"), shownDiff, "\n…\n")
	}
	if err != nil {
		view.Problem = err.Error()
	}
	view.Busy, err = g.busy(ctx, r)
	return view, err
}

type listInput struct {
	endpoint.Paging
	ProjectID string `query:"project_id"`
	Origin    string `query:"origin"`
}

func (g *Grove) list(ctx context.Context, in *listInput) (page store.Page[Worktree], err error) {
	records, err := store.All(ctx, g.DB, g.scan, selectRecords+`WHERE id > $1 AND $2 IN ('', project_id) AND $3 IN ('', origin) ORDER BY id LIMIT $4`, in.Cursor, in.ProjectID, in.Origin, in.Limit+1)
	views := make([]Worktree, len(records))
	for i := 0; i < len(records) && err == nil; i++ {
		views[i], err = g.describe(ctx, records[i], false)
	}
	return store.Paged(views, in.Limit, func(w Worktree) string { return w.ID }), err
}

// A Merging asks for a worktree to be merged.
type Merging struct {
	SessionID string `json:"session_id,omitempty" doc:"The conversation to do it in, which must work in the origin. The default is the latest that does."`
	Markers   bool   `json:"markers,omitempty" doc:"Write conflicts into the files, between git's markers."`
}

// Merge has a conversation merge a worktree, in a turn of one call. So it is judged, shown and undone as any change is.
func (g *Grove) Merge(ctx context.Context, id string, wanted Merging) (api.Accepted, error) {
	r, err := g.get(ctx, id)
	if err != nil {
		return api.Accepted{}, err
	}
	session, found, err := store.One(ctx, g.DB, store.Column[string], `SELECT id FROM sessions WHERE purpose = 'conversation' AND trashed_at = 0 AND NOT guest AND dir = $1 AND $2 IN ('', id)
		AND ($2 <> '' OR archived = FALSE AND (post = '' OR id IN (SELECT leader FROM projects))) ORDER BY id = $3 DESC, active_at DESC LIMIT 1`, r.Origin, wanted.SessionID, r.asker.Session)
	if !found {
		return api.Accepted{}, cmp.Or(err, fault.Conflict.Mark(lang.Errorf("A merge needs a conversation that works in %s; start one there.", r.Origin)))
	}
	arguments, _ := journal.Marshal(mergeArgs{Name: r.Name, Markers: wanted.Markers}) // They are plain values.
	call := model.Call{ID: "merge", Name: mergeTool, Arguments: string(arguments)}
	accepted, err := g.Engine.Submit(ctx, session, journal.Input{Source: "api", Text: lang.T("Merge the worktree %s", r.Name), Call: &call})
	return api.Accepted{RunID: accepted.Run.String(), Seq: accepted.Seq}, err
}

// Routes adds the worktrees to the API.
func (g *Grove) Routes(routes *endpoint.API) {
	endpoint.JSON(routes, "GET /api/worktrees", "List the worktrees", g.list)
	endpoint.JSON(routes, "GET /api/worktrees/{id}", "Get a worktree, with the diff of its work", func(ctx context.Context, in *endpoint.ByID) (Worktree, error) {
		r, err := g.get(ctx, in.ID)
		if err != nil {
			return Worktree{}, err
		}
		return g.describe(ctx, r, true)
	})
	endpoint.JSON(routes, "POST /api/worktrees/{id}/merge", "Merge a worktree into its origin", func(ctx context.Context, in *struct {
		endpoint.ByID
		Body *Merging
	},
	) (api.Accepted, error) {
		return g.Merge(ctx, in.ID, *cmp.Or(in.Body, &Merging{}))
	}, endpoint.Status(http.StatusAccepted))
	endpoint.Action(routes, "DELETE /api/worktrees/{id}", "Throw a worktree's work away", func(ctx context.Context, in *endpoint.ByID) error {
		return g.Discard(ctx, in.ID)
	})
}

// Line says in one how it stands.
func (w Worktree) Line() string {
	switch {
	case w.Problem != "":
		return w.Problem
	case w.Count == 0 && !w.Busy:
		return lang.T("nothing to merge")
	}
	if w.Busy {
		return lang.T("at work; files changed so far: %d", w.Count)
	}
	return lang.T("not merged: %s", snip.Ends(strings.Join(w.Files, ", "), 200, " … "))
}
