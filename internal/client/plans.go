package client

import (
	"context"
	"net/url"

	"keel/internal/plan"
	"keel/internal/store"
)

func planPath(id string) string { return "/api/plans/" + url.PathEscape(id) }

// Plans lists the plans that a conversation drafted, or with none, all of them.
func (c *Client) Plans(ctx context.Context, session, cursor string, limit int) (store.Page[plan.Plan], error) {
	return list[plan.Plan](ctx, c, "/api/plans", sessionPage(session, cursor, limit))
}

// Plan returns one plan.
func (c *Client) Plan(ctx context.Context, id string) (plan.Plan, error) {
	return call[plan.Plan](ctx, c, get(planPath(id)))
}

// ActOnPlan does what the user says to a plan.
func (c *Client) ActOnPlan(ctx context.Context, id string, action plan.Action, with plan.Particulars) (plan.Plan, error) {
	return call[plan.Plan](ctx, c, post(planPath(id)+"/"+string(action), with).onlyOnce())
}

// RevisePlan makes a new version of a plan.
func (c *Client) RevisePlan(ctx context.Context, id string, revision plan.Revision) (plan.Plan, error) {
	return call[plan.Plan](ctx, c, post(planPath(id)+"/versions", revision).onlyOnce())
}

// DeletePlan removes a plan, with the sessions of its steps.
func (c *Client) DeletePlan(ctx context.Context, id string) error {
	return c.act(ctx, remove(planPath(id)))
}
