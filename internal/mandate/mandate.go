// Package mandate serves work that nobody watches, such as an automation or a plan.
// Its mandate says as whom it runs and what it may do, and is never wider than the
// session that it came from. Its address says where it reports.
package mandate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"keel/internal/channel"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/project"
	"keel/internal/snip"
	"keel/internal/store"
)

// A Mandate is what the sessions of some work are made from. Its JSON is a storage format.
type Mandate struct {
	Agent     string              `json:"agent,omitempty" maxLength:"100"`
	ProjectID string              `json:"project_id,omitempty" maxLength:"100"`
	Dir       string              `json:"dir,omitempty" maxLength:"4096" doc:"Where it works, if not in a project or the default workspace."`
	Model     string              `json:"model,omitempty" maxLength:"200" doc:"provider/model; empty is the agent's."`
	Mode      permission.Mode     `json:"mode,omitempty" enum:",read-only,ask,auto" doc:"Empty is the mode of the agent's new sessions."`
	Grants    []permission.Target `json:"grants,omitempty" nullable:"false" maxItems:"50" doc:"What it may do unasked, such as net:example.com."`
	Denials   []permission.Target `json:"denials,omitempty" nullable:"false" readOnly:"true" doc:"The deny rules of the session that it came from."`
	GuestOf   string              `json:"guest_of,omitempty" readOnly:"true" doc:"The account whose guest asked for it. It can do no more than that guest."`
}

// Command returns the call that runs a check in the sandbox, with the secrets that the mandate
// grants. Its other grants hold unasked.
func (m Mandate) Command(line string, limit time.Duration) model.Call {
	secrets := []permission.Target{}
	for _, grant := range m.Grants {
		if grant.Kind() == permission.Secret && !strings.ContainsAny(grant.Value(), "*?[") {
			secrets = append(secrets, grant)
		}
	}
	arguments, _ := journal.Marshal(map[string]any{"command": line, "needs": secrets, "timeout": int(limit.Seconds())}) // They are plain values.
	return model.Call{ID: "check", Name: "bash", Arguments: string(arguments)}
}

// An Office opens sessions for mandates, and carries their letters.
type Office struct {
	DB       *store.DB
	Engine   *engine.Engine
	Projects *project.Registry
	Chats    *channel.Hub
	// Announce, if it is set, is told of each letter for the web app, with the conversation that got it, if any did.
	Announce func(letter Letter, session string)
}

// Of returns what work inherits from the session that asks for it, and where that
// session is being talked to. Neither grants nor full access pass on.
func (o *Office) Of(ctx context.Context, id string) (Mandate, Address, error) {
	session, err := o.Engine.Journal.Session(ctx, id)
	if err != nil {
		return Mandate{}, "", err
	}
	if worktree, err := o.Engine.Worktree(ctx, id); err != nil || worktree.Dir != "" {
		return Mandate{}, "", cmp.Or(err, errors.New("this session is in a worktree, which will not last, so it can leave no work for later. Say in your report what should be set up"))
	}
	m := Mandate{Agent: session.Agent, Model: session.Model}
	if session.Dir == o.Projects.Root(session.ProjectID) {
		m.ProjectID = session.ProjectID
	} else if session.Dir != o.Projects.Fallback { // Also further down in a project, at whose top it could write more.
		m.Dir = session.Dir
	}
	if session.Guest {
		m.GuestOf = session.Channel
	}
	err = o.bound(ctx, &m, session)
	if session.Post == journal.Worker && err == nil {
		err = o.boundByLeader(ctx, &m, session.ProjectID)
	}
	chat, chatErr := o.Chats.AddressOf(ctx, id)
	return m, cmp.Or(Address(chat), inSession+Address(id)), cmp.Or(err, chatErr)
}

// bound narrows a mandate by a session's mode, and by the deny rules that are that session's alone.
func (o *Office) bound(ctx context.Context, m *Mandate, session journal.Session) error {
	if session.Mode != permission.Full {
		m.Mode = cmp.Or(m.Mode, session.Mode).AtMost(session.Mode)
	}
	rules, err := o.Engine.Rules.List(ctx, permission.Scope{Agent: session.Agent, Session: session.ID}, "", math.MaxInt16)
	for _, rule := range rules.Items {
		if rule.Level == permission.Session && rule.Effect == permission.Deny {
			m.Denials = append(m.Denials, rule.Target)
		}
	}
	return err
}

