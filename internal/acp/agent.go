// Package acp lets an editor drive Keel by the Agent Client Protocol. It is a client
// like the terminal's, with no rules of its own: it shows a session's journal, so it
// also shows what other surfaces do there, and an editor that dies takes nothing with it.
package acp

import (
	"context"
	"io"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"keel/internal/api"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/snip"
)

// Source is that of the messages and answers which come from an editor.
const Source = "editor"

// Options say whom an editor talks to, and how.
type Options struct {
	Client *client.Client
	// New is what each new session is made from, but for its directory.
	New     api.NewSession
	Version string
	In      io.Reader
	// Out gets nothing but the protocol, and Log what is wrong with the editor's messages.
	Out, Log io.Writer
}

// Serve answers an editor until its input or ctx ends. Runs in progress go on.
func Serve(ctx context.Context, options Options) {
	a := &agent{Options: options, threads: map[sdk.SessionId]*thread{}}
	var leave context.CancelFunc
	a.alive, leave = context.WithCancel(ctx)
	in, connected := io.Pipe() // The connection reads as soon as it is made, which is before the agent has it.
	a.editor = sdk.NewAgentSideConnection(a, options.Out, in)
	a.editor.SetLogger(slog.New(slog.NewTextHandler(options.Log, &slog.HandlerOptions{Level: slog.LevelWarn})))
	go func() {
		_, err := io.Copy(connected, options.In)
		connected.CloseWithError(err)
	}()
	select {
	case <-a.editor.Done():
	case <-ctx.Done():
	}
	leave()
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, t := range a.threads {
		t.close()
	}
}

// An agent is Keel as the editor sees it.
type agent struct {
	Options
	editor *sdk.AgentSideConnection
	// alive ends when the editor has gone.
	alive context.Context

	mu      sync.Mutex
	threads map[sdk.SessionId]*thread
	// forms says that the editor can ask its user to fill in one.
	forms bool
}

// gone reports whether the editor is. That ends its requests too, and yet is no wish to stop anything.
func (a *agent) gone() bool {
	select {
	case <-a.editor.Done():
		return true
	default:
		return a.alive.Err() != nil
	}
}

// failure puts the cause in an error's message, which is what editors show.
func failure(err error) error {
	const invalidParams, notFound, internal = -32602, -32002, -32603
	code := internal
	switch kind := fault.KindOf(err); {
	case err == nil:
		return nil
	case kind == fault.Invalid, kind == fault.TooLarge:
		code = invalidParams
	case kind == fault.NotFound:
		code = notFound
	}
	return sdk.NewRequestError(code, err.Error(), nil)
}

func (a *agent) Initialize(_ context.Context, r sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.forms = r.ClientCapabilities.Elicitation != nil && r.ClientCapabilities.Elicitation.Form != nil
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "keel", Title: new("Keel"), Version: a.Version},
		AuthMethods:     []sdk.AuthMethod{},
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession:        true,
			PromptCapabilities: sdk.PromptCapabilities{Image: true, EmbeddedContext: true},
			SessionCapabilities: sdk.SessionCapabilities{
				List: &sdk.SessionListCapabilities{}, Resume: &sdk.SessionResumeCapabilities{},
				Close: &sdk.SessionCloseCapabilities{}, Delete: &sdk.SessionDeleteCapabilities{},
			},
		},
	}, nil
}

// Authenticate is never needed: whoever can start this process can read the data directory.
func (*agent) Authenticate(context.Context, sdk.AuthenticateRequest) (sdk.AuthenticateResponse, error) {
	return sdk.AuthenticateResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodAuthenticate)
}

func (*agent) Logout(context.Context, sdk.LogoutRequest) (sdk.LogoutResponse, error) {
	return sdk.LogoutResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodLogout)
}

func (a *agent) NewSession(ctx context.Context, r sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	wanted := a.New
	if wanted.Dir = r.Cwd; r.Cwd == "" {
		return sdk.NewSessionResponse{}, failure(fault.Invalid.Mark(lang.Errorf("The editor named no directory to work in. Open a folder first.")))
	}
	session, err := a.Client.CreateSession(ctx, wanted)
	if err != nil {
		return sdk.NewSessionResponse{}, failure(err)
	}
	id := sdk.SessionId(session.ID)
	modes, options, err := a.open(ctx, id, opening{fresh: true, servers: len(r.McpServers)})
	return sdk.NewSessionResponse{SessionId: id, Modes: modes, ConfigOptions: options}, err
}

