package client

import (
	"context"
	"io"
	"net/url"
	"strconv"

	"keel/internal/memory"
	"keel/internal/store"
)

func memoryPath(id string) string { return "/api/memories/" + url.PathEscape(id) }

// Memories lists or searches the memories.
func (c *Client) Memories(ctx context.Context, f memory.Selection, cursor string, limit int) (store.Page[memory.Memory], error) {
	query := page(cursor, limit)
	for name, value := range map[string]string{"q": f.Words, "state": string(f.State), "kind": string(f.Kind), "scope": string(f.Scope), "pinned": strconv.FormatBool(f.Pinned)} {
		query.Set(name, value)
	}
	return list[memory.Memory](ctx, c, "/api/memories", query)
}

// Memory returns one memory.
func (c *Client) Memory(ctx context.Context, id string) (memory.Memory, error) {
	return call[memory.Memory](ctx, c, get(memoryPath(id)))
}

// Remember saves a memory.
func (c *Client) Remember(ctx context.Context, content memory.Content) (memory.Memory, error) {
	return call[memory.Memory](ctx, c, post("/api/memories", content))
}

// AmendMemory changes a memory.
func (c *Client) AmendMemory(ctx context.Context, id string, a memory.Amendment) (memory.Memory, error) {
	return call[memory.Memory](ctx, c, patch(memoryPath(id), a))
}

// Forget deletes a memory, and with source the turn that it came from.
func (c *Client) Forget(ctx context.Context, id string, source bool) error {
	return c.act(ctx, remove(memoryPath(id)+"?source="+strconv.FormatBool(source)))
}

// ExportMemories writes the memories as Markdown.
func (c *Client) ExportMemories(ctx context.Context, to io.Writer) error {
	return c.download(ctx, "/api/memories/export", to)
}

// ImportMemories makes memories from a Markdown file.
func (c *Client) ImportMemories(ctx context.Context, file []byte) (memory.Intake, error) {
	return call[memory.Intake](ctx, c, post("/api/memories/import", file))
}
