//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"os"
	"path/filepath"

	"github.com/tmaxmax/go-sse"

	"keel/internal/fakemodel"
)

const keelConfig = `model = "fake/m"

[providers.fake]
api = "openai"
base_url = %q
api_key = "k"
`

func keel(binary string) product {
	return product{
		name:      "keel",
		binary:    binary,
		workspace: ".keel/workspace",
		configure: configureKeel,
		serve:     func(a *agent) []string { return []string{"serve", "--listen", a.address.String()} },
		ask:       func(text string) []string { return []string{"ask", text} },
		ready:     "/healthz",
		open: func(ctx context.Context, a *agent) (conversation, error) {
			return openKeel(ctx, a, object{"title": "bench"})
		},
		read:    func(path string) fakemodel.Reply { return fakemodel.Call("read", object{"path": path}) },
		shell:   func(command string) fakemodel.Reply { return fakemodel.Call("bash", object{"command": command}) },
		silence: "[Exit code 0, no output.]",
	}
}

type object = map[string]any

func configureKeel(_ context.Context, a *agent) error {
	a.env = append(a.env, "KEEL_TOKEN="+token)
	return os.WriteFile(filepath.Join(a.home, ".keel/config.toml"), fmt.Appendf(nil, keelConfig, a.model.url), 0o600)
}

// openKeel creates a session and follows its events, so that a turn, like one
// on PicoClaw's socket, opens no connection.
func openKeel(ctx context.Context, a *agent, session object) (conversation, error) {
	var created struct{ ID string }
	if err := callKeel(ctx, a, http.MethodPost, "/api/sessions", session, &created); err != nil {
		return nil, err
	}
	return followKeel(ctx, a, created.ID)
}

func followKeel(ctx context.Context, a *agent, session string) (conversation, error) {
	path := "/api/sessions/" + session
	stream, err := requestKeel(ctx, a, http.MethodGet, path+"/events", nil)
	if err != nil {
		return nil, err
	}
	nextEvent, stop := iter.Pull2(sse.Read(stream, nil))
	a.sockets = append(a.sockets, func() { stop(); stream.Close() })

	return func(text string) (string, error) {
		if err := callKeel(ctx, a, http.MethodPost, path+"/messages", object{"text": text}, new(struct{})); err != nil {
			return "", err
		}
		for event, err, ok := nextEvent(); ok; event, err, ok = nextEvent() {
			var update struct{ Type, Status, Answer, Error string }
			if err == nil {
				err = json.Unmarshal([]byte(event.Data), &update)
			}
			switch {
			case err != nil:
				return "", err
			case update.Type != "ended":
			case update.Status == "completed":
				return update.Answer, nil
			default:
				return "", fmt.Errorf("the run ended as %s: %s", update.Status, update.Error)
			}
		}
		return "", io.ErrUnexpectedEOF
	}, nil
}

func callKeel(ctx context.Context, a *agent, method, path string, in object, out any) error {
	body, err := requestKeel(ctx, a, method, path, in)
	if err != nil {
		return err
	}
	defer body.Close()
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, out)
}

func requestKeel(ctx context.Context, a *agent, method, path string, in object) (io.ReadCloser, error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return nil, err
		}
	}
	return sendKeel(ctx, a, method, path, &body)
}

// sendKeel returns the body of a response that is a success.
func sendKeel(ctx context.Context, a *agent, method, path string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, a.url(path), body)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	response, err := a.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		problem, _ := io.ReadAll(response.Body) // The status is better than nothing.
		return nil, fmt.Errorf("%s %s: %s: %s", method, path, response.Status, problem)
	}
	return response.Body, nil
}
