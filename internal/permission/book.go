package permission

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/store"
)

// A Book holds the rules of every level.
type Book struct {
	DB *store.DB
	// Configured returns the rules that config.toml holds for all agents, and for one.
	Configured func(agent string) (allow, deny []Target)
}

const (
	selectRules = `SELECT id, effect, target, level, owner, created_at FROM rules `
	// inScope takes a scope's arguments.
	inScope = `(level = 'global' OR level = 'agent' AND owner = $1 OR level = 'session' AND owner = $3 OR level = 'project' AND (owner = $2
		OR effect = 'deny' AND EXISTS (SELECT 1 FROM projects WHERE projects.id = owner AND substr($4 || $5, 1, length(path) + 1) = path || $5)))`
)

func (s Scope) arguments() []any {
	return []any{s.Agent, s.Project, s.Session, s.Dir, string(filepath.Separator)}
}

// heeds reports whether a rule that is in scope counts. Nothing that was allowed elsewhere does for a guest.
func (s Scope) heeds(r Rule) bool { return !s.Guest || r.Effect == Deny || r.Level == Session }

func scan(row store.Row) (r Rule, err error) {
	var created int64
	err = row.Scan(&r.ID, &r.Effect, &r.Target, &r.Level, &r.Owner, &created)
	r.CreatedAt = time.UnixMicro(created)
	return r, err
}

// Policy returns all that binds a session now.
func (b Book) Policy(ctx context.Context, s Scope, mode Mode) (Policy, error) {
	p := Policy{Mode: mode}
	if p.Allow, p.Deny = b.Configured(s.Agent); s.Guest {
		p.Allow = nil
	}
	rules, err := store.All(ctx, b.DB, scan, selectRules+`WHERE `+inScope, s.arguments()...)
	for _, r := range rules {
		if r.Effect == Deny {
			p.Deny = append(slices.Clip(p.Deny), r.Target)
		} else if s.heeds(r) {
			p.Granted = append(p.Granted, r.Target)
		}
	}
	return p, err
}

// configured is the id of every rule that config.toml holds.
const configured = "config.toml"

// List returns the rules that bind a scope, or all of them for the zero one.
// The first page starts with the configured ones.
func (b Book) List(ctx context.Context, s Scope, cursor string, limit int) (store.Page[Rule], error) {
	rows, err := store.All(ctx, b.DB, scan, selectRules+`WHERE ($1 = '' OR `+inScope+`) AND id > $6 ORDER BY id LIMIT $7`,
		append(s.arguments(), cursor, limit+1)...)
	page := store.Paged(rows, limit, func(r Rule) string { return r.ID })
	if cursor == "" {
		allow, deny := b.Configured(s.Agent)
		allowAll, denyAll := b.Configured("")
		page.Items = slices.Concat(asRules(Allow, allow, allowAll, s.Agent), asRules(Deny, deny, denyAll, s.Agent), page.Items)
	}
	page.Items = slices.DeleteFunc(page.Items, func(r Rule) bool { return !s.heeds(r) })
	return page, err
}

// OwnedBy returns the stored rules of one agent, project or session.
func (b Book) OwnedBy(ctx context.Context, level Level, owner, cursor string, limit int) (store.Page[Rule], error) {
	rows, err := store.All(ctx, b.DB, scan, selectRules+`WHERE level = $1 AND owner = $2 AND id > $3 ORDER BY id LIMIT $4`, string(level), owner, cursor, limit+1)
	return store.Paged(rows, limit, func(r Rule) string { return r.ID }), err
}

// asRules labels an agent's configured targets, some of which hold for all agents.
func asRules(effect Effect, targets, global []Target, agent string) []Rule {
	rules := make([]Rule, len(targets))
	for i, target := range targets {
		rules[i] = Rule{ID: configured, Effect: effect, Target: target, Level: Global}
		if !slices.Contains(global, target) {
			rules[i].Level, rules[i].Owner = Agent, agent
		}
	}
	return rules
}

// Add stores a rule.
func (b Book) Add(r Rule) (_ Rule, err error) {
	if r.Effect == Allow {
		r.Target, err = r.Target.AsGrant()
	} else {
		err = r.Target.Check(r.Effect)
	}
	if err != nil {
		return Rule{}, err
	}
	r.ID, r.CreatedAt = store.NewID(), time.Now()
	err = b.DB.Write(func(tx *store.Tx) error {
		r.ID = r.Insert(tx)
		return nil
	})
	return r, err
}

// Revoke removes a stored rule.
func (b Book) Revoke(id string) error {
	if id == configured {
		return fault.Invalid.Mark(lang.Errorf("That rule is in config.toml; remove it there."))
	}
	return b.DB.Write(func(tx *store.Tx) error {
		if tx.Count(`DELETE FROM rules WHERE id = $1`, id) == 0 {
			return fault.NotFound.Mark(lang.Errorf("There is no rule %q.", id))
		}
		return nil
	})
}
