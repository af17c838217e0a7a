package client

import (
	"context"
	"net/url"

	"keel/internal/api"
	"keel/internal/store"
	"keel/internal/worktree"
)

func worktreePath(id string) string { return "/api/worktrees/" + url.PathEscape(id) }

// Worktrees lists them all.
func (c *Client) Worktrees(ctx context.Context, cursor string, limit int) (store.Page[worktree.Worktree], error) {
	return list[worktree.Worktree](ctx, c, "/api/worktrees", page(cursor, limit))
}

// Worktree returns one, with its diff.
func (c *Client) Worktree(ctx context.Context, id string) (worktree.Worktree, error) {
	return call[worktree.Worktree](ctx, c, get(worktreePath(id)))
}

// MergeWorktree starts the turn that merges one.
func (c *Client) MergeWorktree(ctx context.Context, id string, wanted worktree.Merging) (api.Accepted, error) {
	return call[api.Accepted](ctx, c, post(worktreePath(id)+"/merge", wanted).onlyOnce())
}

// DiscardWorktree throws its work away.
func (c *Client) DiscardWorktree(ctx context.Context, id string) error {
	return c.act(ctx, remove(worktreePath(id)))
}
