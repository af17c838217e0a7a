package miniapp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"keel/internal/lang"
	"keel/internal/miniapp/manifest"
	"keel/internal/miniapp/runner"
	"keel/internal/snip"
	"keel/internal/transcript"
)

// try is the smoke test. It runs some code on an empty database with no capability, and returns each call that it made.
func (r *Registry) try(ctx context.Context, m manifest.Manifest, built code) (tried []string, _ error) {
	tried = []string{}
	if m.Server == "" {
		return tried, nil
	}
	err := r.inScratch(func(dir string) error {
		process, err := runner.Start(ctx, runner.Setup{
			Database: filepath.Join(dir, "trial.db"), Migrations: built.Migrations, Migrating: runner.Computing, Module: built.Server, Heard: func(runner.News) {},
		})
		if err != nil {
			return lang.Errorf("It does not start: %w", err)
		}
		defer process.Close(errStopped{})
		if err := matches(m, process.Handlers); err != nil {
			return err
		}
		for _, p := range probes(m, process.Handlers) {
			outcome, err := p.run(ctx, process, m.Capabilities)
			if err != nil {
				return lang.Errorf("Its smoke test failed at %s: %w", p.name, err)
			}
			tried = append(tried, transcript.Visible(p.name+" → "+snip.Ends(outcome, 300, "…")))
		}
		return nil
	})
	return tried, err
}

// matches reports how a module's handlers differ from those that its manifest declares.
func matches(m manifest.Manifest, handlers []string) (problems error) {
	route := regexp.MustCompile(`^routes\.(GET|POST|PUT|PATCH|DELETE) /\S*$`)
	for _, name := range m.Handlers() {
		if !slices.Contains(handlers, name) {
			problems = errors.Join(problems, lang.Errorf("%s declares %s, and %s has no such function.", manifest.Name, name, m.Server))
		}
	}
	for _, name := range handlers[:min(len(handlers), 500)] {
		if strings.HasPrefix(name, "routes.") && !route.MatchString(name) {
			problems = errors.Join(problems, lang.Errorf("The route %.100q is not written like 'GET /items/{id}'.", strings.TrimPrefix(name, "routes.")))
		} else if !route.MatchString(name) && !slices.Contains(m.Handlers(), name) {
			problems = errors.Join(problems, lang.Errorf("%s has %.100q, which %s does not declare.", m.Server, name, manifest.Name))
		}
	}
	return problems
}

// A probe is one call of a smoke test.
type probe struct {
	name string
	errand
}

// probes returns the examples, and then all that reads and needs no arguments, so that it finds what those have written.
func probes(m manifest.Manifest, handlers []string) []probe {
	const mostRoutes = 32
	var examples, readings, routes []probe
	for _, t := range m.Tools {
		check, _ := t.Checker() // It has been read.
		if none := json.RawMessage("{}"); t.Example != nil {
			examples = append(examples, probe{t.Name, toolErrand(t, t.Example)})
		} else if t.Effect == manifest.Reads && check(none) == nil {
			readings = append(readings, probe{t.Name, toolErrand(t, none)})
		}
	}
	for _, name := range handlers {
		if path, gets := strings.CutPrefix(name, "routes.GET "); gets && !strings.Contains(path, "{") && len(routes) < mostRoutes {
			routes = append(routes, probe{"GET " + path, routeErrand(http.MethodGet, &url.URL{Path: path}, "", nil)})
		}
	}
	return slices.Concat(examples, readings, routes)
}

func (p probe) run(ctx context.Context, process *runner.Process, granted manifest.Capabilities) (outcome string, _ error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*runner.Computing, errLate(2*runner.Computing))
	defer cancel()
	var wanting atomic.Bool
	got, err := process.Call(ctx, runner.Call{Handler: p.handler, Arguments: p.arguments, ReadOnly: p.readOnly, Answer: func(_ context.Context, ask runner.Ask) (any, error) {
		if _, err := (&grant{Capabilities: granted, errand: p.errand}).prepare(ask); err != nil || ask.Kind == "sleep" || ask.Kind == "schedule" {
			return nil, err
		}
		wanting.Store(true)
		return nil, fmt.Errorf("%s works only once the app is installed", ask.Kind)
	}})
	if thrown, ok := errors.AsType[*runner.Thrown](err); ok && (thrown.Status != 0 || wanting.Load()) {
		return "(" + thrown.Message + ")", nil
	}
	if err == nil && p.handler == "routes" {
		answer, err := answerIn(got)
		return fmt.Sprint(answer.Status, " ", answer.Text), err
	}
	return string(got.Value), err
}
