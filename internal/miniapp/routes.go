package miniapp

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"keel/internal/endpoint"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/miniapp/manifest"
	"keel/internal/store"
)

type (
	named[Body any] struct {
		endpoint.ByID
		Body Body
	}
	withData struct {
		endpoint.ByID
		Data bool `query:"data" doc:"Whether the app's data goes too."`
	}
	toolInput struct {
		endpoint.ByID
		Name string `path:"name"`
		Body json.RawMessage
	}
)

// Routes adds the apps to the API.
func (r *Registry) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/apps", "List the apps and extensions", r.list)
	endpoint.JSON(api, "POST /api/app-reviews", "Build and try a package, and say what it may do", func(ctx context.Context, in *struct{ Body Source }) (Review, error) {
		v, err := r.vetSource(ctx, in.Body)
		return v.review, err
	}, endpoint.Upload)
	endpoint.JSON(api, "POST /api/apps", "Install or upgrade what was reviewed", r.order, endpoint.Status(http.StatusCreated), endpoint.Upload)

	endpoint.JSON(api, "GET /api/apps/{id}", "Get an app", func(ctx context.Context, in *endpoint.ByID) (App, error) {
		return about(r, in.ID, func(a *app) (App, error) { return a.standing(ctx) })
	})
	endpoint.JSON(api, "PATCH /api/apps/{id}", "Switch an app on or off, or set its badge", func(ctx context.Context, in *named[Adjustment]) (App, error) {
		return about(r, in.ID, func(a *app) (App, error) { return a.adjust(ctx, in.Body) })
	})
	endpoint.JSON(api, "POST /api/apps/{id}/rollback", "Go to an app's other version", func(ctx context.Context, in *withData) (App, error) {
		return about(r, in.ID, func(a *app) (App, error) { return a.rollBack(ctx, in.Data) })
	})
	endpoint.Action(api, "DELETE /api/apps/{id}", "Remove an app", func(ctx context.Context, in *withData) error {
		_, err := about(r, in.ID, func(a *app) (any, error) { return nil, a.remove(ctx, in.Data) })
		return err
	})
	endpoint.JSON(api, "POST /api/apps/{id}/tools/{name}", "Call one of an app's tools", func(ctx context.Context, in *toolInput) (Returned, error) {
		return about(r, in.ID, func(a *app) (Returned, error) { return a.callTool(ctx, in.Name, in.Body) })
	})
	endpoint.JSON(api, "GET /api/apps/{id}/log", "Get an app's latest lines and errors", func(_ context.Context, in *endpoint.ByID) (Log, error) {
		return about(r, in.ID, func(a *app) (Log, error) { return Log{Lines: a.log()}, nil })
	})
	endpoint.Action(api, "POST /api/apps/{id}/log", "Add a page's error to an app's log", func(_ context.Context, in *named[Line]) error {
		_, err := about(r, in.ID, func(a *app) (any, error) { a.note("page: " + in.Body.Text); return nil, nil })
		return err
	})
	api.Handle("GET /api/apps/{id}/page", failing(r.servePage))
	api.Handle("/api/apps/{id}/http/", failing(r.serveRoute))
}

func about[T any](r *Registry, id string, do func(*app) (T, error)) (none T, _ error) {
	a, err := r.find(id)
	if err != nil {
		return none, err
	}
	return do(a)
}

func failing(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r); err != nil {
			endpoint.WriteProblem(w, r, endpoint.ProblemOf(err))
		}
	}
}

type listInput struct {
	endpoint.Paging
	Brief bool `query:"brief" doc:"Give only the name and the effect of each tool."`
}

func (r *Registry) list(ctx context.Context, in *listInput) (store.Page[App], error) {
	apps, err := r.all()
	listed := []App{}
	for _, a := range apps {
		if a.id > in.Cursor && len(listed) <= in.Limit {
			described, unread := a.standing(ctx)
			if in.Brief {
				described.Manifest.Tools = briefly(described.Manifest.Tools)
			}
			listed, err = append(listed, described), cmp.Or(err, unread)
		}
	}
	return store.Paged(listed, in.Limit, func(a App) string { return a.ID }), err
}

func briefly(tools []manifest.Tool) (brief []manifest.Tool) {
	for _, t := range tools {
		brief = append(brief, manifest.Tool{Name: t.Name, Effect: t.Effect})
	}
	return brief
}

func (r *Registry) vetSource(ctx context.Context, source Source) (v vetted, _ error) {
	c, err := r.fetch(ctx, source)
	if err == nil {
		v, err = r.vet(ctx, c)
	}
	return v, unfit(c.origin, err)
}

func (r *Registry) order(ctx context.Context, in *struct{ Body Order }) (installed App, _ error) {
	v, err := r.vetSource(ctx, in.Body.Source)
	switch {
	case err != nil:
		return installed, err
	case v.Digest != in.Body.Digest:
		err = fault.Conflict.Mark(lang.Errorf("It has changed since it was reviewed; review it again."))
	default:
		installed, err = r.install(ctx, v)
	}
	return installed, refusal(v.Origin, err)
}

func (a *app) adjust(ctx context.Context, change Adjustment) (App, error) {
	if change.Badge != nil {
		a.setBadge(*change.Badge)
	}
	if change.Enabled != nil {
		return a.enable(ctx, *change.Enabled)
	}
	return a.standing(ctx)
}

func (a *app) callTool(ctx context.Context, name string, arguments json.RawMessage) (Returned, error) {
	s := a.state.Load()
	i := slices.IndexFunc(s.Manifest.Tools, func(t manifest.Tool) bool { return t.Name == name })
	if i < 0 {
		return Returned{}, fault.NotFound.Mark(lang.Errorf("The app %s has no tool %.40q.", a.id, name))
	} else if err := s.check(name, arguments); err != nil {
		return Returned{}, fault.Invalid.Mark(lang.Errorf("The arguments do not fit the tool %s: %.500s", name, err))
	}
	got, err := a.serve(ctx, toolErrand(s.Manifest.Tools[i], arguments))
	return Returned{got.Value}, err
}
