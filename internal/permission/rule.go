package permission

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
	"keel/internal/workspace"
)

// A Level says which sessions a rule binds.
type Level string

// The levels.
const (
	Global  Level = "global"
	Agent   Level = "agent"
	Project Level = "project"
	Session Level = "session"
)

// An Effect says whether a rule allows or denies.
type Effect string

// The effects.
const (
	Allow Effect = "allow"
	Deny  Effect = "deny"
)

// DefaultAgent is the agent of sessions that name none.
const DefaultAgent = "keel"

// A Scope is all that a session belongs to.
type Scope struct {
	Agent, Project, Session string
	// Dir is where it works. The deny rules of every project around that bind it too.
	Dir string
	// Guest keeps from it all that the owner has allowed elsewhere.
	Guest bool
}

// Lasting returns where an "always" belongs: to the project, if there is one.
func (s Scope) Lasting() (Level, string) {
	if s.Guest {
		return Session, s.Session
	}
	if s.Project != "" {
		return Project, s.Project
	}
	return Global, ""
}

// A Rule allows or denies a target. A grant is an allow rule that an approval made.
type Rule struct {
	ID        string    `json:"id" doc:"\"config.toml\" for those that are there." required:"false" readOnly:"true"`
	Effect    Effect    `json:"effect" enum:"allow,deny"`
	Target    Target    `json:"target" maxLength:"10000" example:"net:example.com"`
	Level     Level     `json:"level" enum:"global,agent,project,session" default:"global" required:"false"`
	Owner     string    `json:"owner,omitempty" doc:"The id of the agent, project or session."`
	CreatedAt time.Time `json:"created_at,omitzero" required:"false" readOnly:"true"`
}

// Insert stores a rule, unless the same is there already, and returns its id.
func (r Rule) Insert(tx *store.Tx) (id string) {
	tx.Get(&id, `INSERT INTO rules (id, effect, target, level, owner, created_at) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (level, owner, effect, target) DO UPDATE SET effect = $2 RETURNING id`,
		r.ID, string(r.Effect), string(r.Target), string(r.Level), r.Owner, r.CreatedAt.UnixMicro())
	return id
}

// Check reports why a target cannot be a rule with this effect.
func (t Target) Check(effect Effect) error {
	if err := t.checkKind(); err != nil {
		return err
	}
	if t.Value() != strings.TrimSpace(t.Value()) {
		return fault.Invalid.Mark(lang.Errorf("%q has a space after its colon or at its end; remove that", t))
	}
	var err error
	switch t.Kind() {
	case Read, Write:
		if strings.ContainsAny(t.Value(), "*?") {
			err = lang.Errorf("%q has a wildcard; name one file or folder, and the rule covers all that is in it", t)
		} else if effect == Deny && strings.ContainsFunc(t.Value(), unicode.IsControl) { // As "D:\notes" has in TOML. It would deny nothing.
			err = lang.Errorf("%q has a control character; in a TOML file, put a path with backslashes in single quotes", t)
		}
	case Net, Act, Send, Fill, Script:
		if _, err = parseAddress(t.Value()); strings.Contains(strings.Replace(strings.TrimSuffix(t.Value(), "/"), "://", "", 1), "/") {
			err = lang.Errorf("%q has a path or a range, but a rule covers one whole host", t)
		}
	case Run, Host:
		err = t.checkCommand(effect)
	case Tool:
		if effect == Allow && !strings.Contains(t.Value(), "__") { // Only those from outside Keel have it.
			err = lang.Errorf("%q would not say what the tool may touch; allow a path, a host or a command", t)
		}
	}
	return fault.Invalid.Mark(err)
}

func (t Target) checkCommand(effect Effect) error {
	l, err := parse(t.Value())
	switch {
	case err != nil:
		return lang.Errorf("%q is not a shell command: %w", t, err)
	case len(l.parts) != 1 || effect == Deny && (len(l.calls) != 1 || slices.Contains(l.calls[0], unknown)):
		return lang.Errorf("%q is not one command; write a rule for each", t)
	case effect == Allow && l.parts[0].interprets(t.Kind()):
		return lang.Errorf("%q could run anything, so it can only be approved each time", t)
	}
	return nil
}

// AsGrant returns a target as an allow rule has it, with its path resolved for good.
func (t Target) AsGrant() (Target, error) {
	if err := t.Check(Allow); err != nil {
		return "", err
	}
	access, isPath := accesses[t.Kind()]
	if !isPath {
		return t, nil
	}
	var ws workspace.Workspace
	if !filepath.IsAbs(ws.Expand(t.Value())) {
		return "", fault.Invalid.Mark(lang.Errorf("%q is not an absolute path.", t.Value()))
	}
	_, err := ws.Resolve(t.Value(), access)
	if _, liftable := errors.AsType[*workspace.UnopenedError](err); errors.Is(err, workspace.ErrOutside) && !liftable {
		return "", fault.Invalid.Mark(lang.Errorf("No rule can open %s: it holds keys, belongs to git or the kernel, or is too wide to write.", t.Value()))
	}
	return t.Kind().Of(ws.Follow(t.Value())), nil
}
