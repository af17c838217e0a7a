package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"keel/internal/agent"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/permission"
	"keel/internal/store"
	"keel/internal/tool"
)

// Ability gives the owner's sessions the tools of memory. No setting gives them to a guest.
// A subagent only reads: it never hears from the user, and its turn is none of theirs.
func (s *Shelf) Ability() agent.Ability {
	recall := sync.OnceValue(func() tool.Tool {
		return tool.New("recall", "Look in memory. It matches words, so try others, or the other language.", tool.ReadOnly, s.lookUp)
	})
	kit := sync.OnceValue(func() tool.Kit {
		return tool.Kit{Groups: []tool.Group{tool.Fixed("memory", "remember, recall, forget; keep a turn off the record",
			tool.New("remember", "Save one lasting thing about the user or their work, when they ask or it will clearly matter again.", tool.Idempotent, s.remember),
			recall(),
			tool.New("forget", "Delete a memory, when the user asks.", tool.Other, s.forgetForModel),
			tool.New("withhold", "Keep less of what was said, when the user asks you not to remember or keep it.", tool.Idempotent, s.withhold),
		)}}
	})
	return agent.Ability{Expand: heed, Kit: func(session journal.Created) tool.Kit {
		switch {
		case session.Guest:
			return tool.Kit{}
		case session.Depth > 0:
			return tool.Kit{Groups: []tool.Group{tool.Fixed("memory", "recall things about the user", recall())}}
		}
		return kit()
	}}
}

// untargeted calls touch nothing that a rule can be about.
type untargeted struct{}

func (untargeted) Targets() []permission.Target { return nil }

func runOf(env tool.Env) journal.RunID { return journal.RunID{Session: env.Session, Number: env.Run} }

type rememberArgs struct {
	untargeted
	Text     string `json:"text" doc:"A sentence that stands alone. Copy the user's own words where they do"`
	Kind     Kind   `json:"kind,omitempty" enum:"preference,fact,event,workflow"`
	Scope    string `json:"scope,omitempty" enum:"owner,project,agent" doc:"Who needs it: every session (the default), this project's, or only yours"`
	Pinned   bool   `json:"pinned,omitempty" doc:"Only for what applies to every turn, such as how to answer"`
	Until    string `json:"until,omitempty" doc:"The last day on which it holds: 2027-03-01"`
	Replaces string `json:"replaces,omitempty" doc:"The id of a memory that it makes untrue"`
}

func (s *Shelf) remember(ctx context.Context, env tool.Env, args rememberArgs) (_ tool.Result, err error) {
	d := Draft{
		Content: Content{Text: args.Text, Kind: args.Kind, Scope: ScopeFor(args.Scope, env.Created), Pinned: args.Pinned, Replaces: args.Replaces},
		Source:  Provenance{Author: ByAgent, SessionID: env.Turn.Session, Turn: env.Turn.Number},
	}
	if d.ExpiresAt, err = Until(args.Until); err == nil && d.Replaces != "" {
		err = s.checkScopeOf(ctx, env, d.Replaces)
	}
	ownWords := d.Text
	if d.Replaces != "" { // Those say nothing of which memory they outdate.
		ownWords = ""
	}
	if err == nil {
		d.Doubt, err = s.doubtOf(ctx, runOf(env), ownWords)
	}
	if err != nil {
		return tool.Result{}, err
	}
	switch m, err := s.Save(ctx, d); {
	case err != nil:
		return tool.Result{}, err
	case m.State == Candidate:
		return tool.Result{
			Text:   "It waits for the user's review, since this conversation holds text that they did not write.",
			Notice: lang.T("A memory waits for your review, on the Memory page or by /memory review."),
		}, nil
	default:
		return tool.Result{Text: "Saved as memory " + m.ID + "."}, nil
	}
}

// checkScopeOf reports that there is no memory with an id, unless a session could be given it.
func (s *Shelf) checkScopeOf(ctx context.Context, env tool.Env, id string) error {
	m, err := s.Get(ctx, id)
	if err == nil && !slices.Contains(ScopesOf(env.Created), m.Scope) {
		return noMemory(id)
	}
	return err
}

type recallArgs struct {
	untargeted
	Query string `json:"query" maxLength:"1000" doc:"Some words, or empty for the newest"`
}

func (s *Shelf) lookUp(ctx context.Context, env tool.Env, args recallArgs) (tool.Result, error) {
	const most = 20
	quotes, err := s.Related(ctx, env.Created, args.Query, most, false)
	for _, scope := range ScopesOf(env.Created) {
		if args.Query == "" && err == nil {
			var page store.Page[Memory]
			page, err = s.List(ctx, Selection{Scope: scope}, "", most)
			for _, m := range page.Items {
				quotes = append(quotes, (&card{id: m.ID, version: m.Version, tokens: m.tokens}).quote())
			}
		}
	}
	had, unread := s.quotesOf(ctx, runOf(env))
	fresh := slices.DeleteFunc(slices.Clone(quotes), func(q model.Quote) bool { return slices.Contains(had, q) })
	return tool.Result{Text: fmt.Sprintf("Memories found: %d", len(quotes)), Quotes: quotes, Recalled: len(fresh)}, cmp.Or(err, unread)
}

type forgetArgs struct {
	untargeted
	ID string `json:"id"`
}

// forgetForModel only sets a memory aside if a page or a file may have put the model up to it.
func (s *Shelf) forgetForModel(ctx context.Context, env tool.Env, args forgetArgs) (tool.Result, error) {
	err := s.checkScopeOf(ctx, env, args.ID)
	var doubt Doubt
	if err == nil {
		doubt, err = s.doubtOf(ctx, runOf(env), "")
	}
	if err != nil {
		return tool.Result{}, err
	}
	if doubt == "" {
		err = s.Delete(ctx, args.ID)
		return said("It is deleted.", "", err)
	}
	_, err = s.setAside(`id = $1`, args.ID)
	return said("It is out of use, and is deleted once the user confirms.", lang.T("A memory is out of use. /forget %s deletes it for good.", args.ID), err)
}

func said(text, notice string, err error) (tool.Result, error) {
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Text: text, Notice: notice}, nil
}
