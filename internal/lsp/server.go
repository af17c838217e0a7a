package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"keel/internal/sandbox"
)

const (
	// spoiltGrace is how long an answer is still waited for after a frame that may have been it.
	spoiltGrace = time.Second
	// stalled is how long work in progress may go without a report, and still be waited for. Some is never ended.
	stalled = 5 * time.Second
	// These errors ask for the request to be made again.
	contentModified, serverCancelled = -32801, -32802
)

// errBroken says that a server can no longer be talked to. Its postmortem says why.
var errBroken = errors.New("the language server is broken")

// A server is one running process. Only the holder of its slot's turn calls its methods, but for handle.
type server struct {
	place
	dialect
	process *sandbox.Piped
	frames  *frames
	conn    *jsonrpc2.Conn
	words   lastWords

	ready bool
	// garbled says that an answer was lost to a malformed frame, and refusal is why it would not begin.
	garbled bool
	refusal error
	// pull asks for a file's diagnostics. It is nil if they have to be waited for.
	pull   func(context.Context, string) ([]diagnostic, error)
	stamps map[string]stamp
	// epoch counts the changes to what it knows of the files, and version the texts that it has been sent.
	epoch, version int

	mu sync.Mutex
	// documents are changed only under the turn too, so its holder reads them without the lock.
	documents map[string]*document
	published map[string][]problem
	// versioned says that it names the version that its diagnostics are for, and mute that it has let a wait for them run out.
	versioned, mute bool
	lastPublished   time.Time
	// listener hears of each publication, until a document is next sent.
	listener func([]problem)
	// progress has the last report of each piece of work that it has begun.
	progress map[string]time.Time
	loading  bool
	// complaint is why it has loaded only a part of the project, if it says so.
	complaint string
}

