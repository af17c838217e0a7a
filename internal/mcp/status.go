package mcp

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"keel/internal/config"
	"keel/internal/doctor"
	"keel/internal/fault"
	"keel/internal/lang"
)

// A State is how a server stands.
type State string

// The states.
const (
	Disabled    State = "disabled"
	Stopped     State = "stopped"
	Starting    State = "starting"
	Ready       State = "ready"
	NeedsSignIn State = "needs_sign_in"
	Failed      State = "failed"
)

// Label is the state in the owner's words.
func (s State) Label() string {
	return map[State]string{
		Disabled: lang.T("switched off"), Stopped: lang.T("not started"), Starting: lang.T("starting"),
		Ready: lang.T("ready"), NeedsSignIn: lang.T("needs sign-in"), Failed: lang.T("not working"),
	}[s]
}

// state is that of a server whose latest link this is.
func (l *link) state() State {
	if l == nil {
		return Stopped
	}
	switch cause := context.Cause(l.ctx); {
	case errors.Is(cause, errStopped) || errors.Is(cause, errForgotten):
		return Stopped
	case needsSignIn(cause):
		return NeedsSignIn
	case cause != nil:
		return Failed
	}
	select {
	case <-l.ready:
		return Ready
	default:
		return Starting
	}
}

// A ServerStatus is how one server stands at the moment.
type ServerStatus struct {
	Name     string           `json:"name"`
	State    State            `json:"state" enum:"disabled,stopped,starting,ready,needs_sign_in,failed"`
	Error    string           `json:"error,omitempty" doc:"The cause and the remedy."`
	Stderr   string           `json:"stderr,omitempty" doc:"The last that its program printed."`
	Tools    int              `json:"tools" doc:"How many the model is offered; 0 until it has been started."`
	SignedIn bool             `json:"signed_in,omitempty"`
	Settings config.MCPServer `json:"settings" doc:"As they are written, with secrets redacted."`
}

// Summary is a line for a list: what is wrong, or else what it is.
func (s ServerStatus) Summary() string {
	line, _, _ := strings.Cut(cmp.Or(s.Error, s.Settings.Description, s.Settings.URL, strings.Join(s.Settings.Command, " ")), "\n")
	return line
}

// An Inventory is a server with all that it offers.
type Inventory struct {
	Server    ServerStatus     `json:"server"`
	Tools     []OfferedTool    `json:"tools"`
	Resources []ServerResource `json:"resources"`
	Prompts   []ServerPrompt   `json:"prompts"`
}

func (i Inventory) String() string {
	lines := []string{strings.TrimSpace(i.Server.Name + ": " + i.Server.State.Label() + "\n" + i.Server.Error)}
	add := func(kind, name, about string) {
		about, _, _ = strings.Cut(strings.TrimSpace(about), "\n")
		lines = append(lines, strings.TrimSpace(kind+"  "+name+"  "+about))
	}
	for _, t := range i.Tools {
		if t.Problem != "" {
			add(lang.T("left out"), t.Name, t.Problem)
		} else {
			add(lang.T("tool"), t.CalledAs, t.Description)
		}
	}
	for _, r := range i.Resources {
		add(lang.T("resource"), r.URI, r.Name)
	}
	for _, p := range i.Prompts {
		add(lang.T("prompt"), p.usage(), p.Description)
	}
	return strings.Join(lines, "\n")
}

func (s *server) status() ServerStatus {
	c, l := s.known()
	redact := s.hub.Vault.Redact
	status := ServerStatus{Name: s.name, State: l.state(), SignedIn: s.account.SignedIn()}
	status.Settings = s.hub.Config.Config().MCP[s.name].Rewrite(func(_, value string) string { return redact(value) })
	if c != nil {
		status.Tools = len(c.tools)
	}
	if l != nil {
		status.Stderr = redact(l.stderr.String())
	}
	switch {
	case s.settings.Disabled:
		status.State = Disabled
	case s.unusable != nil:
		status.State, status.Error = Failed, s.explain(s.unusable).Error()
	case status.State == Failed || status.State == NeedsSignIn:
		status.Error = s.explain(context.Cause(l.ctx)).Error()
	}
	return status
}

// List returns how each server stands, and starts none.
func (h *Hub) List() []ServerStatus {
	servers, _ := h.current()
	all := make([]ServerStatus, len(servers))
	for i, s := range servers {
		all[i] = s.status()
	}
	return all
}

// reach returns a server that is ready. Its failure is a conflict with how things
// stand, which asking again at once would not mend.
func (h *Hub) reach(ctx context.Context, name string) (*server, error) {
	s, err := h.server(name)
	if err != nil {
		return nil, err
	}
	_, err = s.connect(ctx)
	return s, fault.Conflict.Mark(err)
}

// Inventory asks a server what it offers, and starts it if need be.
func (h *Hub) Inventory(ctx context.Context, name string) (Inventory, error) {
	s, err := h.reach(ctx, name)
	if err != nil {
		return Inventory{}, err
	}
	tools := s.refreshed(ctx).entries
	resources, noResources := s.resources(ctx)
	prompts, noPrompts := s.prompts(ctx)
	status := s.status()
	if err := cmp.Or(noResources, noPrompts); err != nil { // Its tools may work all the same.
		status.Error = err.Error()
	}
	return Inventory{status, tools, resources, prompts}, nil
}

// Reconnect starts one server afresh, and fails if that one does.
func (h *Hub) Reconnect(ctx context.Context, name string) (ServerStatus, error) {
	s, err := h.server(name)
	if err != nil {
		return ServerStatus{}, err
	}
	s.stop()
	_, err = s.connect(ctx)
	return s.status(), fault.Conflict.Mark(err)
}

// Examine tries each server that is switched on.
func (h *Hub) Examine(ctx context.Context) []doctor.Check {
	_, groups := h.current()
	checks := make([]doctor.Check, len(groups))
	var probes sync.WaitGroup
	for i, group := range groups {
		probes.Go(func() {
			checks[i] = doctor.Check{Name: "mcp"}
			inventory, err := h.Inventory(ctx, group.Name)
			if checks[i].OK = err == nil; err != nil {
				checks[i].Detail = err.Error()
				return
			}
			checks[i].Detail = ReadyLine(inventory.Server)
			if problem := inventory.Server.Error; problem != "" {
				checks[i].Warning, checks[i].Detail = true, problem
			}
		})
	}
	probes.Wait()
	return checks
}

// ReadyLine says that a server works.
func ReadyLine(s ServerStatus) string {
	return lang.T("The MCP server %s is ready, with %d tools.", s.Name, s.Tools)
}
