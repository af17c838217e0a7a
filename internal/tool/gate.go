package tool

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/workspace"
)

// A Gate is the only way to run a tool. Every call passes the same steps:
// validate, permit, record the intent, run, bound the result. The caller
// records the receipt.
type Gate struct {
	tools map[string]Tool
	specs []model.ToolSpec
	blobs *blob.Store
}

// NewGate returns a gate to the given tools.
func NewGate(blobs *blob.Store, tools ...Tool) *Gate {
	g := &Gate{tools: map[string]Tool{}, blobs: blobs}
	for _, t := range tools {
		g.tools[t.Name] = t
		g.specs = append(g.specs, t.ToolSpec)
	}
	slices.SortFunc(g.specs, func(a, b model.ToolSpec) int { return strings.Compare(a.Name, b.Name) })
	return g
}

// Specs returns the tools in an order that never changes, for the prompt cache.
func (g *Gate) Specs() []model.ToolSpec { return g.specs }

// Effect returns the effect of calling a tool by this name.
func (g *Gate) Effect(name string) Effect { return g.tools[name].Effect }

// A Call is a call that has no receipt yet.
type Call struct {
	model.Call
	// Index is its position in the reply.
	Index int
	// Begun says that its intent is in the journal: an earlier owner may have run it.
	Begun bool
}

// Settle returns the receipt of a call that will not be run now.
func (c Call) Settle(reason string) journal.Receipt {
	if c.Begun {
		reason = "Keel was interrupted while this call ran, so its outcome is unknown: it may have done all, part or none " +
			"of its work. It was not run again. Check what happened before you repeat it."
	}
	return journal.Receipt{Call: c.Index, Unknown: c.Begun, Result: model.Result{Text: reason, Failed: true}}
}

// Run takes a call through the gate. Before anything that can have an effect it
// calls intend, which must make the intent durable. Only that can fail: a
// failed tool is a receipt.
func (g *Gate) Run(ctx context.Context, env Env, call Call, intend func(journal.Intent) error) (journal.Receipt, error) {
	effect := g.Effect(call.Name)
	if call.Begun && effect == Other {
		return call.Settle(""), nil
	}
	admitted, err := g.admit(env, call.Call)
	if err != nil {
		return call.Settle(bound(env, err.Error())), nil
	}
	if effect != ReadOnly {
		if err := intend(journal.Intent{Call: call.Index}); err != nil {
			return journal.Receipt{}, err
		}
	}
	start := time.Now()
	receipt := g.receipt(env, perform(ctx, env, call.Name, admitted))
	receipt.Call, receipt.Took = call.Index, time.Since(start)
	return receipt, nil
}

// admit validates a call and permits its targets.
func (g *Gate) admit(env Env, call model.Call) (validCall, error) {
	t, ok := g.tools[call.Name]
	if !ok {
		names := make([]string, len(g.specs))
		for i, spec := range g.specs {
			names[i] = spec.Name
		}
		return validCall{}, fmt.Errorf("there is no tool named %q; the tools are %s", call.Name, strings.Join(names, ", "))
	}
	valid, err := t.bind(call.Arguments)
	for _, target := range valid.targets {
		access := workspace.Read
		if target.Kind() == permission.Write {
			access = workspace.Write
		}
		if _, err := env.Workspace.Resolve(target.Value(), access); err != nil {
			return validCall{}, err
		}
	}
	return valid, err
}

// perform runs a call, and turns however it fails into a result.
func perform(ctx context.Context, env Env, name string, call validCall) (result Result) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("tool panicked", "tool", name, "session", env.Session, "cause", cause, "stack", string(debug.Stack()))
			result = Result{Text: fmt.Sprintf("%s crashed, and may have done part of its work: %v", name, cause), Failed: true}
		}
	}()
	result, err := call.run(ctx, env)
	if err != nil {
		if errors.Is(err, context.Canceled) && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		result.Text, result.Failed = strings.TrimLeft(result.Text+"\n"+err.Error(), "\n"), true
	}
	return result
}

// receipt bounds a result, and puts its large bytes aside.
func (g *Gate) receipt(env Env, result Result) journal.Receipt {
	var receipt journal.Receipt
	for _, data := range result.Images {
		if image, err := g.blobs.PutImage(data); err != nil {
			result.Text += fmt.Sprintf("\n[An image was left out: %v]", err)
		} else {
			receipt.Images = append(receipt.Images, image)
		}
	}
	for _, c := range result.Changes {
		change := journal.Change{Path: env.Workspace.Show(c.Path), Created: c.Before == nil, After: g.keep(c.After)}
		if !change.Created {
			change.Before = g.keep(c.Before)
		}
		receipt.Changes = append(receipt.Changes, change)
	}
	receipt.Text, receipt.Failed = bound(env, result.Text), result.Failed
	return receipt
}

// keep stores a version of a file. The change is a fact even if that fails.
func (g *Gate) keep(content []byte) (hash string) {
	hash, err := g.blobs.Put(content)
	if err != nil {
		slog.Error("cannot keep a version of a changed file", "error", err)
		return ""
	}
	return hash
}
