//go:build linux

// Package editor tests keel acp through the binary, with the protocol's own client.
package editor

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"strings"
	"sync"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"keel/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// An editor keeps all that it is sent, and leaves each request for the test to answer.
type editor struct {
	sdk.Client // Keel asks for no file and no terminal.
	*sdk.ClientSideConnection
	t     *testing.T
	stdin io.WriteCloser
	// wait returns the exit code, and stdout is whole by then.
	wait           func() int
	stdout, stderr bytes.Buffer
	requests       chan request

	mu      sync.Mutex
	updates []sdk.SessionUpdate
}

// A request is one for permission. Its context ends if it is withdrawn.
type request struct {
	context.Context
	sdk.RequestPermissionRequest
	choice chan sdk.PermissionOptionId
}

func start(t *testing.T, k *harness.Keel, able sdk.ClientCapabilities, args ...string) *editor {
	t.Helper()
	e := &editor{t: t, requests: make(chan request, 1)}
	cmd := k.Command(append([]string{"acp"}, args...)...)
	out, written := io.Pipe()
	cmd.Dir, cmd.Stdout, cmd.Stderr = k.User, io.MultiWriter(&e.stdout, written), &e.stderr
	e.stdin = must(cmd.StdinPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	e.wait = sync.OnceValue(func() int {
		_ = cmd.Wait() // The exit code says it all.
		written.Close()
		return cmd.ProcessState.ExitCode()
	})
	t.Cleanup(func() { e.wait() })
	e.ClientSideConnection = sdk.NewClientSideConnection(e, e.stdin, out)
	e.SetLogger(slog.New(slog.DiscardHandler))
	must(e.Initialize(e.context(), sdk.InitializeRequest{ProtocolVersion: sdk.ProtocolVersionNumber, ClientCapabilities: able}))
	return e
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (e *editor) context() context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), harness.Patience)
	e.t.Cleanup(cancel)
	return ctx
}

func (e *editor) SessionUpdate(_ context.Context, n sdk.SessionNotification) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.updates = append(e.updates, n.Update)
	return nil
}

func (e *editor) RequestPermission(ctx context.Context, r sdk.RequestPermissionRequest) (sdk.RequestPermissionResponse, error) {
	choice := make(chan sdk.PermissionOptionId, 1)
	e.requests <- request{ctx, r, choice}
	select {
	case id := <-choice:
		return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(id)}, nil
	case <-ctx.Done():
		return sdk.RequestPermissionResponse{}, ctx.Err()
	}
}

// CreateElicitation chooses every option.
func (e *editor) CreateElicitation(_ context.Context, r sdk.CreateElicitationRequest) (sdk.CreateElicitationResponse, error) {
	all := sdk.NewElicitationContentValueStringArray(r.Form.RequestedSchema.Properties["choice"].Array.Items.String.Enum...)
	return sdk.CreateElicitationResponse{Accept: &sdk.CreateElicitationAccept{Content: map[string]sdk.ElicitationContentValue{"choice": all}}}, nil
}

func (e *editor) asked() request {
	e.t.Helper()
	select {
	case r := <-e.requests:
		return r
	case <-e.context().Done():
		e.t.Fatal("nothing was asked")
		return request{}
	}
}

func (e *editor) open(dir string, servers ...sdk.McpServer) sdk.SessionId {
	return must(e.NewSession(e.context(), sdk.NewSessionRequest{Cwd: dir, McpServers: append([]sdk.McpServer{}, servers...)})).SessionId
}

// begin sends a prompt. Its end is the reason for stopping, or else the error.
func (e *editor) begin(session sdk.SessionId, text string, more ...sdk.ContentBlock) (end func() string) {
	ctx, ended := e.context(), make(chan string, 1)
	go func() {
		response, err := e.Prompt(ctx, sdk.PromptRequest{SessionId: session, Prompt: append([]sdk.ContentBlock{sdk.TextBlock(text)}, more...)})
		if err != nil {
			response.StopReason = sdk.StopReason(err.Error())
		}
		ended <- string(response.StopReason)
	}()
	return func() string { return <-ended }
}

func (e *editor) each(show func(sdk.SessionUpdate) string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	var all strings.Builder
	for _, u := range e.updates {
		all.WriteString(show(u))
	}
	return all.String()
}

func (e *editor) all() string {
	return e.each(func(u sdk.SessionUpdate) string { return encoded(u) + "\n" })
}

func (e *editor) said() string {
	return e.each(func(u sdk.SessionUpdate) string {
		if u.AgentMessageChunk == nil {
			return ""
		}
		return u.AgentMessageChunk.Content.Text.Text
	})
}

func (e *editor) gets(text string) {
	e.t.Helper()
	harness.Eventually(e.t, "the editor has "+text, func() bool { return strings.Contains(e.all(), text) })
}

func encoded(value any) string { return string(must(json.Marshal(value))) }

func contains(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%.6000s", want, got)
		}
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}
