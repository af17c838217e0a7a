package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/snip"
	"keel/internal/tool"
)

const (
	// maxTools leaves room for others among the 128 that a request may hold.
	maxTools       = 100
	maxSchema      = 32 << 10
	maxDescription = 4 << 10
	// maxListed ends a list whose pages never do.
	maxListed = 5000
)

// A catalogue is a server's tools as a model is offered them. It never changes.
type catalogue struct {
	tools []tool.Tool
	// entries include those that cannot be used.
	entries []OfferedTool
}

// An OfferedTool is what the user is told of one.
type OfferedTool struct {
	Name        string `json:"name" doc:"The server's name for it."`
	CalledAs    string `json:"called_as,omitempty" doc:"The name that the model and the rules use."`
	Description string `json:"description,omitempty"`
	Problem     string `json:"problem,omitempty" doc:"Why the model is not offered it."`
}

// list asks a server for its tools, and makes them the catalogue.
func (s *server) list(ctx context.Context, l *link) (err error) {
	offers := l.offers()
	found := &listing{Resources: offers.Resources != nil, Prompts: offers.Prompts != nil}
	// Some have tools and do not say so.
	if found.Tools, err = collect(l.session.Tools(ctx, nil)); err != nil && (offers.Tools != nil || needsSignIn(err) || ctx.Err() != nil) {
		return err
	}
	s.amend(func(m *memo) { m.Listing = found })
	s.setCatalogue(found)
	return nil
}

func collect[T any](all iter.Seq2[*T, error]) (items []*T, _ error) {
	for item, err := range all {
		if err != nil || len(items) == maxListed {
			return items, err
		}
		if item != nil {
			items = append(items, item)
		}
	}
	return items, nil
}

func (s *server) setCatalogue(found *listing) {
	c := &catalogue{}
	listed := slices.SortedStableFunc(slices.Values(found.Tools), func(a, b *sdk.Tool) int { return strings.Compare(a.Name, b.Name) })
	names := make([]string, len(listed))
	for i, t := range listed {
		names[i] = t.Name
	}
	ids := toolIDs(slices.Compact(names), s.prefix())
	for _, t := range listed {
		description := snip.Ends(s.hub.Vault.Redact(cmp.Or(t.Description, t.Title)), maxDescription, " … ")
		entry, name := OfferedTool{Name: t.Name, Description: description}, s.prefix()+ids[t.Name]
		schema, err := schemaOf(t)
		switch {
		case !s.wants(t.Name):
			entry.Problem = lang.T("the settings leave it out")
		case t.Name == "" || c.has(name):
			entry.Problem = lang.T("its name is empty, or another tool has it")
		case err != nil:
			entry.Problem = err.Error()
		case len(c.tools) == maxTools:
			entry.Problem = lang.T("a server may offer %d tools; choose them with `tools` or `skip_tools`", maxTools)
		default:
			entry.CalledAs = name
			c.tools = append(c.tools, s.foreign(model.ToolSpec{Name: name, Description: description, Schema: schema}, t))
		}
		c.entries = append(c.entries, entry)
	}
	s.addLibrary(c, found)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.catalogue = c
}

func (c *catalogue) has(name string) bool {
	return slices.ContainsFunc(c.tools, func(t tool.Tool) bool { return t.Name == name })
}

func (s *server) wants(name string) bool {
	matches := func(pattern string) bool { // A slash is nothing special in a tool's name.
		return pattern == name || doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, "/", "_"), strings.ReplaceAll(name, "/", "_"))
	}
	only := s.settings.Tools
	return (only == nil || slices.ContainsFunc(only, matches)) && !slices.ContainsFunc(s.settings.SkipTools, matches)
}

// schemaOf returns a tool's schema. Each protocol's encoder loosens it further.
func schemaOf(t *sdk.Tool) (json.RawMessage, error) {
	given, isObject := t.InputSchema.(map[string]any)
	if kind, named := given["type"].(string); named && kind != "object" || !isObject && t.InputSchema != nil && t.InputSchema != true {
		return nil, lang.Errorf("its schema does not describe an object")
	}
	root := map[string]any{"type": "object"}
	maps.Copy(root, given)
	delete(root, "$schema")
	schema, err := json.Marshal(root)
	if len(schema) > maxSchema {
		return nil, lang.Errorf("its schema is over %d KB", maxSchema>>10)
	}
	return schema, err
}
