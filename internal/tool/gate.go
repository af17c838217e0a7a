package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/secret"
	"keel/internal/workspace"
)

// A Gate is the only way to run a tool. Every call passes the same steps:
// validate, permit, record the intent, run, redact and bound the result. The
// caller records the outcome.
type Gate struct {
	Blobs *blob.Store
	Vault *secret.Vault
	// Watchers are for features to add to, before the first call.
	Watchers []Watcher
}

// A Caller is the session on whose behalf a call is made.
type Caller struct {
	Session string
	// Run is the number of the one that makes the call.
	Run     int
	Turn    journal.RunID
	Created journal.Created
	// Workspace is the session's own, before any rule.
	Workspace workspace.Workspace
	Kit       Kit
	// Policy returns the session's permissions as they stand.
	Policy func() (permission.Policy, error)
	// Unattended says that nobody is there to ask.
	Unattended bool
	// Seen is [Env.Seen].
	Seen func(path string) (hash string)
	Look Look
	// Output shows the user what the call prints.
	Output func(string)
	// Intend must make an intent durable: a [journal.Intent], or that of a [journal.Inner] call. Record is for the receipt of such a call.
	Intend func(journal.Body) error
	Record func(journal.Inner)
}

// Run takes a call through the gate. It returns a [journal.Receipt], or a
// [journal.Wait] if somebody must answer first, or else [journal.Delegated]. Only
// Intend can make it fail: a failed tool is a receipt.
func (g *Gate) Run(ctx context.Context, caller Caller, call Call) (journal.Body, error) {
	return g.pass(ctx, caller, call, nil)
}

// pass is [Gate.Run] for a call that may be made by an outer one.
func (g *Gate) pass(ctx context.Context, caller Caller, call Call, outer *passage) (journal.Body, error) {
	effect := caller.Kit.Effect(call.Name)
	if call.Begun && effect == Other || call.Answer != nil && !call.Answer.Decision.Allows() {
		return g.Recover(caller, call, call.Settle("")), nil
	}
	p := &passage{Gate: g, caller: caller, call: call, outer: outer, unlock: func() {}}
	defer func() { p.unlock() }()
	if err := p.admit(ctx, effect); err != nil {
		return p.refusal(err), nil
	}
	if wait := p.approval(); len(wait.Needs) > 0 && !call.approves(wait) {
		return p.ask(wait), nil
	}
	if !p.reads {
		if err := caller.Intend(journal.Intent{Call: call.Index, Changes: p.keep(p.plan.Changes)}); err != nil {
			return nil, err
		}
	}

	start := time.Now()
	result := p.watched(ctx, func() Result { return p.perform(ctx) })
	if result.Question != nil {
		return p.ask(journal.Wait{Question: result.Question}), nil
	}
	if d := result.Delegated; d != nil {
		d.Call = call.Index
		return *d, nil
	}
	receipt := p.receipt(result)
	receipt.Took = time.Since(start)
	return receipt, nil
}

// A passage is one call on its way through the gate.
type passage struct {
	*Gate
	caller Caller
	call   Call
	// group is that of its tool, which a call loads.
	group string

	// reads says that it changes nothing, and foreign that what it touches is not known.
	reads, foreign bool

	valid   validCall
	policy  permission.Policy
	verdict permission.Verdict
	env     Env
	// plan is the result of a tool that plans, which is known beforehand.
	plans bool
	plan  Result
	// unlock lets others change the files that it plans to.
	unlock func()

	// outer is the call that makes it, if any does.
	outer  *passage
	inside inside
	// note is for its approval.
	note string
	// held is for [permission.Policy.Held].
	held []permission.Target
}

// admit finds a call's tool, validates the call, and works out all that it needs.
func (p *passage) admit(ctx context.Context, effect Effect) error {
	t, group, err := p.caller.Kit.find(ctx, p.call.Name)
	if err != nil {
		return err
	}
	if p.group = group; !t.foreign {
		p.call.Arguments = withRealPaths(p.caller.Workspace, p.call.Arguments)
	}
	if p.valid, err = t.bind(p.call.Arguments); err != nil {
		return err
	}
	if err = p.permit(); err == nil && p.valid.further != nil {
		err = p.permitFurther(ctx)
	}
	if err != nil {
		return err
	}
	p.reads, p.foreign = effect == ReadOnly || p.valid.onlyReads, t.foreign && !t.contained
	if p.plans = !p.reads && (t.plans || p.valid.plans); p.plans {
		locked := p.verdict.Writes
		if len(locked) == 0 { // Plans that cannot name their files beforehand take turns in a directory.
			locked = []string{p.env.Workspace.Dir}
		}
		p.unlock = sync.OnceFunc(workspace.Lock(locked...))
		if err := p.makePlan(ctx); err != nil {
			return err
		}
	}
	return p.check(ctx)
}

