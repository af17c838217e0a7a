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
	Tools     []string `toml:"tools" empty:"kept" json:"tools,omitzero" doc:"The only tools to use, by the server's names; * matches anything. Absent means all, and empty none."`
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
		} else if err := validateTime(table.child("timeout"), c.MCP[name].Timeout); err != nil {
			return err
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
		if before, label, value := labelled(arguments[max(i-1, 0)], argument); before == "" {
			m.Command[i] = change(label, value)
		} else {
			m.Command[i] = before + embedded(change(label, value), value)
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

// labelled parts an argument into its value and what comes before that, and finds
// the value's name there or in the previous argument.
func labelled(previous, argument string) (before, label, value string) {
	label = "command"
	if strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && !strings.HasPrefix(argument, "-") {
		label = strings.TrimLeft(previous, "-")
	}
	end := strings.IndexAny(argument, "=: ")
	switch {
	case end <= 0 || isReference(argument) || strings.ContainsAny(argument[:end], "/$"):
	case label != "command" && len(secret.In(label, argument)) > 0: // It is a key as a whole, though it may end in = as base64 does.
	case slices.Contains([]string{"--env=", "--header="}, argument[:end+1]):
		before, label, value = labelled(argument[:end], argument[end+1:])
		return argument[:end+1] + before, label, value
	case argument[end] == '=': // As in --token=abc and KEY=abc.
		return argument[:end+1], strings.TrimLeft(argument[:end], "-"), argument[end+1:]
	case strings.HasPrefix(argument[end:], ": "): // As in "Authorization: abc".
		return argument[:end+2], argument[:end], argument[end+2:]
	case argument[end] == ':' && slices.Contains([]string{"H", "header", "headers"}, label): // Elsewhere it may be image:tag.
		return argument[:end+1], argument[:end], argument[end+1:]
	case argument[:end+1] == "Bearer ":
		label = "Authorization"
	}
	return "", label, argument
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
		resolved, unusable := s.ResolveMCP(name, servers[name]) // An unusable server's keys are secret all the same.
		resolved.Rewrite(func(label, value string) string {
			keyless := unusable != nil && strings.HasSuffix(value, " ") // As "Bearer ${env:UNSET}" leaves it.
			more = more && (value == "" || keyless || yield(name+"."+label, value))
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