// boundByLeader keeps a worker from leaving for later what its leader may not do.
func (o *Office) boundByLeader(ctx context.Context, m *Mandate, project string) error {
	id, err := o.Projects.Leader(ctx, project)
	if id == "" {
		return err
	}
	leader, err := o.Engine.Journal.Session(ctx, id)
	return cmp.Or(err, o.bound(ctx, m, leader))
}

// Check reports why a mandate cannot work, and returns it with its paths resolved.
// The grants in kept have been resolved before, and are not again: no link made since may move them.
func (o *Office) Check(ctx context.Context, m Mandate, kept ...permission.Target) (Mandate, error) {
	place, err := o.Projects.Place(ctx, m.ProjectID, m.Dir)
	if m.Dir != "" {
		m.Dir = place.Dir
	}
	if m.Mode == permission.Full {
		err = fault.Invalid.Mark(lang.Errorf("Work that nobody watches cannot be given full access; give it grants instead."))
	}
	err = cmp.Or(err, o.Engine.Agents.Check(cmp.Or(m.Agent, permission.DefaultAgent)), o.Engine.CheckModel(m.Model))
	m.Grants = slices.Clone(m.Grants)
	for i := 0; i < len(m.Grants) && err == nil; i++ {
		if !slices.Contains(kept, m.Grants[i]) {
			m.Grants[i], err = m.Grants[i].AsGrant()
		}
	}
	return m, err
}

// Open returns the session with a key, which it makes if there is none. No list of conversations has it.
func (o *Office) Open(ctx context.Context, m Mandate, key, title string) (string, error) {
	id, err := o.create(ctx, m, journal.Automation, key, title)
	if err != nil || len(m.Grants)+len(m.Denials) == 0 {
		return id, err
	}
	return id, o.DB.Write(func(tx *store.Tx) error {
		addRules(tx, id, permission.Allow, m.Grants)
		addRules(tx, id, permission.Deny, m.Denials)
		return nil
	})
}

// Regrant gives an open session other grants than it had. Doing it again changes nothing, and a session that is gone needs none.
func (o *Office) Regrant(session string, had, grants []permission.Target) error {
	return o.DB.Write(func(tx *store.Tx) error {
		for _, target := range had {
			tx.Exec(`DELETE FROM rules WHERE level = $1 AND owner = $2 AND effect = $3 AND target = $4`, string(permission.Session), session, string(permission.Allow), string(target))
		}
		if tx.Find([]any{&session}, `SELECT id FROM sessions WHERE id = $1`, session) {
			addRules(tx, session, permission.Allow, grants)
		}
		return nil
	})
}

func addRules(tx *store.Tx, session string, effect permission.Effect, targets []permission.Target) {
	for _, target := range targets {
		permission.Rule{ID: store.NewID(), Effect: effect, Target: target, Level: permission.Session, Owner: session, CreatedAt: time.Now()}.Insert(tx)
	}
}

// Converse returns a conversation that opens with a letter, with the mandate's agent and in its place.
func (o *Office) Converse(ctx context.Context, m Mandate, letter Letter) (string, error) {
	id, err := o.create(ctx, m, journal.Conversation, "reply:"+letter.ID, letter.Speaker)
	if err != nil {
		return "", err
	}
	return id, o.Engine.Relay(ctx, id, letter.ID, letter.Speaker, letter.Relayed)
}

func (o *Office) create(ctx context.Context, m Mandate, purpose journal.Purpose, key, title string) (string, error) {
	created, err := o.Projects.Place(ctx, m.ProjectID, m.Dir)
	if err != nil {
		return "", err
	}
	created.Purpose, created.Key, created.Agent, created.Channel, created.Guest = purpose, key, m.Agent, m.GuestOf, m.GuestOf != ""
	settings := journal.Changed{Title: new(fmt.Sprintf("%.200s", snip.OneLine(title)))}
	if m.Model != "" {
		settings.Model = &m.Model
	}
	if m.Mode != "" {
		settings.Mode = &m.Mode
	}
	return o.Engine.Create(ctx, engine.Spec{Created: created, Settings: settings})
}
