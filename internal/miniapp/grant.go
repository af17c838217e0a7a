package miniapp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"keel/internal/lanes"
	"keel/internal/media"
	"keel/internal/miniapp/manifest"
	"keel/internal/miniapp/runner"
)

// A grant does for one call what its app's capabilities allow.
type grant struct {
	app *app
	manifest.Capabilities
	errand
	fetched atomic.Bool
}

// A deed is something that has been allowed, and not yet done.
type deed func(context.Context) (any, error)

func (g *grant) answer(ctx context.Context, ask runner.Ask) (any, error) {
	do, err := g.prepare(ask)
	if err != nil {
		return nil, err
	}
	value, err := do(ctx)
	if err != nil { // A provider may quote the key that it refuses.
		return nil, errors.New(g.app.Engine.Vault.Redact(err.Error()))
	}
	return value, nil
}

// prepare judges what is asked by the manifest alone.
func (g *grant) prepare(ask runner.Ask) (deed, error) {
	switch ask.Kind {
	case "sleep":
		return with(ask, g.sleep)
	case "fetch":
		return with(ask, g.fetch)
	case "generate":
		return with(ask, g.generate)
	case "transcribe":
		return with(ask, g.transcribe)
	case "schedule":
		return with(ask, g.schedule)
	}
	return nil, fmt.Errorf("there is no %.40q", ask.Kind)
}

func with[Input any](ask runner.Ask, prepare func(Input) (deed, error)) (deed, error) {
	var input Input
	if err := json.Unmarshal(ask.Input, &input); err != nil {
		return nil, fmt.Errorf("%s was given the wrong kind of value: %w", ask.Kind, err)
	}
	return prepare(input)
}

func needs(granted bool, capability string) error {
	if granted {
		return nil
	}
	return fmt.Errorf("that needs %s among the capabilities in %s", capability, manifest.Name)
}

func (g *grant) sleep(milliseconds int32) (deed, error) {
	return func(ctx context.Context) (any, error) {
		lanes.Sleep(ctx, time.Duration(milliseconds)*time.Millisecond)
		return nil, ctx.Err()
	}, nil
}

func (g *grant) generate(in struct{ Prompt, Instructions string }) (deed, error) {
	return func(ctx context.Context) (any, error) {
		return g.app.Engine.Generate(ctx, g.payer, in.Instructions, in.Prompt)
	}, needs(g.Generate, `"generate": true`)
}

func (g *grant) transcribe(recording []byte) (deed, error) {
	return func(ctx context.Context) (any, error) {
		text, err := g.app.Transcribe(ctx, g.payer, recording)
		if errors.Is(err, media.Silence{}) {
			return "", nil
		}
		return text, err
	}, needs(g.Transcribe, `"transcribe": true`)
}

// An appointment is a job, and a time in milliseconds.
type appointment struct {
	Job string
	At  int64
}

// schedule takes no heed of its context, so it is done even if the handler does not await it.
func (g *grant) schedule(in appointment) (deed, error) {
	if g.readOnly {
		return nil, errors.New("a tool whose effect is read cannot schedule a job")
	}
	declared := slices.ContainsFunc(g.Schedules, func(s manifest.Schedule) bool { return s.Job == in.Job })
	return func(context.Context) (any, error) { return nil, g.app.arm(in.Job, time.UnixMilli(max(in.At, 1))) }, needs(declared, fmt.Sprintf("the job %.40q", in.Job))
}
