package team

import (
	"cmp"
	"context"
	"net/http"

	"keel/internal/card"
	"keel/internal/command"
	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/store"
)

// A CardPin says whether a card stays at the top of its column.
type CardPin struct {
	Pinned bool `json:"pinned"`
}

// A CardSlot binds a role to a worker.
type CardSlot struct {
	Worker string `json:"worker" doc:"Its name, or its session's id. It leaves any other card."`
	Role   string `json:"role,omitempty" doc:"One of SLOTS.md, if that has any. Absent keeps the worker's own."`
}

// ByNumber is the input of a route that has a card's number in its path.
type ByNumber struct {
	Number int `path:"number" minimum:"1"`
}

// Routes adds teams, handbooks and cards to the API.
func (t *Teams) Routes(api *endpoint.API) {
	t.teamRoutes(api)
	t.handbookRoutes(api)
	t.cardRoutes(api)
	t.slotRoutes(api)
}

func (t *Teams) teamRoutes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/teams", "List the projects with their leaders, workers and lights", func(ctx context.Context, in *endpoint.Paging) (store.Page[ProjectBranch], error) {
		return t.Tree(ctx, in.Cursor, in.Limit)
	})
	endpoint.JSON(api, "GET /api/projects/{id}/team", "Get a project's team", func(ctx context.Context, in *endpoint.ByID) (Team, error) {
		return t.Team(ctx, in.ID)
	})
	type replaceInput struct {
		endpoint.ByID
		Body *Succession
	}
	endpoint.JSON(api, "POST /api/projects/{id}/leader", "Replace the leader, and hand over its workers and the reports that wait", func(ctx context.Context, in *replaceInput) (Team, error) {
		if _, err := t.Replace(ctx, in.ID, *cmp.Or(in.Body, &Succession{})); err != nil {
			return Team{}, err
		}
		return t.Team(ctx, in.ID)
	})

	type workerInput struct {
		endpoint.ByID
		Worker string `path:"worker" doc:"Its name, or its session's id."`
	}
	endpoint.Action(api, "POST /api/projects/{id}/workers/{worker}/stop", "Stop a worker's turn, and those that are queued", func(ctx context.Context, in *workerInput) error {
		w, err := t.worker(ctx, in.ID, in.Worker)
		if err == nil {
			_, err = t.stop(ctx, w.SessionID)
		}
		return err
	})
	endpoint.Action(api, "DELETE /api/projects/{id}/workers/{worker}", "Dismiss a worker: stop it, free its slot and archive its session", func(ctx context.Context, in *workerInput) error {
		w, err := t.worker(ctx, in.ID, in.Worker)
		if err != nil {
			return err
		}
		return t.dismiss(ctx, w)
	})
}

func (t *Teams) handbookRoutes(api *endpoint.API) {
	endpoint.JSON(api, "GET /api/projects/{id}/handbooks", "Read LEADER.md and SLOTS.md", func(ctx context.Context, in *endpoint.ByID) (Handbooks, error) {
		return t.Handbooks(ctx, in.ID)
	})
	type saveInput struct {
		endpoint.ByID
		Name string `path:"name" enum:"LEADER.md,SLOTS.md"`
		Body HandbookEdit
	}
	endpoint.JSON(api, "PUT /api/projects/{id}/handbooks/{name}", "Write a handbook; a malformed SLOTS.md gives 422 with its line", func(ctx context.Context, in *saveInput) (Handbook, error) {
		place, err := t.place(ctx, in.ID)
		if err != nil {
			return Handbook{}, err
		}
		return t.shelf.save(place, in.Name, in.Body)
	})
	endpoint.JSON(api, "POST /api/projects/{id}/handbooks/setup", "Have the leader write the handbooks; gives its session and run", func(ctx context.Context, in *endpoint.ByID) (command.Outcome, error) {
		return t.SetUp(ctx, in.ID, journal.Input{Source: "api"})
	})
	endpoint.Action(api, "POST /api/projects/{id}/handbooks/decline", "Never be offered the handbooks again", func(ctx context.Context, in *endpoint.ByID) error {
		return cmp.Or(t.Found(ctx, in.ID), t.decline(in.ID))
	})
}

