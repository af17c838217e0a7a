// Package memory keeps what Keel knows of its owner, and recalls it. A memory's
// text is in this package's tables alone: journals refer to it by id and version,
// so deleting it leaves no copy.
package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"keel/internal/cluster"
	"keel/internal/config"
	"keel/internal/engine"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
)

const (
	// Longest is the most characters in a memory.
	Longest = 1000
	// lastYear is how people write "never". No later one can be put in JSON.
	lastYear = 9999
)

// A Shelf holds the memories.
type Shelf struct {
	DB     *store.DB
	Engine *engine.Engine
	Config *config.Store
	// CheckProject reports why there is no project with an id.
	CheckProject func(ctx context.Context, id string) error
	// Changed is told that memories may have.
	Changed func()
	// Erasers are given each wording of a memory in the transaction that deletes it, to erase their own copies.
	Erasers []func(tx *store.Tx, text string)

	index index
	// forgetIndex resets it on every node.
	forgetIndex func()
}

// A Kind says what sort of thing a memory is.
type Kind string

// The kinds.
const (
	Preference Kind = "preference"
	Fact       Kind = "fact"
	Event      Kind = "event"
	// Workflow is a way of working.
	Workflow Kind = "workflow"
)

// A Scope says which sessions are given a memory: all, a project's or an agent's. It is never a channel.
type Scope string

// Owner is the scope of every session that is the owner's own.
const Owner Scope = "owner"

// OfProject returns the scope of a project's sessions.
func OfProject(id string) Scope { return Scope("project:" + id) }

// OfAgent returns the scope of an agent's sessions.
func OfAgent(name string) Scope { return Scope("agent:" + name) }

// ScopesOf returns those that a session is given. A guest gets none.
func ScopesOf(session journal.Created) []Scope {
	if session.Guest {
		return nil
	}
	return []Scope{Owner, OfAgent(session.Agent), OfProject(session.Project)}
}

// ScopeFor returns the scope that a model means by "owner", "project" or "agent" in a session.
// A session with no project has only the owner to give it to.
func ScopeFor(word string, session journal.Created) Scope {
	switch {
	case word == "project" && session.Project != "":
		return OfProject(session.Project)
	case word == "agent" && session.Post != journal.Room: // A room's own agent never answers in it.
		return OfAgent(session.Agent)
	}
	return Owner
}

// A State says whether a memory is in use.
type State string

// The states. Only kept memories are recalled.
const (
	Kept       State = "kept"
	Candidate  State = "candidate"
	Superseded State = "superseded"
	// Expired is never stored: it is a kept one whose time has passed.
	Expired State = "expired"
)

// An Author says who wrote a memory down.
type Author string

// The authors.
const (
	ByUser       Author = "user"
	ByAgent      Author = "agent"
	ByReflection Author = "reflection"
	ByImport     Author = "import"
)

// Content is all that is chosen about a memory.
type Content struct {
	Text      string    `json:"text" doc:"At most 1,000 characters."`
	Kind      Kind      `json:"kind,omitempty" enum:"preference,fact,event,workflow" doc:"The default is fact."`
	Scope     Scope     `json:"scope,omitempty" maxLength:"200" doc:"owner (the default), project:ID or agent:NAME."`
	Pinned    bool      `json:"pinned,omitempty" doc:"Every turn in its scope is given it."`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Replaces  string    `json:"replaces,omitempty" maxLength:"100" doc:"The id of the memory that it supersedes once it is kept."`
}

// Provenance says where a memory came from.
type Provenance struct {
	Author    Author `json:"author" enum:"user,agent,reflection,import"`
	SessionID string `json:"session_id,omitempty"`
	Turn      int    `json:"turn,omitempty" doc:"The number of the turn in that session."`
	Title     string `json:"title,omitempty" doc:"That session's."`
	Gone      bool   `json:"gone,omitempty" doc:"That session or turn has been deleted."`
}

func (p Provenance) run() journal.RunID { return journal.RunID{Session: p.SessionID, Number: p.Turn} }

