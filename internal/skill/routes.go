package skill

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"keel/internal/command"
	"keel/internal/endpoint"
	"keel/internal/store"
)

// Routes adds skills, their installation and their drafts to the API.
func (l *Library) Routes(api *endpoint.API) {
	type listInput struct {
		command.Where
		endpoint.Paging
	}
	endpoint.JSON(api, "GET /api/skills", "List the skills, also those that cannot load", func(ctx context.Context, in *listInput) (store.Page[Skill], error) {
		session, err := l.Locate(ctx, in.Where)
		if err != nil {
			return store.Page[Skill]{}, err
		}
		return paged(l.survey(session).skills, in.Paging), nil
	})
	type getInput struct {
		Name string `path:"name"`
		command.Where
	}
	endpoint.JSON(api, "GET /api/skills/{name}", "Get a skill with its instructions", func(ctx context.Context, in *getInput) (Document, error) {
		session, err := l.Locate(ctx, in.Where)
		if err != nil {
			return Document{}, err
		}
		return l.get(session, cleanName(in.Name))
	})
	type removeInput struct {
		Name string `path:"name"`
		Destination
	}
	endpoint.Action(api, "DELETE /api/skills/{name}", "Remove a skill from one level", func(ctx context.Context, in *removeInput) error {
		return l.remove(ctx, in.Name, in.Destination)
	})
	l.installRoutes(api)
	l.draftRoutes(api)
}

func (l *Library) installRoutes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/skill-inspections", "Fetch a source and say what it holds", func(ctx context.Context, in *struct{ Body Source }) (Inspection, error) {
		return l.inspect(ctx, in.Body)
	}, endpoint.Status(http.StatusCreated), endpoint.Upload)
	type input struct {
		endpoint.ByID
		Body Confirmation
	}
	endpoint.JSON(api, "POST /api/skill-inspections/{id}/install", "Install what was inspected", func(ctx context.Context, in *input) (Installed, error) {
		return l.confirm(ctx, in.ID, in.Body.Names)
	})
	endpoint.Action(api, "DELETE /api/skill-inspections/{id}", "Discard what was inspected", func(_ context.Context, in *endpoint.ByID) error {
		return l.discard(in.ID)
	})
}

func (l *Library) draftRoutes(api *endpoint.API) {
	type byName struct {
		Name string `path:"name"`
	}
	endpoint.JSON(api, "GET /api/skill-drafts", "List the skills that agents have drafted", func(_ context.Context, in *endpoint.Paging) (store.Page[Skill], error) {
		return paged(l.drafts(), *in), nil
	})
	endpoint.JSON(api, "GET /api/skill-drafts/{name}", "Get a draft with its instructions", func(_ context.Context, in *byName) (Document, error) {
		return l.draft(in.Name)
	})
	type input struct {
		Name string `path:"name"`
		Body Acceptance
	}
	endpoint.JSON(api, "POST /api/skill-drafts/{name}/accept", "Make a draft a skill", func(ctx context.Context, in *input) (Skill, error) {
		return l.accept(ctx, in.Name, in.Body)
	})
	endpoint.Action(api, "DELETE /api/skill-drafts/{name}", "Drop a draft", func(_ context.Context, in *byName) error {
		return l.drop(in.Name)
	})
}

// paged returns a page of skills in the order of their names.
func paged(skills []Skill, page endpoint.Paging) store.Page[Skill] {
	key := func(s Skill) string { return s.Name + " " + s.Folder }
	skills = slices.DeleteFunc(append([]Skill{}, skills...), func(s Skill) bool { return key(s) <= page.Cursor })
	slices.SortFunc(skills, func(a, b Skill) int { return strings.Compare(key(a), key(b)) })
	return store.Paged(skills, page.Limit, key)
}