func (t *Teams) cardRoutes(api *endpoint.API) {
	type listInput struct {
		endpoint.ByID
		endpoint.Paging
		card.Listing
	}
	endpoint.JSON(api, "GET /api/projects/{id}/cards", "List a project's cards in the board's order: active, done, archived, each with the pinned first", func(ctx context.Context, in *listInput) (store.Page[ProjectCard], error) {
		return t.Cards(ctx, in.ID, in.Listing, in.Cursor, in.Limit)
	})
	type createInput struct {
		endpoint.ByID
		Body card.NewCard
	}
	endpoint.JSON(api, "POST /api/projects/{id}/cards", "Add a card", func(ctx context.Context, in *createInput) (ProjectCard, error) {
		if err := t.Found(ctx, in.ID); err != nil {
			return ProjectCard{}, err
		}
		return t.showing(ctx)(t.cards.Create(in.ID, "", in.Body))
	}, endpoint.Status(http.StatusCreated))
	endpoint.JSON(api, "GET /api/cards/{number}", "Get a card", func(ctx context.Context, in *ByNumber) (ProjectCard, error) {
		return t.showing(ctx)(t.cards.Get(ctx, in.Number))
	})
	endpoint.Action(api, "DELETE /api/cards/{number}", "Delete a card for good; its number stays used", func(ctx context.Context, in *ByNumber) error {
		if err := t.cards.Delete(in.Number); err != nil {
			return err
		}
		return t.Engine.Purge(ctx)
	})
	changeRoute(t, api, "PATCH /api/cards/{number}", "Edit a card that is still as it was read", func(number int, edit card.CardEdit) (card.Card, error) {
		return t.cards.Edit(number, "", edit)
	})
	changeRoute(t, api, "POST /api/cards/{number}/move", "Move a card to a column, and a place in it", t.cards.Move)
	changeRoute(t, api, "PUT /api/cards/{number}/pin", "Pin or unpin a card", func(number int, pin CardPin) (card.Card, error) {
		return t.cards.Pin(number, pin.Pinned)
	})
	changeRoute(t, api, "POST /api/cards/{number}/links", "Add a link to a card", t.cards.Link)
	type unlinkInput struct {
		ByNumber
		URL string `query:"url" required:"true"`
	}
	endpoint.JSON(api, "DELETE /api/cards/{number}/links", "Remove a link from a card", func(ctx context.Context, in *unlinkInput) (ProjectCard, error) {
		return t.showing(ctx)(t.cards.Unlink(in.Number, in.URL))
	})
}

type changeInput[B any] struct {
	ByNumber
	Body B
}

func changeRoute[B any](t *Teams, api *endpoint.API, route, summary string, change func(int, B) (card.Card, error)) {
	endpoint.JSON(api, route, summary, func(ctx context.Context, in *changeInput[B]) (ProjectCard, error) {
		return t.showing(ctx)(change(in.Number, in.Body))
	})
}

func (t *Teams) slotRoutes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/cards/{number}/slots", "Bind a role to a worker on an active card", func(ctx context.Context, in *changeInput[CardSlot]) (ProjectCard, error) {
		return t.changeSlot(ctx, in.Number, in.Body.Worker, func(w Teammate) error {
			leader, err := t.Leader(ctx, w.project)
			if err != nil {
				return err
			}
			return t.seat(leader, w, in.Number, in.Body.Role)
		})
	})
	type freeInput struct {
		ByNumber
		Worker string `path:"worker" doc:"Its name, or its session's id."`
	}
	endpoint.JSON(api, "DELETE /api/cards/{number}/slots/{worker}", "Free a worker's slot", func(ctx context.Context, in *freeInput) (ProjectCard, error) {
		return t.changeSlot(ctx, in.Number, in.Worker, func(w Teammate) error { return t.unseat(w, in.Number) })
	})
}

func (t *Teams) changeSlot(ctx context.Context, number int, worker string, change func(Teammate) error) (ProjectCard, error) {
	c, err := t.cards.Get(ctx, number)
	if err != nil {
		return ProjectCard{}, err
	}
	w, err := t.worker(ctx, c.ProjectID, worker)
	if err != nil {
		return ProjectCard{}, err
	}
	return t.showing(ctx)(c, change(w))
}