func start(at place) (_ *server, err error) {
	s := &server{place: at, dialect: dialectOf(at.name), documents: map[string]*document{}, published: map[string][]problem{}, progress: map[string]time.Time{}}
	s.loading = s.announces
	env := []string{"CARGO_TARGET_DIR=" + filepath.Join(at.view.Scratch, "cache", "cargo-target")} // The project's own is read-only.
	if s.process, err = sandbox.StartPiped(at.view, append([]string{at.program}, at.Command[1:]...), env, &s.words); err != nil {
		return nil, err
	}
	s.frames = newFrames(s.process)
	s.conn = jsonrpc2.NewConn(context.Background(), s.frames, jsonrpc2.HandlerWithError(s.handle), jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	return s, nil
}

func (s *server) folders() []object {
	return []object{{"uri": uriOf(s.root), "name": filepath.Base(s.root)}}
}

func (s *server) initialize(ctx context.Context) error {
	s.stamps = s.scan(ctx)
	var answer struct {
		Capabilities struct {
			DiagnosticProvider     any
			ExecuteCommandProvider struct{ Commands []string }
		}
	}
	err := s.call(ctx, "initialize", object{
		"processId": nil, // Keel's means nothing in the sandbox.
		"rootUri":   uriOf(s.root), "workspaceFolders": s.folders(), "initializationOptions": s.options, "clientInfo": object{"name": "Keel"},
		"capabilities": object{
			"general":      object{"positionEncodings": []string{"utf-16"}},
			"window":       object{"workDoneProgress": true},
			"experimental": object{"serverStatusNotification": true},
			"workspace": object{
				"workspaceFolders": true, "workspaceEdit": object{"documentChanges": true}, "didChangeWatchedFiles": object{"dynamicRegistration": true},
			},
			"textDocument": object{
				"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true}, "hover": object{"contentFormat": []string{"plaintext", "markdown"}},
				"publishDiagnostics": object{"versionSupport": true}, "diagnostic": object{},
			},
		},
	}, &answer)
	if err != nil && ctx.Err() == nil && !errors.Is(err, errBroken) {
		s.refusal, err = err, errBroken
	}
	if err != nil {
		return err
	}
	switch can := answer.Capabilities; {
	case slices.Contains(can.ExecuteCommandProvider.Commands, tsserverRequest):
		s.pull = s.pullFromTSServer
	case can.DiagnosticProvider != nil:
		s.pull = s.pullDiagnostics
	}
	s.ready = true
	s.notify("initialized", object{})
	return nil
}

// notify sends a notification. If the server has gone, the next call or wait finds out.
func (s *server) notify(method string, params object) {
	_ = s.conn.Notify(context.Background(), method, params)
}

// call makes a request, again if the server asks for that, and decodes its result.
func (s *server) call(ctx context.Context, method string, params object, result any) error {
	for {
		raw, err := s.exchange(ctx, method, params)
		refusal, refused := errors.AsType[*jsonrpc2.Error](err)
		switch {
		case err == nil:
			if json.Unmarshal(raw, result) != nil {
				return fmt.Errorf("%s answered %s with something else than the protocol has: %.200q", s.name, method, raw)
			}
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !refused:
			return errBroken
		case refusal.Code == jsonrpc2.CodeMethodNotFound:
			return fmt.Errorf("%s cannot do this (%s). Use grep", s.name, method)
		case refusal.Code != contentModified && refusal.Code != serverCancelled:
			return fmt.Errorf("%s says: %.1000s", s.name, refusal.Message)
		}
		if err := s.pause(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
}

func (s *server) exchange(ctx context.Context, method string, params object) (raw json.RawMessage, err error) {
	select {
	case <-s.frames.spoilt: // That one was not this request's answer.
	default:
	}
	ctx, giveUp := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer giveUp(nil)
	watching.Go(func() {
		select {
		case <-s.frames.spoilt:
			_ = s.pause(ctx, spoiltGrace) // However that ends, the wait is over.
			giveUp(errBroken)
		case <-ctx.Done():
		}
	})
	err = s.conn.Call(ctx, method, params, &raw)
	s.garbled = errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), errBroken) && !s.ended()
	return raw, err
}

func (s *server) pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-s.frames.ended:
		return errBroken
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// await returns once a condition holds, which it checks under the lock.
func (s *server) await(ctx context.Context, holds func() bool) error {
	for {
		s.mu.Lock()
		held := holds()
		s.mu.Unlock()
		if held {
			return nil
		}
		if err := s.pause(ctx, 5*time.Millisecond); err != nil {
			return err
		}
	}
}

// working reports whether the server is loading, indexing or checking. The caller has the lock.
func (s *server) working() bool {
	for _, reported := range s.progress {
		if time.Since(reported) < stalled {
			return true
		}
	}
	return s.loading
}

// report notes the progress of a piece of work. gopls shows a lasting error as one.
func (s *server) report(token, kind, title string) {
	if _, begun := s.progress[token]; kind == "end" || strings.HasPrefix(title, "Error") {
		delete(s.progress, token)
	} else if begun || kind != "report" {
		s.progress[token] = time.Now()
	}
}

// handle answers what the server sends by itself. It changes no file and runs nothing for it.
func (s *server) handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
	var params struct {
		publication
		Items     []any
		Token     json.RawMessage
		Value     struct{ Kind, Title string }
		Quiescent bool
		Message   string
	}
	if request.Params != nil {
		_ = json.Unmarshal(*request.Params, &params) // Other methods have other things under these names.
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch request.Method {
	case "textDocument/publishDiagnostics":
		s.publish(params.publication)
	case "window/workDoneProgress/create", "$/progress":
		s.report(string(params.Token), params.Value.Kind, params.Value.Title)
	case "experimental/serverStatus":
		s.loading = !params.Quiescent
		s.complaint, _, _ = strings.Cut(params.Message, "\n")
	case "workspace/configuration":
		return make([]any, len(params.Items)), nil
	case "workspace/workspaceFolders":
		return s.folders(), nil
	case "client/registerCapability", "client/unregisterCapability", "window/showMessageRequest", "workspace/diagnostic/refresh":
	default:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "Keel does not do " + request.Method}
	}
	return nil, nil
}

func (s *server) ended() bool {
	select {
	case <-s.frames.ended:
		return true
	default:
		return false
	}
}

// close kills the process. It has nothing to save.
func (s *server) close() {
	s.process.Close()
	<-s.frames.ended
}

// postmortem ends the server, and says what it last sent. With no cause, that is how it ended.
func (s *server) postmortem(cause error) error {
	switch {
	case cause != nil:
	case s.refusal != nil:
		cause = s.refusal
	case s.garbled:
		cause = errors.New("its answer could not be read, so it was stopped")
	default: // A write can fail before the last output has been read.
		_ = s.pause(context.Background(), 2*time.Second)
	}
	if s.close(); cause == nil {
		cause = s.frames.cause
	}
	words := strings.TrimSpace(s.words.String())
	if words != "" {
		words = " Its last words:\n" + words
	}
	return fmt.Errorf("%w.%s%s", cause, s.frames.skipped(), words)
}