func (a *agent) LoadSession(ctx context.Context, r sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	modes, options, err := a.open(ctx, r.SessionId, opening{replay: true, servers: len(r.McpServers)})
	return sdk.LoadSessionResponse{Modes: modes, ConfigOptions: options}, err
}

func (a *agent) ResumeSession(ctx context.Context, r sdk.ResumeSessionRequest) (sdk.ResumeSessionResponse, error) {
	modes, options, err := a.open(ctx, r.SessionId, opening{servers: len(r.McpServers)})
	return sdk.ResumeSessionResponse{Modes: modes, ConfigOptions: options}, err
}

// An opening is how a thread begins.
type opening struct {
	fresh, replay bool
	// servers counts the MCP servers that the editor has named.
	servers int
}

func (a *agent) open(ctx context.Context, id sdk.SessionId, o opening) (*sdk.SessionModeState, []sdk.SessionConfigOption, error) {
	t := &thread{agent: a, id: id, fresh: o.fresh, news: make(chan struct{}), endings: map[string]ending{}}
	if earlier := a.swap(id, nil); earlier != nil {
		earlier.leave()
		t.fresh = earlier.fresh
	}
	// An editor knows a session only once it has the response, and that is when a request's context ends.
	if err := t.enter(ctx, string(id), o.replay, "", ctx.Done()); err != nil {
		return nil, nil, failure(err)
	}
	a.swap(id, t)
	context.AfterFunc(ctx, func() {
		if o.servers > 0 && o.fresh {
			t.send(sdk.UpdateAgentMessageText(snip.Quoted(lang.T("Keel does not use the editor's MCP servers, since it runs only those that you have given it. Add one with `keel mcp add`.")) + "\n\n"))
		}
		t.offerCommands()
		t.offerModels()
	})
	modes, options := t.settings()
	return modes, options, nil
}

// swap puts a thread, or none, in the place of the one that it returns.
func (a *agent) swap(id sdk.SessionId, t *thread) *thread {
	a.mu.Lock()
	defer a.mu.Unlock()
	earlier := a.threads[id]
	if delete(a.threads, id); t != nil {
		a.threads[id] = t
	}
	return earlier
}

func (a *agent) thread(id sdk.SessionId) (*thread, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t := a.threads[id]; t != nil {
		return t, nil
	}
	return nil, failure(fault.NotFound.Mark(lang.Errorf("The session %.40q is not open in this editor. Load it first.", id)))
}

func (a *agent) ListSessions(ctx context.Context, r sdk.ListSessionsRequest) (sdk.ListSessionsResponse, error) {
	filter := journal.Filter{Limit: pageSize}
	if r.Cursor != nil {
		filter.Cursor = *r.Cursor
	}
	if r.Cwd != nil {
		filter.Dir = *r.Cwd
		if resolved, err := filepath.EvalSymlinks(filter.Dir); err == nil {
			filter.Dir = resolved
		}
	}
	page, err := a.Client.Sessions(ctx, filter)
	list := sdk.ListSessionsResponse{Sessions: []sdk.SessionInfo{}}
	for _, s := range page.Items {
		list.Sessions = append(list.Sessions, sdk.SessionInfo{SessionId: sdk.SessionId(s.ID), Cwd: s.Dir, Title: &s.Title, UpdatedAt: new(s.ActiveAt.Format(time.RFC3339))})
	}
	if page.Next != "" {
		list.NextCursor = &page.Next
	}
	return list, failure(err)
}

func (a *agent) CloseSession(ctx context.Context, r sdk.CloseSessionRequest) (_ sdk.CloseSessionResponse, err error) {
	if t := a.swap(r.SessionId, nil); t != nil {
		err = t.stop(ctx) // The protocol asks for that.
		t.close()
	}
	return sdk.CloseSessionResponse{}, failure(err)
}

// DeleteSession puts it in the trash, as the other surfaces do.
func (a *agent) DeleteSession(ctx context.Context, r sdk.DeleteSessionRequest) (sdk.DeleteSessionResponse, error) {
	_, err := a.Client.ChangeSession(ctx, string(r.SessionId), journal.Changed{Trashed: new(true)})
	if t := a.swap(r.SessionId, nil); t != nil {
		t.close()
	}
	return sdk.DeleteSessionResponse{}, failure(err)
}