// perform does the call's work.
func (p *passage) perform(ctx context.Context) Result {
	defer p.unlock()
	defer p.worked()
	if p.plans {
		return p.applyPlan()
	}
	for _, name := range p.verdict.Secrets {
		value, err := p.Vault.Lend(name)
		if err != nil {
			return Result{Text: err.Error(), Failed: true}
		}
		p.env.Secrets = append(p.env.Secrets, name+"="+value)
	}
	shown := p.Vault.Stream(p.caller.Output)
	defer shown.Flush()
	p.env.Output = shown.Add
	return p.run(ctx)
}

// run calls the tool, and turns however it fails into a result.
func (p *passage) run(ctx context.Context) (result Result) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("tool panicked", "tool", p.call.Name, "session", p.env.Session, "cause", cause, "stack", string(debug.Stack()))
			result = Result{Text: fmt.Sprintf("%s crashed, and may have done part of its work: %v", p.call.Name, cause), Failed: true}
		}
	}()
	result, err := p.valid.run(ctx, p.env)
	if err != nil {
		if errors.Is(err, context.Canceled) && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		result.Text, result.Failed = strings.TrimLeft(result.Text+"\n"+err.Error(), "\n"), true
	}
	return result
}

// refusal is the receipt of a call that was not admitted.
func (p *passage) refusal(err error) journal.Receipt {
	noticed, _ := errors.AsType[Noticed](err)
	why, web := p.Vault.Redact(err.Error()), p.webness(Result{Untrusted: noticed.Untrusted})
	if web != "" && p.outer == nil {
		why = fenced(why)
	}
	why, saved := bound(p.caller.Workspace, why)
	receipt := p.call.Settle(why)
	receipt.Saved, receipt.Web, receipt.Notice = saved, web, Lines(receipt.Notice, p.Vault.Redact(noticed.Notice))
	if remedy, ok := errors.AsType[Remediable](err); ok {
		receipt.Loaded = remedy.Remedy()
	}
	return receipt
}

// receipt redacts and bounds a result, and puts its large bytes aside.
func (p *passage) receipt(result Result) journal.Receipt {
	receipt := journal.Receipt{Call: p.call.Index, Changes: append(p.keep(result.Changes), result.Found...), Notice: p.Vault.Redact(result.Notice), Shown: result.Shown, Exit: result.Exit, Loaded: cmp.Or(result.Loads, p.group)}
	if len(receipt.Changes) == 0 && !result.Failed {
		receipt.Changes = p.call.Planned // It was made before a crash.
	}
	for _, data := range result.Images {
		if image, err := p.keepImage(data); err != nil {
			result.Text += fmt.Sprintf("\n[An image was left out: %v]", err)
		} else {
			receipt.Images = append(receipt.Images, image)
		}
	}
	if result.Presented != nil {
		var err error
		if receipt.Presented, err = p.keepPresented(*result.Presented); err != nil {
			result.Text, result.Failed = err.Error(), true
		}
	}
	if receipt.Text, receipt.Web = p.Vault.Redact(result.Text), p.webness(result); p.outer == nil {
		if receipt.Web != "" {
			receipt.Text = fenced(receipt.Text)
		}
		receipt.Text, receipt.Saved = bound(p.env.Workspace, receipt.Text)
		p.adopt(&receipt)
	}
	if card := result.Card; card != nil {
		receipt.Card = &journal.AppCard{App: card.App, Title: p.Vault.Redact(card.Title), Text: p.Vault.Redact(card.Text), At: card.At}
	}
	receipt.Failed, receipt.Quotes, receipt.Recalled, receipt.Seen = result.Failed, result.Quotes, result.Recalled, result.Seen
	return receipt
}

// keepImage gives a path to one that a model gets, so that a text-only one can ask about it with read.
func (p *passage) keepImage(data []byte) (model.Image, error) {
	image, err := p.Blobs.PutForModel(data)
	if dir := p.env.Workspace.Files; err == nil && p.outer == nil && dir != "" {
		image.Path, err = p.Blobs.LodgeImage(image, dir)
	}
	return image, err
}

func (p *passage) keepPresented(file File) (*journal.Attachment, error) {
	if content := string(file.Data); p.Vault.Redact(content) != content {
		return nil, fmt.Errorf("%s holds one of the user's secrets, so it was not presented", file.Path)
	}
	hash, err := p.Blobs.Put(file.Data)
	if err != nil {
		return nil, err
	}
	return &journal.Attachment{Hash: hash, Path: file.Path, Size: len(file.Data)}, nil
}
