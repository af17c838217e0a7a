// Package mcp gives sessions the tools, resources and prompts of MCP servers.
// Nothing starts until it is needed. What goes wrong with one server, or with
// one of its tools, is reported as that one's and leaves the others working. A
// call that may have reached its server is never sent again.
package mcp

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/mcp/oauth"
	"keel/internal/secret"
	"keel/internal/tool"
)

// A Hub holds the servers that the config names. It is safe for concurrent use.
type Hub struct {
	Config *config.Store
	Vault  *secret.Vault
	// Dir holds a directory for each server.
	Dir string
	// Version is Keel's, which servers are told.
	Version string

	// tasks are the goroutines of links and sign-ins.
	tasks sync.WaitGroup

	mu      sync.Mutex
	version config.Version
	closed  bool
	// servers and groups are in the order of their names, and are replaced, never changed.
	servers []*server
	groups  []tool.Group
}

// Groups returns a group for each server that is switched on.
func (h *Hub) Groups() []tool.Group {
	_, groups := h.current()
	return groups
}

// current returns the servers as the config now has them. Those whose settings
// have changed are stopped and replaced.
func (h *Hub) current() ([]*server, []tool.Group) {
	h.mu.Lock()
	defer h.mu.Unlock()
	version := h.Config.Version()
	if version == h.version || h.closed {
		return h.servers, h.groups
	}
	declared, old := h.Config.Config().MCP, h.servers
	names := slices.Sorted(maps.Keys(declared))
	ids := serverIDs(names)
	h.version, h.servers, h.groups = version, nil, nil
	for _, name := range names {
		settings, unusable := h.Config.ResolveMCP(name, declared[name])
		i := slices.IndexFunc(old, func(s *server) bool {
			return s.name == name && s.id == ids[name] && reflect.DeepEqual(s.settings, settings) && fmt.Sprint(s.unusable) == fmt.Sprint(unusable)
		})
		var s *server
		if i >= 0 {
			s = old[i]
		} else {
			s = &server{hub: h, name: name, id: ids[name], settings: settings, unusable: unusable}
			s.account = &oauth.Account{Name: name, URL: settings.URL, Client: settings.OAuth, Secrets: h.Config}
			s.life, s.end = context.WithCancelCause(context.Background())
		}
		if h.servers = append(h.servers, s); !settings.Disabled {
			h.groups = append(h.groups, s.group())
		}
	}
	for _, s := range old {
		if !slices.Contains(h.servers, s) {
			s.retire(lang.Errorf("its settings were changed"))
		}
	}
	return h.servers, h.groups
}

func (h *Hub) server(name string) (*server, error) {
	servers, _ := h.current()
	if i := slices.IndexFunc(servers, func(s *server) bool { return s.name == name }); i >= 0 {
		return servers[i], nil
	}
	return nil, fault.NotFound.Mark(lang.Errorf("There is no MCP server %.100q; `keel mcp list` names them.", name))
}

// Close stops every server, and returns when their processes have ended.
func (h *Hub) Close() error {
	h.mu.Lock()
	h.closed = true
	for _, s := range h.servers {
		s.retire(lang.Errorf("Keel is shutting down"))
	}
	h.mu.Unlock()
	h.tasks.Wait()
	return nil
}
