package miniapp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"keel/internal/miniapp/runner"
	"keel/internal/snip"
	"keel/internal/tool"
)

// longestRuling bounds what a hook adds to a result.
const longestRuling = 4 << 10

// A ruling is all that a hook can say. Neither part lets a call do more than it could.
type ruling struct {
	Deny, Note string
	// fetched says that either may hold text from the web.
	fetched bool
}

// Watcher runs the hooks. One that fails refuses its call, since it may be there to guard something.
func (r *Registry) Watcher() tool.Watcher {
	return tool.Watcher{Reads: true, Check: r.before, Around: r.after}
}

func (r *Registry) before(ctx context.Context, env tool.Env, call tool.Pending) (tool.Demand, error) {
	c, err := r.catalogue()
	for _, a := range c.hooked {
		if s := a.state.Load(); watches(s.Manifest.Hooks.Before, call.Name) {
			if said := a.consult(ctx, "hooks.before", env, call); said.Deny != "" {
				return tool.Demand{}, tool.Noticed{Notice: a.obituary(s), Untrusted: said.fetched, Err: fmt.Errorf("the extension %s refused this call, so it was not run: %s", a.id, said.Deny)}
			}
		}
	}
	return tool.Demand{}, err
}

func (r *Registry) after(ctx context.Context, env tool.Env, call tool.Pending, run func() tool.Result) tool.Result {
	c, _ := r.catalogue() // Or the call would have been refused.
	result := run()
	for _, a := range c.hooked {
		s := a.state.Load()
		if result.Question != nil || result.Delegated != nil || !watches(s.Manifest.Hooks.After, call.Name) {
			continue
		}
		seen := map[string]any{"text": a.Engine.Vault.Redact(snip.Ends(result.Text, tool.MaxInnerResult, "\n…\n")), "failed": result.Failed}
		switch said := a.consult(context.WithoutCancel(ctx), "hooks.after", env, call, seen); {
		case said.Deny != "": // What it has changed must stay known, for undo.
			text := fmt.Sprintf("The call has run, but the extension %s withholds its result: %s", a.id, said.Deny)
			return tool.Result{Text: text, Failed: true, Untrusted: said.fetched, Changes: result.Changes, Found: result.Found, Notice: tool.Lines(result.Notice, a.obituary(s))}
		case said.Note != "":
			result.Text += fmt.Sprintf("\n[The extension %s adds: %s]", a.id, said.Note)
			result.Untrusted = result.Untrusted || said.fetched
		}
	}
	return result
}

func watches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // It has been checked.
		return matched
	})
}

func (a *app) consult(ctx context.Context, hook string, env tool.Env, call tool.Pending, more ...any) (said ruling) {
	seen := map[string]any{"tool": call.Name, "arguments": json.RawMessage(call.Arguments), "session": env.Session, "agent": env.Created.Agent, "dir": env.Workspace.Dir}
	got, err := a.call(ctx, errand{handler: hook, arguments: append([]any{seen}, more...), limit: runner.Computing, strict: true})
	var given struct{ Deny, Note json.RawMessage }
	if thrown, ok := errors.AsType[*runner.Thrown](err); ok && thrown.Status != 0 {
		said.Deny = thrown.Message
	} else if err != nil {
		said.Deny = "its hook failed. " + err.Error()
	} else if json.Unmarshal(got.Value, &given) == nil {
		said.Deny, said.Note = wording(given.Deny), wording(given.Note)
	}
	return ruling{snip.Ends(said.Deny, longestRuling, "…"), snip.Ends(said.Note, longestRuling, "…"), got.fetched}
}

// wording takes any value that JavaScript holds to be true, so that {deny: true} denies.
func wording(value json.RawMessage) string {
	if slices.Contains([]string{"", "null", "false", "0"}, string(value)) {
		return ""
	}
	return textOf(value)
}
