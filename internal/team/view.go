package team

import (
	"cmp"
	"context"
	"slices"

	"keel/internal/card"
	"keel/internal/journal"
	"keel/internal/project"
	"keel/internal/store"
)

// A ProjectBranch is a project with its team, as the tree shows it.
type ProjectBranch struct {
	Project project.Project `json:"project"`
	Light   Light           `json:"light" enum:"needs_you,running,unread,idle" doc:"The most urgent of its leader's and its workers'."`
	Leader  Teammate        `json:"leader"`
	Workers []Teammate      `json:"workers" nullable:"false" doc:"Oldest first."`
}

// A Team is all that there is to know of one project's.
type Team struct {
	ProjectBranch
	Former       []Teammate   `json:"former_leaders" nullable:"false" doc:"Latest first. They can be read, and refuse messages with 409."`
	Roles        []WorkerRole `json:"roles" nullable:"false" doc:"From SLOTS.md."`
	RolesProblem string       `json:"roles_problem,omitempty" doc:"Why there are none, if SLOTS.md is malformed or cannot be read."`
	Undelivered  int          `json:"undelivered_reports" doc:"How many wait for the leader to be idle."`
}

// Handbooks are a project's two.
type Handbooks struct {
	Leader   Handbook `json:"leader"`
	Slots    Handbook `json:"slots"`
	Declined bool     `json:"declined" doc:"The user has asked not to be offered them."`
	Offer    bool     `json:"offer" doc:"Whether to offer to set them up: there is neither, and they have not been declined."`
}

// A ProjectCard is a card with its workers.
type ProjectCard struct {
	card.Card
	Slots []Teammate `json:"slots" nullable:"false" doc:"Each binds a role to a worker. A closed card has none."`
}

// Tree lists the projects with their teams. It reads no handbook.
func (t *Teams) Tree(ctx context.Context, cursor string, limit int) (store.Page[ProjectBranch], error) {
	projects, err := t.Projects.List(ctx, cursor, limit)
	if err != nil {
		return store.Page[ProjectBranch]{}, err
	}
	branches, err := t.branches(ctx, "", projects.Items)
	return store.Page[ProjectBranch]{Items: branches, Next: projects.Next}, err
}

// branches gives a leader to any project that lacks one. only is the id of the project if there is just one, or else "".
func (t *Teams) branches(ctx context.Context, only string, projects []project.Project) ([]ProjectBranch, error) {
	leaders, err := t.teammates(ctx, presentLeaders, only)
	staff, unread := t.teammates(ctx, workers, only)
	if err = cmp.Or(err, unread); err != nil {
		return nil, err
	}
	branches := make([]ProjectBranch, len(projects))
	for i, p := range projects {
		b := ProjectBranch{Project: p, Workers: []Teammate{}}
		if found := slices.IndexFunc(leaders, func(m Teammate) bool { return m.project == p.ID }); found >= 0 {
			b.Leader = leaders[found]
		} else if s, err := t.Leader(ctx, p.ID); err != nil {
			return nil, err
		} else {
			b.Leader = Teammate{SessionID: s.ID, Name: s.Title, Agent: s.Agent, Light: Idle, CreatedAt: s.CreatedAt}
		}
		b.Project.LeaderID, b.Light = b.Leader.SessionID, b.Leader.Light
		for _, w := range staff {
			if w.project == p.ID {
				b.Workers, b.Light = append(b.Workers, w), b.Light.or(w.Light)
			}
		}
		branches[i] = b
	}
	return branches, nil
}

// Team returns one project's.
func (t *Teams) Team(ctx context.Context, id string) (team Team, err error) {
	p, err := t.Projects.Get(ctx, id)
	if err != nil {
		return team, err
	}
	branches, err := t.branches(ctx, id, []project.Project{p})
	if err != nil {
		return team, err
	}
	team.ProjectBranch, team.Roles = branches[0], []WorkerRole{}
	if place, err := t.place(ctx, id); err != nil {
		team.RolesProblem = err.Error()
	} else {
		books := t.shelf.of(place)
		team.Roles, team.RolesProblem = append(team.Roles, books.roles...), books.slots.Problem
	}
	if team.Former, err = t.teammates(ctx, formerLeaders, id); err != nil {
		return team, err
	}
	slices.Reverse(team.Former)
	team.Undelivered, _, err = store.One(ctx, t.DB, store.Column[int], `SELECT count(*) FROM reports WHERE project_id = $1`, id)
	return team, err
}

// place returns where a project's leader works, once it is known that the directory answers.
func (t *Teams) place(ctx context.Context, id string) (journal.Created, error) {
	if _, err := t.Projects.Place(ctx, id, ""); err != nil {
		return journal.Created{}, err
	}
	leader, err := t.Leader(ctx, id)
	return placeOf(leader), err
}

// Handbooks returns a project's.
func (t *Teams) Handbooks(ctx context.Context, id string) (Handbooks, error) {
	place, err := t.place(ctx, id)
	if err != nil {
		return Handbooks{}, err
	}
	books := t.shelf.of(place)
	declined, err := t.declined(ctx, id)
	return Handbooks{books.leader, books.slots, declined, books.missing() && !declined}, err
}

// withSlots returns cards of one project with their workers.
func (t *Teams) withSlots(ctx context.Context, project string, cards ...card.Card) ([]ProjectCard, error) {
	staff, err := t.teammates(ctx, workers, project)
	shown := make([]ProjectCard, len(cards))
	for i, c := range cards {
		shown[i] = ProjectCard{c, slices.DeleteFunc(slices.Clone(staff), func(w Teammate) bool { return w.Card != c.Number })}
	}
	return shown, err
}

// showing returns what turns the outcome of a change to a card into that card with its workers.
func (t *Teams) showing(ctx context.Context) func(card.Card, error) (ProjectCard, error) {
	return func(c card.Card, err error) (ProjectCard, error) {
		if err != nil {
			return ProjectCard{}, err
		}
		shown, err := t.withSlots(ctx, c.ProjectID, c)
		return shown[0], err
	}
}

// Cards lists a project's.
func (t *Teams) Cards(ctx context.Context, id string, wanted card.Listing, cursor string, limit int) (page store.Page[ProjectCard], err error) {
	if err := t.Projects.Check(ctx, id); err != nil {
		return page, err
	}
	cards, err := t.cards.List(ctx, id, wanted, cursor, limit)
	if page.Next = cards.Next; err == nil {
		page.Items, err = t.withSlots(ctx, id, cards.Items...)
	}
	return page, err
}
