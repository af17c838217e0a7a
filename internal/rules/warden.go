package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/snip"
	"keel/internal/tool"
)

// A Warden holds calls to the rules.
type Warden struct {
	Journal *journal.Journal
	// Touched returns how many references each symbol has that a change is to, by its name.
	Touched func(context.Context, tool.Env, tool.Change) (map[string]int, error)
}

// Watcher returns the warden's part in the gate.
func (w Warden) Watcher() tool.Watcher { return tool.Watcher{Check: w.check, Around: w.around} }

// inForce returns a call's rules, and the names of those that the user has lifted for its run.
func (w Warden) inForce(ctx context.Context, env tool.Env) (r Rules, lifted []string, err error) {
	if r = Of(env.Workspace); r.Root == "" {
		return r, nil, nil
	}
	approved, err := w.Journal.Approved(ctx, journal.RunID{Session: env.Session, Number: env.Run})
	for _, need := range approved {
		if need.Kind() == permission.Override {
			lifted = append(lifted, need.Value())
		}
	}
	return r, lifted, err
}

func (w Warden) check(ctx context.Context, env tool.Env, call tool.Pending) (demand tool.Demand, err error) {
	r, lifted, err := w.inForce(ctx, env)
	if err != nil || r.Root == "" {
		return demand, err
	}
	if r.Problem != nil && !slices.Contains(lifted, unusable) && (len(call.Plan) > 0 || call.Command != "") {
		return demand, breach{unusable, r.Problem.Error()}
	}
	if call.Command != "" {
		demand.Guarded = r.guarded(env.Workspace, lifted)
	}
	if call.ByRule {
		return demand, nil
	}
	for _, change := range call.Plan {
		if err := r.checkWrite(env.Workspace, change.Path, lifted); err != nil {
			return demand, err
		}
		if err := w.checkReferences(ctx, env, r, change, lifted); err != nil {
			return demand, err
		}
	}
	for _, c := range slices.Concat(r.bind(r.Before, env.Workspace, call), r.bindAfter(env.Workspace, call)) {
		demand.Targets = append(demand.Targets, permission.Run.Of(c.line))
	}
	return demand, nil
}

func (w Warden) checkReferences(ctx context.Context, env tool.Env, r Rules, change tool.Change, lifted []string) error {
	if r.MaxReferences == 0 || change.Before == nil || slices.Contains(lifted, strings.TrimSpace(referenced)) {
		return nil
	}
	counts, err := w.Touched(ctx, env, change)
	if err != nil {
		return breach{strings.TrimSpace(referenced), "the references to what this changes could not be counted: " + err.Error()}
	}
	for symbol, n := range counts {
		if n > r.MaxReferences && !slices.Contains(lifted, referenced+symbol) {
			return breach{referenced + symbol, fmt.Sprintf("%s has %d references, and the limit is %d.", symbol, n, r.MaxReferences)}
		}
	}
	return nil
}

func (w Warden) around(ctx context.Context, env tool.Env, call tool.Pending, run func() tool.Result) tool.Result {
	r, lifted, err := w.inForce(ctx, env)
	if err != nil {
		return tool.Result{Text: err.Error(), Failed: true}
	}
	if r.Root != "" && call.Command != "" {
		unwatched := run
		run = func() tool.Result { return r.watch(env, lifted, unwatched) }
	}
	if call.ByRule {
		return run()
	}
	if o := runAll(ctx, env, r.bind(r.Before, env.Workspace, call)); o.failure != "" {
		return tool.Result{Text: "This call was not run. " + o.failure, Notice: o.notice, Failed: true}
	}
	result, after := run(), r.bindAfter(env.Workspace, call)
	if result.Failed || len(after) == 0 {
		return result
	}
	o := runAll(ctx, env, after)
	if !o.recorded {
		result.Changes = slices.Concat(result.Changes, reworked(env.Workspace, result.Changes))
	}
	if o.failure != "" {
		result.Text, result.Notice, result.Failed = tool.Lines(result.Text, "That was done, and stands. "+o.failure), tool.Lines(result.Notice, o.notice), true
	}
	return result
}

// watch runs a command, and says what it did to protected files. The sandbox cannot refuse all of it, and the host refuses none.
func (r Rules) watch(env tool.Env, lifted []string, run func() tool.Result) tool.Result {
	ws := env.Workspace
	before := survey(ws.Guarded)
	result := run()
	changed := differences(before, survey(r.guarded(ws, lifted)))
	for i, path := range changed {
		changed[i] = ws.Show(path)
	}
	patterns, _ := r.protections(lifted)
	switch list := snip.Ends(strings.Join(changed, ", "), 500, " … "); {
	case len(changed) > 0:
		result.Text = tool.Lines(result.Text, fmt.Sprintf("[This changed what the project's rules protect: %s. The user is told. Do not build on it.]", list))
		result.Notice, result.Failed = tool.Lines(result.Notice, lang.T("A command changed what the project's rules protect: %s.", list)), true
	case !ws.ReadOnly && slices.ContainsFunc([]string{"Read-only file system", "read-only file system", "resource busy"}, func(sign string) bool { return strings.Contains(result.Text, sign) }):
		result.Loads = group
		result.Text = tool.Lines(result.Text, fmt.Sprintf("[The project's rules in %s protect %q. To ask the user to lift one, call override_rule with %q and its pattern.]", Path, patterns, protecting))
	}
	return result
}
