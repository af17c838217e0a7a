package permission

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"keel/internal/workspace"
)

// A Verdict is what stands between a call and running it.
type Verdict struct {
	// Needs are what the user must approve first, exactly.
	Needs []Target
	// Grants are the rules that would spare the next call like it the question.
	Grants []Target
	// Beyond says that a need is a path outside the workspace.
	Beyond bool

	// The rest is what the call gets, once it has no needs or they are approved.

	Workspace workspace.Workspace
	// Writes are the paths that it declared it would write, resolved.
	Writes []string
	// Command is its command line, and Host says that it leaves the sandbox.
	Command string
	Host    bool
	Secrets []string
	// Later are the grants of the work that it leaves behind, with their paths resolved.
	Later []Target
}

// Need adds to what must be approved, and to the rules that would spare the question.
func (v *Verdict) Need(needs, grants []Target) {
	v.Needs, v.Grants = appendNew(v.Needs, needs...), appendNew(v.Grants, grants...)
}

// Judge returns the verdict on a call with these targets, or why it is refused.
// A command comes before the targets that it needs.
func (p Policy) Judge(ws workspace.Workspace, targets []Target) (Verdict, error) {
	j := judgement{Policy: p, Verdict: Verdict{Workspace: p.Apply(ws)}}
	for _, t := range targets {
		if err := j.add(t); err != nil {
			return Verdict{}, err
		}
	}
	if p.Mode == Full && (!j.Host || p.unconfined()) {
		j.Needs, j.Grants = slices.DeleteFunc(j.Needs, func(t Target) bool { return t.Kind() != Override && t.Kind() != Install && !t.OnDesktop() }), nil
	}
	return j.Verdict, nil
}

// CheckTool reports why a tool may not be called at all.
func (p Policy) CheckTool(name string) error {
	return p.denies(Tool, func(pattern string) bool { return like(strings.ToLower(pattern), strings.ToLower(name)) })
}

type judgement struct {
	Policy
	Verdict
}

func (j *judgement) add(t Target) error {
	switch t.Kind() {
	case Read:
		return j.path(t, workspace.Read)
	case Write:
		return j.path(t, workspace.Write)
	case Run, Host:
		return j.command(t)
	case Net:
		return j.net(t)
	case Secret:
		return j.secret(t)
	case Later:
		return j.later(t)
	case Act, Send, Fill, Script:
		return j.site(t)
	case View, Operate, Input:
		return j.window(t)
	case Install:
		if j.need(t); j.Mode == ReadOnly {
			return errors.New("this session is read-only, so it cannot install an app")
		}
		return nil
	case Override, Attach:
		j.need(t)
		return nil
	case Tool:
		if (j.Mode == ReadOnly || j.Mode == Ask) && !j.allows(Tool, naming(t.Value())) {
			j.need(t, t)
		}
		return j.CheckTool(t.Value())
	}
	return t.checkKind()
}

func (j *judgement) need(t Target, grants ...Target) {
	j.Need([]Target{t}, grants)
}

func (j *judgement) path(t Target, access workspace.Access) error {
	ws := &j.Workspace
	if access == workspace.Write {
		j.Writes = append(j.Writes, ws.Follow(t.Value()))
	}
	abs, err := ws.Resolve(t.Value(), access)
	if outside, ok := errors.AsType[*workspace.UnopenedError](err); ok {
		if _, err := os.Lstat(outside.Path); err != nil && j.Command != "" && !j.Host {
			return fmt.Errorf("%s does not exist, so it cannot be opened to a command. Name a folder that does", outside.Path)
		}
		j.need(t.Kind().Of(outside.Path), t.Kind().Of(outside.Place.Path))
		j.Beyond, ws.Opened = true, append(ws.Opened, workspace.Place{Path: outside.Path, Access: access})
		return nil
	}
	opens := func(p workspace.Place) bool { return p.Access == access && workspace.Contains(p.Path, abs) }
	if err == nil && j.Mode == Ask && access == workspace.Write && !workspace.Contains(ws.Scratch, abs) && !slices.ContainsFunc(ws.Opened, opens) {
		j.need(Write.Of(abs), Write.Of(abs))
	}
	return err
}

func (j *judgement) command(t Target) error {
	j.Command, j.Host = t.Value(), t.Kind() == Host || j.unconfined()
	kind := Run
	if j.Host {
		kind = Host
	}
	free := !j.Host && j.Mode != Ask
	switch {
	case j.Host && j.Mode == ReadOnly:
		return errors.New("this session is read-only, so no command may leave the sandbox. Tell the user what you would run")
	case free && !j.deniesAny(Run):
		return nil // The kernel is its judge, so it is not even parsed.
	}

	line, err := parse(j.Command)
	if err != nil && (j.deniesAny(Run) || j.deniesAny(kind)) {
		return fmt.Errorf("the command cannot be checked against the user's rules, so it was not run: %w", err)
	}
	if err := cmp.Or(j.denies(Run, line.runs), j.denies(kind, line.runs)); err != nil || free {
		return err
	}
	for _, part := range line.parts {
		switch {
		case j.allows(kind, func(pattern string) bool { return part.allowedBy(kind, pattern) }):
		case part.lasting(kind):
			j.need(kind.Of(j.Command), kind.Of(part.text))
		default:
			j.need(kind.Of(j.Command))
		}
	}
	return nil
}

func (j *judgement) net(t Target) error {
	address, err := parseAddress(t.Value())
	if err != nil {
		return err
	}
	t = Net.Of(address.String())
	if err := j.denies(Net, address.deniedBy); err != nil {
		return err
	}
	if !j.reaches(address) {
		j.need(t, t)
	}
	return nil
}

// later asks for every grant, even one that the session has: this one outlasts it.
func (j *judgement) later(t Target) (err error) {
	switch grant := Target(t.Value()); {
	case j.Mode == ReadOnly:
		return errors.New("this session is read-only, so it cannot set up or change work for later")
	case t == Work && j.Mode != Ask:
	case t == Work || grant.Kind() == Chat:
		j.need(t)
	default:
		if grant, err = grant.AsGrant(); err == nil {
			j.Later = append(j.Later, grant)
			j.need(Later.Of(string(grant)))
		}
	}
	return err
}

func (j *judgement) secret(t Target) error {
	if j.Mode == ReadOnly {
		return errors.New("this session is read-only, so its commands get no secret")
	}
	if j.Secrets = append(j.Secrets, t.Value()); !j.allows(Secret, naming(t.Value())) {
		j.need(t, t)
	}
	return j.denies(Secret, naming(t.Value()))
}

// naming matches the rules that name a thing, perhaps with wildcards.
func naming(name string) func(pattern string) bool {
	return func(pattern string) bool { return like(pattern, name) }
}

func appendNew(list []Target, more ...Target) []Target {
	for _, t := range more {
		if !slices.Contains(list, t) {
			list = append(list, t)
		}
	}
	return list
}
