package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"keel/internal/card"
	"keel/internal/store"
	"keel/internal/team"
)

func cardPath(number int, rest string) string { return "/api/cards/" + strconv.Itoa(number) + rest }

// Cards lists a project's. The empty status means all.
func (c *Client) Cards(ctx context.Context, project string, status card.Status, cursor string, limit int) (store.Page[team.ProjectCard], error) {
	query := page(cursor, limit)
	if status != "" {
		query.Set("status", string(status))
	}
	return list[team.ProjectCard](ctx, c, projectPath(project)+"/cards", query)
}

// AddCard puts one on a project's board.
func (c *Client) AddCard(ctx context.Context, project string, wanted card.NewCard) (team.ProjectCard, error) {
	return call[team.ProjectCard](ctx, c, post(projectPath(project)+"/cards", wanted).onlyOnce())
}

// A Card is one on a board, which each method returns as it then is.
type Card struct {
	client *Client
	number int
}

// Card returns the one with a number.
func (c *Client) Card(number int) Card { return Card{c, number} }

func (c Card) do(ctx context.Context, method, rest string, body any) (team.ProjectCard, error) {
	return call[team.ProjectCard](ctx, c.client, request{method: method, path: cardPath(c.number, rest), body: body, once: method == http.MethodPatch})
}

// Get reads it.
func (c Card) Get(ctx context.Context) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodGet, "", nil)
}

// Edit changes it, if it is still as it was read.
func (c Card) Edit(ctx context.Context, edit card.CardEdit) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodPatch, "", edit)
}

// Move puts it in another place.
func (c Card) Move(ctx context.Context, to card.CardMove) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodPost, "/move", to)
}

// Pin pins or unpins it.
func (c Card) Pin(ctx context.Context, pinned bool) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodPut, "/pin", team.CardPin{Pinned: pinned})
}

// Link adds a link.
func (c Card) Link(ctx context.Context, link card.CardLink) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodPost, "/links", link)
}

// Unlink removes one.
func (c Card) Unlink(ctx context.Context, address string) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodDelete, "/links?url="+url.QueryEscape(address), nil)
}

// Assign puts a worker in a slot.
func (c Card) Assign(ctx context.Context, slot team.CardSlot) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodPost, "/slots", slot)
}

// Free takes a worker out of its slot.
func (c Card) Free(ctx context.Context, worker string) (team.ProjectCard, error) {
	return c.do(ctx, http.MethodDelete, "/slots/"+url.PathEscape(worker), nil)
}

// Delete removes it for good.
func (c Card) Delete(ctx context.Context) error {
	_, err := c.do(ctx, http.MethodDelete, "", nil)
	return err
}
