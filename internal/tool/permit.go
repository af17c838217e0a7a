package tool

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
	"keel/internal/snip"
	"keel/internal/workspace"
)

// permit judges the call's targets, and sets up the place in which it would run.
func (p *passage) permit() error {
	policy, err := p.caller.Policy()
	if err != nil {
		return fmt.Errorf("the user's rules could not be read, so nothing was done: %w", err)
	}
	if p.call.ByRule {
		if policy, err = confine(policy, p.valid.targets); err != nil {
			return err
		}
	}
	if !p.caller.Unattended {
		policy.Held = p.held
	}
	if err := policy.CheckTool(p.call.Name); err != nil {
		return err
	}
	if p.verdict, err = policy.Judge(p.caller.Workspace, p.valid.targets); err != nil {
		return err
	}
	p.env = Env{Session: p.caller.Session, Run: p.caller.Run, Created: p.caller.Created, kit: p.caller.Kit, Workspace: p.verdict.Workspace, Host: p.verdict.Host, Later: p.verdict.Later}
	connections := standing{p.caller.Policy, p.verdict.Needs}
	p.env.Reach, p.env.Visit = connections.reach, connections.visit
	p.env.Key, p.env.Turn = p.call.Key(p.caller.Session, p.caller.Run), p.caller.Turn
	p.policy, p.env.passage, p.env.Seen = policy, p, p.caller.Seen
	p.env.Look = p.caller.Look
	for _, name := range p.verdict.Secrets {
		if err := p.Vault.Check(name); err != nil {
			return err
		}
	}
	return nil
}

// permitFurther judges the call again, with the targets that its tool finds by looking.
func (p *passage) permitFurther(ctx context.Context) error {
	further, err := p.valid.further(ctx, p.env)
	if err != nil || len(further) == 0 {
		return err
	}
	p.valid.targets = slices.Concat(p.valid.targets, further)
	return p.permit()
}

// Tell gives the user a note with the call's approval, if it needs one, on what its tool found by looking.
func (e Env) Tell(note string) { e.passage.note = note }

// Hold says, while the tool looks, that an earlier approval of a target still holds. That counts for nothing when nobody watches.
func (e Env) Hold(target permission.Target) { e.passage.held = append(e.passage.held, target) }

// Unattended reports whether nobody is there to ask.
func (e Env) Unattended() bool { return e.passage.caller.Unattended }

// Approved reports whether the user was asked for a target for this very call, which is running.
func (e Env) Approved(target permission.Target) bool {
	return slices.Contains(e.passage.verdict.Needs, target)
}

// Covers reports whether the call was judged with all of these targets. What a tool looked at may have changed since.
func (e Env) Covers(targets []permission.Target) bool {
	return !slices.ContainsFunc(targets, func(t permission.Target) bool { return !slices.Contains(e.passage.valid.targets, t) })
}

// A standing judges connections by the rules of their time, and what their call was approved for.
type standing struct {
	current  func() (permission.Policy, error)
	approved []permission.Target
}

func (s standing) policy() (permission.Policy, error) {
	policy, err := s.current()
	policy.Granted = slices.Concat(policy.Granted, s.approved)
	return policy, err
}

func (s standing) reach(host string, port int) error {
	policy, err := s.policy()
	return cmp.Or(err, policy.Reach(host, port))
}

func (s standing) visit(host string, port int, private bool) error {
	policy, err := s.policy()
	return cmp.Or(err, policy.Visit(host, port, private))
}

// approval returns what the user must agree to. It has no needs if that is nothing.
func (p *passage) approval() journal.Wait {
	v := p.verdict
	// A plan that changes nothing is harmless, but for what it tells of a file outside.
	if len(v.Needs) == 0 || p.plans && len(p.plan.Changes) == 0 && !v.Beyond {
		return journal.Wait{}
	}
	wait := journal.Wait{Needs: v.Needs, Grants: v.Grants, Command: v.Command, Note: p.note}
	if slices.ContainsFunc(v.Needs, func(t permission.Target) bool {
		return t == permission.Tool.Of(p.call.Name) || slices.Contains([]permission.Kind{permission.Later, permission.Override, permission.Act, permission.Send, permission.Script, permission.Operate, permission.Input}, t.Kind())
	}) {
		wait.Arguments = p.call.Arguments
	}
	wait.Diff, wait.Digest = p.describePlan()
	within := func(t permission.Target) bool { return workspace.Contains(v.Workspace.Dir, t.Value()) }
	if why := v.Workspace.Check(); why != nil && slices.ContainsFunc(v.Needs, within) {
		wait.Note = why.Error()
	}
	if p.call.Answer != nil && p.outer == nil {
		wait.Note = Lines(lang.T("You are asked again, because what it would do has changed since you allowed it."), p.note)
	}
	return wait
}

// ask returns the call's wait, or its refusal if that would be for ever.
func (p *passage) ask(wait journal.Wait) journal.Body {
	if wait.Call, wait.Tool = p.call.Index, p.call.Name; !p.caller.Unattended || p.outer != nil {
		return wait
	}
	if wait.Question != nil {
		return p.call.Settle("Nobody is there to answer. Go on with a sensible choice, and say which you made.")
	}
	refusal := p.call.Settle(snip.Ends(fmt.Sprintf("This call needs the user's approval for %q, and nobody is there to ask, so it was refused. "+
		"Do what you can without it, and say what you skipped.", wait.Needs), MaxResult, "…"))
	refusal.Notice = lang.T("Refused, since nobody could be asked to approve %.300q.", wait.Needs)
	return refusal
}
