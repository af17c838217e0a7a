package config

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"keel/internal/lang"
	"keel/internal/secret"
)

// An MCPServer is one [mcp.NAME] table.
type MCPServer struct {
	Description string `toml:"description" json:"description,omitempty" doc:"What the model is told that it is for."`
	Disabled    bool   `toml:"disabled" json:"disabled,omitempty"`

	Command []string          `toml:"command" json:"command,omitempty" doc:"A program and its arguments."`
	Env     map[string]string `toml:"env" json:"env,omitempty"`
	Dir     string            `toml:"dir" json:"dir,omitempty"`

	URL     string            `toml:"url" json:"url,omitempty"`
	Headers map[string]string `toml:"headers" json:"headers,omitempty"`
	SSE     bool              `toml:"sse" json:"sse,omitempty" doc:"It speaks the older HTTP+SSE transport."`
	OAuth   MCPClient         `toml:"oauth" json:"oauth,omitzero" required:"false"`

	Timeout   int      `toml:"timeout" json:"timeout,omitempty" minimum:"0" doc:"Seconds that its start or a call may take."`
	Tools     []string `toml:"tools" json:"tools,omitempty" doc:"The only tools to use, by the server's names; * matches anything."`
	SkipTools []string `toml:"skip_tools" json:"skip_tools,omitempty"`
}

// An MCPClient is how Keel signs in where it cannot register itself.
type MCPClient struct {
	ID     string   `toml:"client_id" json:"client_id,omitempty"`
	Secret string   `toml:"client_secret" json:"client_secret,omitempty"`
	Scopes []string `toml:"scopes" json:"scopes,omitempty"`
	Port   int      `toml:"redirect_port" json:"redirect_port,omitempty" minimum:"0" maximum:"65535"`
}

// validateMCP leaves most to [MCPServer.Check], so that a mistake in one server
// stops only that one.
func (c Config) validateMCP() error {
	for _, name := range slices.Sorted(maps.Keys(c.MCP)) {
		if table := (key{"mcp", name}); strings.TrimSpace(name) == "" {
			return table.blame(lang.Errorf("an MCP server needs a name"))
		} else if k := table.child("timeout"); c.MCP[name].Timeout < 0 {
			return k.blame(lang.Errorf("%s cannot be negative; remove it to use the default", k))
		}
	}
	return nil
}

// Check reports why the settings cannot describe a server.
func (m MCPServer) Check() error {
	if local := len(m.Command) > 0 && m.Command[0] != ""; local == (m.URL != "") {
		return lang.Errorf("an MCP server takes either a command or a url")
	}
	address, err := url.Parse(m.URL)
	if m.URL != "" && !Refers(m.URL) && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https") {
		return lang.Errorf("an MCP server's url starts with http:// or https://")
	}
	return nil
}

// Rewrite returns a copy in which change has replaced each value that may be a
// secret or refer to one. An argument is labelled by the flag before it.
func (m MCPServer) Rewrite(change func(label, value string) string) MCPServer {
	arguments := m.Command
	m.Command, m.Env, m.Headers = slices.Clone(m.Command), maps.Clone(m.Env), maps.Clone(m.Headers)
	for i, argument := range arguments {
		label := "command"
		if i > 0 && strings.HasPrefix(arguments[i-1], "-") && !strings.Contains(arguments[i-1], "=") && !strings.HasPrefix(argument, "-") {
			label = strings.TrimLeft(arguments[i-1], "-")
		}
		if end := strings.IndexAny(argument, "= "); end > 0 && !strings.ContainsAny(argument[:end], "/$") && (argument[end] == '=' || argument[end-1] == ':') {
			// As in --token=abc, KEY=abc and "Authorization: abc".
			m.Command[i] = argument[:end+1] + embedded(change(strings.Trim(argument[:end], "-:"), argument[end+1:]), argument[end+1:])
		} else {
			m.Command[i] = change(label, argument)
		}
	}
	for _, table := range []map[string]string{m.Env, m.Headers} {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			table[name] = change(name, table[name])
		}
	}
	m.Dir, m.URL = change("dir", m.Dir), change("url", m.URL)
	m.OAuth.ID, m.OAuth.Secret = change("client_id", m.OAuth.ID), change("client_secret", m.OAuth.Secret)
	return m
}

// embedded writes a value that has become a reference as one within other text.
func embedded(value, before string) string {
	if value != before && isReference(value) {
		return "${" + value + "}"
	}
	return value
}

var embeddedReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(env|secret):[^}]+\}`) })

// Refers reports whether a value of an MCP server is "env:NAME" or "secret:NAME",
// or has one within it, as "Bearer ${env:NAME}" does.
func Refers(value string) bool {
	return isReference(value) || strings.Contains(value, "${env:") || strings.Contains(value, "${secret:")
}

// ResolveMCP returns a server with each reference replaced by what it stands for.
func (s *Store) ResolveMCP(name string, m MCPServer) (_ MCPServer, err error) {
	m = m.Rewrite(func(_, value string) string {
		lookUp := func(reference string) string {
			found, missing := s.resolve(key{"mcp", name}, reference)
			err = cmp.Or(err, missing)
			return found
		}
		if isReference(value) || !Refers(value) {
			return lookUp(value)
		}
		return embeddedReference().ReplaceAllStringFunc(value, func(match string) string { return lookUp(match[2 : len(match)-1]) })
	})
	return m, cmp.Or(err, m.Check())
}

// sensitiveMCP is the MCP servers' part of [Store.Sensitive].
func (s *Store) sensitiveMCP(yield func(name, value string) bool) {
	servers, more := s.Config().MCP, true
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		resolved, _ := s.ResolveMCP(name, servers[name]) // An unusable server's keys are secret all the same.
		resolved.Rewrite(func(label, value string) string {
			more = more && (value == "" || yield(name+"."+label, value))
			return value
		})
	}
}

func (c Config) mcpHoldsKey() (holds bool) {
	for _, server := range c.MCP {
		server.Rewrite(func(label, value string) string {
			holds = holds || !Refers(value) && len(secret.In(label, value)) > 0
			return value
		})
	}
	return holds
}

// SetSecrets saves several secrets, or none. An empty value removes one.
func (s *Store) SetSecrets(values map[string]string) error { return s.setSecrets(values) }
