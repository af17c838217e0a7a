package tool

import (
	"fmt"
	"slices"

	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/permission"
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
	if err := policy.CheckTool(p.call.Name); err != nil {
		return err
	}
	if p.verdict, err = policy.Judge(p.caller.Workspace, p.valid.targets); err != nil {
		return err
	}
	p.env = Env{Session: p.caller.Session, Run: p.caller.Run, Created: p.caller.Created, kit: p.caller.Kit, Workspace: p.verdict.Workspace, Host: p.verdict.Host, Later: p.verdict.Later, Reach: reach(p.caller.Policy, p.verdict.Needs)}
	p.env.Key, p.env.Turn = p.call.Key(p.caller.Session, p.caller.Run), p.caller.Turn
	p.policy, p.env.passage, p.env.Seen = policy, p, p.caller.Seen
	for _, name := range p.verdict.Secrets {
		if err := p.Vault.Check(name); err != nil {
			return err
		}
	}
	return nil
}

// reach judges connections by the rules of their time, and what their call was approved for.
func reach(current func() (permission.Policy, error), approved []permission.Target) func(string, int) error {
	return func(host string, port int) error {
		policy, err := current()
		if err != nil {
			return err
		}
		policy.Granted = slices.Concat(policy.Granted, approved)
		return policy.Reach(host, port)
	}
}

// approval returns what the user must agree to. It has no needs if that is nothing.
func (p *passage) approval() journal.Wait {
	v := p.verdict
	// A plan that changes nothing is harmless, but for what it tells of a file outside.
	if len(v.Needs) == 0 || p.plans && len(p.plan.Changes) == 0 && !v.Beyond {
		return journal.Wait{}
	}
	wait := journal.Wait{Needs: v.Needs, Grants: v.Grants, Command: v.Command}
	if slices.ContainsFunc(v.Needs, func(t permission.Target) bool {
		return t == permission.Tool.Of(p.call.Name) || t.Kind() == permission.Later || t.Kind() == permission.Override
	}) {
		wait.Arguments = p.call.Arguments
	}
	wait.Diff, wait.Digest = p.describePlan()
	within := func(t permission.Target) bool { return workspace.Contains(v.Workspace.Dir, t.Value()) }
	if why := v.Workspace.Check(); why != nil && slices.ContainsFunc(v.Needs, within) {
		wait.Note = why.Error()
	}
	if p.call.Answer != nil && p.outer == nil {
		wait.Note = lang.T("You are asked again, because what it would do has changed since you allowed it.")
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
	refusal := p.call.Settle(Shorten(fmt.Sprintf("This call needs the user's approval for %q, and nobody is there to ask, so it was refused. "+
		"Do what you can without it, and say what you skipped.", wait.Needs), MaxResult, "…"))
	refusal.Notice = lang.T("Refused, since nobody could be asked to approve %.300q.", wait.Needs)
	return refusal
}
