package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"keel/internal/model"
	"keel/internal/snip"
	"keel/internal/tool"
)

// maxLine bounds what a server costs every request.
const maxLine = 200

func (s *server) prefix() string { return "mcp__" + s.id + "__" }

func (s *server) group() tool.Group {
	prefix := s.prefix()
	return tool.Group{
		Name:        s.name,
		Description: snip.Ends(snip.OneLine(cmp.Or(s.settings.Description, "MCP server "+s.origin())), maxLine, "…"),
		Has:         func(name string) bool { return strings.HasPrefix(name, prefix) },
		Tools:       s.tools,
	}
}

// origin names the host, package or program, which is all that the settings tell
// of a server's purpose. It avoids the places where a key may be.
func (s *server) origin() string {
	if address, err := url.Parse(s.settings.URL); err == nil && address.Host != "" {
		return address.Hostname()
	}
	words := slices.DeleteFunc(slices.Clone(s.settings.Command), func(word string) bool { return word == "-y" || word == "-m" })
	if len(words) == 0 {
		return ""
	}
	launchers := []string{"npx", "bunx", "uvx", "node", "python", "python3"}
	if len(words) > 1 && slices.Contains(launchers, filepath.Base(words[0])) && !strings.HasPrefix(words[1], "-") {
		words = words[1:]
	}
	if strings.HasPrefix(words[0], "@") {
		return words[0]
	}
	return filepath.Base(words[0])
}

// tools starts the server only if its tools are not known yet. If it is down they
// are the last that it had, and a call of one says what is wrong.
func (s *server) tools(ctx context.Context) ([]tool.Tool, error) {
	if c, _ := s.known(); c == nil {
		if _, err := s.connect(ctx); err != nil {
			last := s.memo().Listing
			if last == nil || ctx.Err() != nil {
				return nil, err
			}
			s.setCatalogue(last)
		}
	}
	return s.refreshed(ctx).tools, nil
}

func (s *server) known() (*catalogue, *link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.catalogue, s.link
}

// refreshed returns the catalogue, with any change that the server has announced.
func (s *server) refreshed(ctx context.Context) *catalogue {
	s.listing.Lock()
	defer s.listing.Unlock()
	if _, l := s.known(); l.state() == Ready && l.stale.Swap(false) {
		bounded, cancel := context.WithTimeout(ctx, pingTimeout)
		defer cancel()
		if err := s.list(bounded, l); ctx.Err() != nil {
			l.stale.Store(true)
		} else if err != nil {
			slog.Warn("an MCP server's changed tools could not be listed", "server", s.name, "error", err)
		}
	}
	c, _ := s.known()
	return c
}

// foreign makes one of the server's tools one of Keel's.
func (s *server) foreign(spec model.ToolSpec, t *sdk.Tool) tool.Tool {
	readOnly := t.Annotations != nil && t.Annotations.ReadOnlyHint
	return tool.NewForeign(spec, requiring(spec.Schema), func(ctx context.Context, env tool.Env, arguments json.RawMessage) (result tool.Result, err error) {
		err = s.use(ctx, func(ctx context.Context, l *link) error {
			if !readOnly {
				l.stateful.Store(true)
			}
			token, unfollow := l.follow(func(p *sdk.ProgressNotificationParams) { env.Output(progressLine(p)) })
			defer unfollow()
			answer, err := l.session.CallTool(ctx, &sdk.CallToolParams{Meta: sdk.Meta{"progressToken": token}, Name: t.Name, Arguments: arguments})
			if err == nil {
				result = resultOf(answer)
			}
			return err
		})
		return result, err
	})
}

// requiring checks only what is sure to be wrong. The server judges the rest, as
// its schema is often stricter than it is, or in a dialect of its own.
func requiring(schema json.RawMessage) func(json.RawMessage) error {
	return func(arguments json.RawMessage) error {
		var given map[string]json.RawMessage
		if json.Unmarshal(arguments, &given) != nil || given == nil {
			return errors.New("they are not a JSON object")
		}
		var root struct{ Required []string }
		_ = json.Unmarshal(schema, &root) // Then nothing is known to be required.
		for _, name := range root.Required {
			if given[name] == nil && name != "" {
				return fmt.Errorf("%s is missing", name)
			}
		}
		return nil
	}
}

func progressLine(p *sdk.ProgressNotificationParams) string {
	line := fmt.Sprint(p.Progress)
	if p.Total > 0 {
		line += fmt.Sprint("/", p.Total)
	}
	return strings.TrimSpace(line+" "+p.Message) + "\n"
}
