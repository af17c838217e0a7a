package provider

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"keel/internal/model"
)

// A fataler is a [*testing.T] or a property test's counterpart.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

var weather = []model.ToolSpec{{
	Name:        "weather",
	Description: "Get the weather.",
	Schema:      []byte(`{"type":"object","properties":{"location":{"type":"string"}}}`),
}}

func user(parts ...model.Part) *model.Message {
	return &model.Message{Role: model.RoleUser, Parts: parts}
}

func ask(text string) model.Request {
	return model.Request{Session: "s1", Tools: weather, Messages: []*model.Message{user(model.TextPart(text))}}
}

func results(all ...model.Result) *model.Message {
	message := &model.Message{Role: model.RoleTool}
	for i := range all {
		message.Parts = append(message.Parts, model.Part{Kind: model.KindResult, Result: &all[i]})
	}
	return message
}

func picture(hash string) model.Part {
	return model.Part{Kind: model.KindImage, Image: &model.Image{Hash: hash, MediaType: "image/jpeg"}}
}

var pictures = sync.OnceValue(func() map[string][]byte {
	draw := func(width int) []byte {
		var data bytes.Buffer
		if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 1))); err != nil {
			panic(err)
		}
		return data.Bytes()
	}
	return map[string][]byte{
		"small":   draw(2),
		"wide":    draw(8001),
		"large":   append(draw(2), make([]byte, 3<<20)...),
		"heavy":   append(draw(2), make([]byte, 4<<20)...),
		"corrupt": []byte("not a picture"),
	}
})

func readPicture(hash string) ([]byte, error) {
	if data, ok := pictures()[hash]; ok {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func open(t fataler, name, modelID string, s Settings) *Client {
	t.Helper()
	client, err := Open(name, modelID, s, readPicture)
	if err != nil {
		t.Fatalf("Open: %v", err)
	}
	return client
}

func encode(t fataler, client *Client, request model.Request, memo *model.Memo) []byte {
	t.Helper()
	body, err := client.Encode(request, memo)
	if err != nil {
		t.Fatalf("Encode: %v", err)
	}
	return body
}

// exchange sends a request, and returns the deltas of its reply as well.
func exchange(t *testing.T, client *Client, request model.Request) (model.Reply, map[model.Kind]string, error) {
	t.Helper()
	deltas := map[model.Kind]string{}
	reply, err := client.Stream(t.Context(), request.Session, encode(t, client, request, nil), func(delta model.Delta) {
		deltas[delta.Kind] += delta.Text
	})
	return reply, deltas, err
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// canned returns the URL of a server that always gives one answer.
func canned(t *testing.T, status int, body string, header ...string) string {
	t.Helper()
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

func framed(events ...string) string {
	return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n"
}

func wantClass(t *testing.T, err error, class model.Class) model.Error {
	t.Helper()
	failed, ok := errors.AsType[*model.Error](err)
	if !ok || failed.Class != class {
		t.Fatalf("got %#v, want class %s", err, class)
	}
	if text := failed.Message; strings.ContainsAny(text, "{\n") || !strings.HasSuffix(text, ".") {
		t.Errorf("not a plain sentence: %s", text)
	}
	return *failed
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("want %s in\n%.2000s", part, text)
		}
	}
}
