package api

import (
	"context"
	"net/http"

	"keel/internal/endpoint"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/store"
)

// Rules serves the rules, grants among them.
type Rules struct {
	Engine *engine.Engine
	// CheckProject reports why there is no project with an id.
	CheckProject func(ctx context.Context, id string) error
}

// Routes adds the rules to the API.
func (r Rules) Routes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/rules", "List the grants and other rules, or those that bind one session", r.list)
	endpoint.JSON(api, "GET /api/projects/{id}/rules", "List a project's own grants and rules", r.ofProject)
	endpoint.JSON(api, "POST /api/rules", "Allow or deny something", r.add, endpoint.Status(http.StatusCreated))
	endpoint.Action(api, "DELETE /api/rules/{id}", "Revoke a grant or a rule", func(_ context.Context, in *endpoint.ByID) error {
		return r.Engine.Rules.Revoke(in.ID)
	})
}

func (r Rules) list(ctx context.Context, in *sessionPage) (_ store.Page[permission.Rule], err error) {
	var scope permission.Scope
	if in.SessionID != "" {
		if scope, err = r.Engine.Scope(ctx, in.SessionID); err != nil {
			return store.Page[permission.Rule]{}, err
		}
	}
	return r.Engine.Rules.List(ctx, scope, in.Cursor, in.Limit)
}

func (r Rules) ofProject(ctx context.Context, in *pageOf) (store.Page[permission.Rule], error) {
	if err := r.CheckProject(ctx, in.ID); err != nil {
		return store.Page[permission.Rule]{}, err
	}
	return r.Engine.Rules.OwnedBy(ctx, permission.Project, in.ID, in.Cursor, in.Limit)
}

func (r Rules) add(ctx context.Context, in *struct{ Body permission.Rule }) (permission.Rule, error) {
	if err := r.checkOwner(ctx, in.Body); err != nil {
		return permission.Rule{}, err
	}
	return r.Engine.Rules.Add(in.Body)
}

// checkOwner refuses a rule that would bind nothing, as a deny rule must never do in silence.
func (r Rules) checkOwner(ctx context.Context, rule permission.Rule) (err error) {
	switch {
	case (rule.Level == permission.Global) != (rule.Owner == ""):
		err = fault.Invalid.Mark(lang.Errorf("A global rule has no owner, and every other needs one."))
	case rule.Level == permission.Agent:
		err = r.Engine.Agents.Check(rule.Owner)
	case rule.Level == permission.Project:
		err = r.CheckProject(ctx, rule.Owner)
	case rule.Level == permission.Session:
		_, err = r.Engine.Journal.Session(ctx, rule.Owner)
	}
	return err
}