// A Memory is one thing that Keel knows, or proposes to.
type Memory struct {
	ID string `json:"id"`
	Content
	State         State      `json:"state" enum:"kept,candidate,superseded,expired"`
	Source        Provenance `json:"source"`
	Reviewed      bool       `json:"reviewed" doc:"Whether the owner wrote, kept or edited it."`
	Doubt         Doubt      `json:"doubt,omitempty" enum:"outside,unwatched,forget,scope" doc:"Why a candidate can never be kept unreviewed."`
	DoubtWords    string     `json:"doubt_words,omitempty"`
	ReplacesText  string     `json:"replaces_text,omitempty"`
	TakesPin      bool       `json:"takes_pin,omitempty" doc:"The one that it replaces is pinned, and so will it be once it is kept."`
	SupersededBy  string     `json:"superseded_by,omitempty"`
	SuccessorText string     `json:"superseded_by_text,omitempty" doc:"Empty if that one has been deleted."`
	Version       int        `json:"version" doc:"It counts the wordings."`
	Times         int        `json:"times" doc:"How often it has been saved. A duplicate is merged."`
	CreatedAt     time.Time  `json:"created_at"`
	WordedAt      time.Time  `json:"worded_at"`

	n      int64
	tokens int
}

func invalid(err error) error { return fault.Invalid.Mark(err) }

// settle returns content as it is stored, or why it cannot be. What is as it was in the old one is not judged again.
func (s *Shelf) settle(ctx context.Context, c, old Content) (Content, error) {
	c.Text = strings.TrimSpace(strings.Map(visible, strings.ReplaceAll(c.Text, "\r\n", "\n")))
	c.Kind, c.Scope = cmp.Or(c.Kind, Fact), cmp.Or(c.Scope, Owner)
	if c.ExpiresAt.Year() >= lastYear {
		c.ExpiresAt = time.Time{}
	}
	switch {
	case c.Text == "":
		return c, invalid(lang.Errorf("A memory needs a text, such as \"I am vegetarian.\""))
	case utf8.RuneCountInString(c.Text) > Longest:
		return c, fault.TooLarge.Mark(lang.Errorf("A memory has at most %d characters. Split it, or put it in USER.md or a skill.", Longest))
	case strings.ContainsFunc(c.Text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }):
		return c, invalid(lang.Errorf("A memory is plain text, with no control characters."))
	case !slices.Contains([]Kind{Preference, Fact, Event, Workflow}, c.Kind):
		return c, invalid(lang.Errorf("There is no kind %.40q; choose preference, fact, event or workflow.", c.Kind))
	case !c.ExpiresAt.IsZero() && !c.ExpiresAt.Equal(old.ExpiresAt) && !c.ExpiresAt.After(time.Now()):
		return c, invalid(lang.Errorf("That memory would have expired already; give a later time, or none."))
	}
	if c.Text = s.Engine.Vault.Redact(c.Text); c.Scope == old.Scope {
		return c, nil
	}
	return c, invalid(s.checkScope(ctx, c.Scope))
}

// visible drops the characters by which a model would read other words than the owner has reviewed.
// The joiners stay, since Persian and emoji are spelled with them.
func visible(r rune) rune {
	if unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r) {
		return -1
	}
	return r
}

func (s *Shelf) checkScope(ctx context.Context, scope Scope) error {
	switch kind, name, _ := strings.Cut(string(scope), ":"); {
	case scope == Owner:
		return nil
	case kind == "project" && name != "":
		return s.CheckProject(ctx, name)
	case kind == "agent" && name != "":
		return s.Engine.Agents.Check(name)
	}
	return lang.Errorf("There is no scope %.60q; write owner, project:ID or agent:NAME.", scope)
}

// write changes memories, and sees that the next turn knows.
func (s *Shelf) write(change func(*store.Tx) error) error {
	defer s.Changed()
	defer s.forgetIndex()
	return s.DB.Write(change)
}

// Share must be called before the shelf is used, also on one machine.
func (s *Shelf) Share(node *cluster.Node) {
	s.forgetIndex = cluster.Signal(node, "memories", s.index.reset)
}
