package plan

import (
	"cmp"
	"context"
	"time"

	"keel/internal/command"
	"keel/internal/endpoint"
	"keel/internal/journal"
	"keel/internal/store"
)

// A Revision is the user's edit of a plan.
type Revision struct {
	Proposal
	Base int `json:"base" doc:"The version that was edited, which must still be the latest."`
}

// A Goal asks for a plan to be drafted.
type Goal struct {
	Goal   string `json:"goal"`
	Source string `json:"source,omitempty" pattern:"^[a-z]{1,20}$" doc:"As for a message."`
}

// Routes adds the plans to the API.
func (d *Desk) Routes(api *endpoint.API) {
	type goalInput struct {
		endpoint.ByID
		Body Goal
	}
	endpoint.JSON(api, "POST /api/sessions/{id}/plan", "Make a session read-only, and have it draft a plan", func(ctx context.Context, in *goalInput) (command.Outcome, error) {
		return d.Begin(ctx, in.ID, journal.Input{Text: in.Body.Goal, Source: cmp.Or(in.Body.Source, "api")})
	})

	type listInput struct {
		endpoint.Paging
		Statuses []Status  `query:"status" enum:"draft,queued,running,waiting,needs_you,paused,completed,cancelled,discarded" doc:"Only these, with commas between."`
		Session  string    `query:"session_id" doc:"Only those that this conversation drafted."`
		After    time.Time `query:"after" doc:"Only those that have changed since."`
	}
	endpoint.JSON(api, "GET /api/plans", "List the plans, from the one that changed last", func(ctx context.Context, in *listInput) (store.Page[Plan], error) {
		return d.List(ctx, Filter{in.Statuses, in.Session, in.After}, in.Cursor, in.Limit)
	})
	endpoint.JSON(api, "GET /api/plans/{id}", "Get a plan, with the evidence of each attempt", func(ctx context.Context, in *endpoint.ByID) (Plan, error) {
		return d.Get(ctx, in.ID)
	})
	endpoint.Action(api, "DELETE /api/plans/{id}", "Delete a plan, with the sessions of its steps", func(ctx context.Context, in *endpoint.ByID) error {
		return d.Delete(ctx, in.ID)
	})

	type versionsInput struct {
		endpoint.ByID
		endpoint.Paging
	}
	endpoint.JSON(api, "GET /api/plans/{id}/versions", "List a plan's versions, latest first", func(ctx context.Context, in *versionsInput) (store.Page[PastEdition], error) {
		return d.Versions(ctx, in.ID, in.Cursor, in.Limit)
	})
	type reviseInput struct {
		endpoint.ByID
		Body Revision
	}
	endpoint.JSON(api, "POST /api/plans/{id}/versions", "Edit a plan, which makes a version to approve", func(ctx context.Context, in *reviseInput) (Plan, error) {
		return d.Revise(ctx, in.ID, in.Body.Base, in.Body.Proposal)
	})

	type actionInput struct {
		endpoint.ByID
		Body *Particulars
	}
	for _, action := range Actions() {
		endpoint.JSON(api, "POST /api/plans/{id}/"+string(action), action.Help(), func(ctx context.Context, in *actionInput) (Plan, error) {
			return d.Do(ctx, in.ID, action, *cmp.Or(in.Body, &Particulars{}))
		})
	}
}
