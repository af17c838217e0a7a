package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/secret"
)

// Save adds or replaces a server, with its secrets moved to secrets.toml. It starts
// nothing, so it cannot fail because a server is down.
func (h *Hub) Save(name string, settings config.MCPServer) (ServerStatus, error) {
	if strings.TrimSpace(name) == "" || strings.ContainsFunc(name, unicode.IsControl) || len(name) > 100 {
		return ServerStatus{}, fault.Invalid.Mark(lang.Errorf("An MCP server's name is one line of at most 100 bytes."))
	}
	settings, moved, err := h.withoutSecrets(name, settings)
	if err = cmp.Or(err, settings.Check()); err != nil {
		return ServerStatus{}, fault.Invalid.Mark(err)
	}
	if err := h.Config.SetSecrets(moved); err != nil {
		return ServerStatus{}, err
	}
	err = h.change(name, func(c *config.Config) {
		if c.MCP == nil {
			c.MCP = map[string]config.MCPServer{}
		}
		c.MCP[name] = settings
	})
	if err != nil {
		return ServerStatus{}, err
	}
	s, err := h.server(name)
	if err != nil {
		return ServerStatus{}, err
	}
	return s.status(), nil
}

// withoutSecrets returns settings that refer to their secrets, and those by name.
func (h *Hub) withoutSecrets(name string, settings config.MCPServer) (_ config.MCPServer, moved map[string]string, err error) {
	moved, taken := map[string]string{}, map[string]string{}
	maps.Copy(taken, h.Config.Secrets())
	settings = settings.Rewrite(func(label, value string) string {
		if strings.Contains(value, secret.Marker) {
			err = lang.Errorf("%s holds the mark of a hidden secret; give the secret itself, or secret:NAME", label)
		}
		if config.Refers(value) || len(secret.In(label, value)) == 0 {
			return value
		}
		free := nameFor(value, secretName(name, label), taken)
		moved[free], taken[free] = value, value
		return "secret:" + free
	})
	return settings, moved, err
}

// nameFor returns the name that a value has already, or else the first free one.
func nameFor(value, base string, taken map[string]string) string {
	for _, name := range slices.Sorted(maps.Keys(taken)) {
		if taken[name] == value && (name == base || strings.TrimRight(name, "0123456789") == base+"_") {
			return name
		}
	}
	free := base
	for n := 2; taken[free] != ""; n++ {
		free = fmt.Sprint(base, "_", n)
	}
	return free
}

func secretName(server, label string) string {
	return strings.ToUpper(strings.Join(strings.FieldsFunc("mcp "+server+" "+label, func(r rune) bool { return r == '-' || !portable(r) }), "_"))
}

// change replaces or removes a server's table, and then removes the keys that
// [Hub.Save] had moved out of it, unless some setting still refers to them.
func (h *Hub) change(name string, change func(*config.Config)) error {
	keys := map[string]string{}
	for key := range h.Config.Secrets() {
		if strings.HasPrefix(key, secretName(name, "")+"_") && h.Config.RefersTo(key) {
			keys[key] = ""
		}
	}
	if err := h.Config.Update(change); err != nil {
		return err
	}
	maps.DeleteFunc(keys, func(key, _ string) bool { return h.Config.RefersTo(key) })
	return h.Config.SetSecrets(keys)
}

// Remove forgets a server, its keys and its sign-in, and returns once its processes have ended.
func (h *Hub) Remove(name string) error {
	s, err := h.server(name)
	if err != nil {
		return err
	}
	if err := h.change(name, func(c *config.Config) { delete(c.MCP, name) }); err != nil {
		return err
	}
	h.current()
	s.stop()
	if err := os.Remove(s.memoPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return s.account.SignOut()
}
