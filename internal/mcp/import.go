package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
)

// An ImportedServer is what became of one entry of a file.
type ImportedServer struct {
	Name    string `json:"name"`
	Saved   bool   `json:"saved"`
	Problem string `json:"problem,omitempty" doc:"Why it was set aside, or what it needs before it can start."`
}

// Import saves the servers in another program's JSON. One that cannot be saved is
// set aside, as is one whose name is taken, unless replace is set.
func (h *Hub) Import(text string, replace bool) ([]ImportedServer, error) {
	entries, err := entriesIn(text)
	if err != nil {
		return nil, fault.Invalid.Mark(err)
	}
	var outcomes []ImportedServer
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		var saved ServerStatus
		settings, err := settingsOf(entries[name])
		if err == nil && !replace && h.differs(name, settings) {
			err = lang.Errorf("another server has this name; --replace overwrites it")
		}
		if err == nil {
			saved, err = h.Save(name, settings)
		}
		if err != nil {
			saved.Error = h.Vault.Redact(err.Error())
		}
		outcomes = append(outcomes, ImportedServer{name, err == nil, saved.Error})
	}
	return outcomes, nil
}

// differs reports whether to save settings would change a server that exists.
func (h *Hub) differs(name string, settings config.MCPServer) bool {
	present, exists := h.Config.Config().MCP[name]
	settings, _, _ = h.withoutSecrets(name, settings) // Saving reports what is wrong with them.
	return exists && !reflect.DeepEqual(present, settings)
}

type object = map[string]json.RawMessage

// entriesIn finds the servers in a whole file, or in the part of one that people paste.
func entriesIn(text string) (object, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	if strings.HasPrefix(text, `"`) {
		text = "{" + text + "\n}"
	}
	standard, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		place, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":") // The rest may quote a key.
		return nil, lang.Errorf("This is not valid JSON (%s).", place)
	}
	var entries object
	_ = json.Unmarshal(standard, &entries) // Anything else holds no servers.
	wrapped := false
	for _, wrapper := range []string{"mcpServers", "mcp", "servers", "context_servers"} { // Beside mcpServers, "mcp" holds options.
		var inner object
		if json.Unmarshal(entries[wrapper], &inner) == nil && !isEntry(entries[wrapper]) {
			if entries, wrapped = inner, true; wrapper != "mcp" { // Only that may hold another. Elsewhere "servers" is one's name.
				break
			}
		}
	}
	if len(entries) == 0 || !wrapped && !slices.ContainsFunc(slices.Collect(maps.Values(entries)), isEntry) {
		return nil, lang.Errorf("No servers were found; the JSON should look like {\"mcpServers\": {\"NAME\": {\"command\": ...}}}.")
	}
	return entries, nil
}

func isEntry(data json.RawMessage) bool {
	var e entry
	_ = json.Unmarshal(data, &e) // A field of the wrong type is passed over here, and reported later.
	_, nested := e.Command.(map[string]any)
	return e.Command != nil && !nested || e.address() != ""
}

// An entry is a server in the spellings of the common programs.
type entry struct {
	Type, Transport           string
	Description, Cwd, EnvFile string
	Command                   any
	Args                      []any
	Env, Environment, Headers map[string]any
	URL, ServerURL, HTTPURL   string
	Disabled                  bool
	Enabled                   *bool
	Timeout                   float64

	Tools                                     any
	IncludeTools, ExcludeTools, DisabledTools []string
	OAuth                                     struct {
		ClientID, ClientSecret string
		Scopes                 []string
		CallbackPort           int
	}
}

func (e entry) address() string { return cmp.Or(e.URL, e.ServerURL, e.HTTPURL) }

