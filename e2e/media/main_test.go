//go:build linux

// Package media drives images and voice through the built binary, against strict fakes of the services.
package media

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"keel/e2e/harness"
	"keel/internal/fakemodel"
	"keel/internal/store"
	"keel/internal/usage"
)

func TestMain(m *testing.M) { harness.Main(m) }

type object = harness.Object

// A world is one Keel whose model is text-only, with more providers for its routes.
type world struct {
	*testing.T
	*harness.Keel
	server    *harness.Server
	providers string
}

// obedient answers "call TOOL ARGUMENTS" with that call and then its result, and echoes all else.
func obedient(r *fakemodel.Request) fakemodel.Reply {
	_, rest, isOrder := strings.Cut("\n"+r.LastUser(), "\ncall ")
	order, _, _ := strings.Cut(rest, "\n")
	switch name, arguments, _ := strings.Cut(order, " "); {
	case len(r.Tools) == 0:
		return fakemodel.Say("A summary that names no file.")
	case !isOrder:
		return fakemodel.Say("re: " + r.LastUser())
	case r.Step() == 0:
		return fakemodel.Call(name, arguments)
	}
	return fakemodel.Say(r.Results()[0].Text)
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	k := harness.Bare(t)
	k.Model = harness.Fake(t, fakemodel.Config{Script: obedient, TextOnly: true})
	return &world{T: t, Keel: k, providers: harness.Provider("fake", k.Model) + "vision = false\n"}
}

// provider adds one, whose model is NAME/m.
func (w *world) provider(name string, config fakemodel.Config, more ...string) *fakemodel.Server {
	server := harness.Fake(w.T, config)
	if config.Profile == "gemini" {
		more = append(more, `api = "gemini"`)
	}
	w.providers += harness.Provider(name, server) + strings.Join(more, "\n") + "\n"
	return server
}

// configure takes the lines of [routes], which other tables may follow.
func (w *world) configure(routes string) {
	w.WriteConfig("model = \"fake/m\"\ntitles = false\n[routes]\n" + routes + "\n" + w.providers)
}

// start returns a session.
func (w *world) start(routes string) string {
	w.configure(routes)
	w.server = w.Serve()
	return w.server.Session()
}

// call has the model make a call, and returns what it was told.
func (w *world) call(session, name, arguments string, values ...any) string {
	w.Helper()
	run := w.server.Ask(session, "call "+name+" "+fmt.Sprintf(arguments, values...))
	return run.Answer + run.Error
}

func (w *world) requestsBy(model string) int {
	for _, row := range harness.Call[store.Page[usage.Row]](w.server, "GET /api/usage?by=model", nil).Items {
		if row.Model == model {
			return row.Requests
		}
	}
	return 0
}

func (w *world) holds(got string, wanted ...string) {
	w.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			w.Errorf("%q is not in:\n%.1500s", want, got)
		}
	}
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if got != want {
		w.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func giving(p fakemodel.Product) fakemodel.Studio {
	return func(context.Context, fakemodel.Order) fakemodel.Product { return p }
}

func hanging(ctx context.Context, _ fakemodel.Order) fakemodel.Product {
	<-ctx.Done()
	return fakemodel.Product{}
}

func (w *world) awaitOrders(server *fakemodel.Server, n int) {
	w.Helper()
	harness.Eventually(w.T, "the service is asked", func() bool { return len(server.Orders()) >= n })
}