func settingsOf(data json.RawMessage) (settings config.MCPServer, err error) {
	var e entry
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&e); err != nil {
		field := "entry"
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			field = cmp.Or(strings.ToLower(wrong.Field), field)
		}
		return settings, lang.Errorf("its %s has the wrong type", field)
	}
	if field := e.misshapen(); field != "" {
		return settings, lang.Errorf("its %s has the wrong type", field)
	}
	kind := strings.ToLower(cmp.Or(e.Type, e.Transport))
	if !slices.Contains([]string{"", "stdio", "local", "remote", "sse"}, kind) && !strings.Contains(kind, "http") {
		return settings, lang.Errorf("Keel speaks stdio, http and sse, not %.40q", kind)
	}
	if e.EnvFile != "" {
		return settings, lang.Errorf("Keel reads no envFile; put its variables in env")
	}
	if e.Timeout > 3600 { // Some programs count milliseconds, and those that count seconds go up to an hour.
		e.Timeout /= 1000
	}
	settings = config.MCPServer{
		Description: e.Description, Disabled: e.Disabled || e.Enabled != nil && !*e.Enabled,
		Command: e.words(), Env: texts(e.Env, e.Environment), Dir: e.Cwd,
		URL: e.address(), Headers: texts(e.Headers), SSE: kind == "sse",
		OAuth:   config.MCPClient{ID: e.OAuth.ClientID, Secret: e.OAuth.ClientSecret, Scopes: append([]string(nil), e.OAuth.Scopes...), Port: e.OAuth.CallbackPort},
		Timeout: max(int(e.Timeout), 0), Tools: e.onlyTools(), SkipTools: slices.Concat(e.ExcludeTools, e.DisabledTools),
	}
	settings = settings.Rewrite(func(_, value string) string {
		value, unknown := translate(value)
		err = cmp.Or(err, unknown)
		return value
	})
	return settings, err
}

// misshapen names the field, if there is one, that holds something which cannot be written as a word.
func (e entry) misshapen() (field string) {
	nested := func(value any) bool {
		_, list := value.([]any)
		_, table := value.(map[string]any)
		return list || table
	}
	command, _ := e.Command.([]any)
	switch words := slices.Concat(command, e.Args); {
	case slices.Contains(words, nil) || slices.ContainsFunc(words, nested):
		return "command"
	case slices.ContainsFunc(slices.AppendSeq(slices.Collect(maps.Values(e.Env)), maps.Values(e.Environment)), nested):
		return "env"
	case slices.ContainsFunc(slices.Collect(maps.Values(e.Headers)), nested):
		return "headers"
	}
	return ""
}

// words returns the command. It may be a list, a program, or a whole line.
func (e entry) words() (words []string) {
	list, _ := e.Command.([]any)
	if line, ok := e.Command.(string); ok {
		words = []string{line}
		program, _, _ := strings.Cut(line, " ")
		if len(e.Args) == 0 && !strings.ContainsAny(program, `/\`) {
			words = split(line)
		}
	}
	for _, word := range slices.Concat(list, e.Args) {
		words = append(words, fmt.Sprint(word))
	}
	return words
}

// onlyTools returns nil for all. Under "tools" some programs keep other things than names.
func (e entry) onlyTools() []string {
	names := e.IncludeTools
	list, _ := e.Tools.([]any)
	for _, item := range list {
		if name, ok := item.(string); ok {
			names = append(names, name)
		}
	}
	return names
}

// texts joins tables whose values may have been written as numbers or booleans.
// $NAME is a placeholder only as a whole value or token, since a password may hold a $.
func texts(tables ...map[string]any) map[string]string {
	bare := regexp.MustCompile(`^(Bearer )?\$([A-Z_][A-Z0-9_]*)$`)
	all := map[string]string{}
	for _, table := range tables {
		for name, value := range table {
			if value != nil {
				all[name] = bare.ReplaceAllString(fmt.Sprint(value), "$1$${$2}")
			}
		}
	}
	if len(all) == 0 {
		return nil
	}
	return all
}

// translate turns other programs' placeholders into Keel's references.
func translate(value string) (_ string, err error) {
	value = regexp.MustCompile(`\$?\{env:(\w+)\}`).ReplaceAllString(value, "$${env:$1}")
	placeholder := regexp.MustCompile(`\$\{(?:(env|input|secret):)?([^}:]+)(:-[^}]*)?\}`)
	whole := value != "" && placeholder.FindString(value) == value
	value = placeholder.ReplaceAllStringFunc(value, func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		source, name, fallback := parts[1], parts[2], parts[3]
		reference := "env:" + name
		switch {
		case source == "input" || source == "secret":
			reference = "secret:" + strings.ReplaceAll(name, "-", "_")
		case name == "userHome":
			reference = "env:HOME"
		case strings.HasPrefix(name, "workspace"):
			err = lang.Errorf("%s means nothing to Keel, whose servers serve every directory; write the path", match)
		case fallback != "" && os.Getenv(name) == "":
			return strings.TrimPrefix(fallback, ":-")
		}
		if whole {
			return reference
		}
		return "${" + reference + "}"
	})
	return value, err
}
