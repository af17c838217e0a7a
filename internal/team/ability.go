package team

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"log/slog"
	"strings"
	"sync"

	"keel/internal/agent"
	"keel/internal/card"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/prompt"
	"keel/internal/snip"
	"keel/internal/tool"
)

//go:embed leader.txt
var toLeaders string

const (
	toWorkers = "You are %q, a worker in this project's team. Its leader gives you tasks, and your final answer to each is your report: " +
		"say what you did, what you checked and what is left. Other workers share this directory, so change only what your task needs. The user may also talk to you."
	offerHandbooks = "This project has no LEADER.md or SLOTS.md, which would hold your standing instructions and your workers' roles. " +
		"Once, after doing what the user asked, offer in a line to write them. Call set_up_handbooks if they agree, and with decline if they refuse."
	// factsBytes is the most that one input carries of a card.
	factsBytes = 8 << 10
)

// Ability gives leaders and workers their tools and instructions, and any session of a project the cards that its messages name.
// A session with a post is never a fork, so its family is its own id.
func (t *Teams) Ability() agent.Ability {
	tools := map[journal.Post]func() []tool.Tool{journal.Leader: sync.OnceValue(t.leaderTools), journal.Worker: sync.OnceValue(t.workerTools)}
	return agent.Ability{
		Kit: func(session journal.Created) (kit tool.Kit) {
			if its := tools[session.Post]; its != nil {
				kit.Core = its()
			}
			return kit
		},
		Inherent: true,
		Sections: t.sections,
		Expand:   t.expand,
	}
}

func (t *Teams) sections(session journal.Created) (sections []prompt.Section) {
	var err error
	switch session.Post {
	case journal.Leader:
		sections, err = t.briefLeader(context.Background(), session)
	case journal.Worker:
		sections, err = t.briefWorker(context.Background(), session)
	default:
	}
	if err != nil {
		slog.Error("a team's instructions are incomplete", "session", session.Family, "error", err)
	}
	for i := range sections {
		sections[i].Text = t.Engine.Vault.Redact(sections[i].Text)
	}
	return sections
}

func (t *Teams) briefLeader(ctx context.Context, session journal.Created) ([]prompt.Section, error) {
	sections, books := []prompt.Section{{Name: "leader", Text: toLeaders}}, t.shelf.of(session)
	if books.missing() {
		declined, err := t.declined(ctx, session.Project)
		if err == nil && !declined {
			sections = append(sections, prompt.Section{Name: "handbooks", Text: offerHandbooks})
		}
		return sections, err
	}
	var roles strings.Builder
	for _, role := range books.roles {
		fmt.Fprintf(&roles, "- %s (%s): %.300s\n", role.Name, cmp.Or(role.Model, "your model"), plain(role.Instructions))
	}
	sections = withHandbook(sections, books.leader, "# Your handbook, from LEADER.md", books.leader.Text)
	return withHandbook(sections, books.slots, "# Your workers' roles, from SLOTS.md", roles.String()), nil
}

func withHandbook(sections []prompt.Section, h Handbook, heading, text string) []prompt.Section {
	if h.Problem != "" {
		heading, text = h.Name+" is not in use. Tell the user why:", h.Problem
	}
	if text = strings.TrimSpace(text); text == "" {
		return sections
	}
	return append(sections, prompt.Section{Name: h.Name, Text: heading + "\n" + text})
}

func (t *Teams) briefWorker(ctx context.Context, session journal.Created) ([]prompt.Section, error) {
	w, err := t.hired(ctx, session.Family)
	if w.SessionID == "" {
		return nil, err
	}
	sections := []prompt.Section{{Name: "worker", Text: fmt.Sprintf(toWorkers, w.Name)}}
	if w.Role == "" {
		return sections, nil
	}
	books := t.shelf.of(session)
	role, _ := books.role(w.Role)
	return withHandbook(sections, books.slots, "# Your role", w.Role+"\n"+role.Instructions), nil
}

// expand puts what changes on the input, so that the system prompt stays as providers have cached it.
func (t *Teams) expand(session journal.Created, input journal.Input) (_ journal.Input, err error) {
	if session.Project == "" || input.Call != nil {
		return input, nil
	}
	ctx, numbers := context.Background(), card.Mentioned(input.Text)
	var w Teammate
	switch session.Post {
	case journal.Leader:
		err = t.refuseFormer(ctx, session.Family)
	case journal.Worker:
		if w, err = t.hired(ctx, session.Family); err == nil && input.Model == "" {
			input.Model, err = t.modelOf(ctx, session, w)
		}
	default:
	}
	if err != nil || input.Compact {
		return input, err
	}
	notes := []string{input.ForModel}
	if input.ByAgent && input.Source == fromLeader {
		notes = append(notes, "[Keel: That is from your leader, and not from the user.]")
	}
	if w.Card != 0 {
		numbers = append([]int{w.Card}, numbers...)
	}
	for i, number := range numbers {
		if i > 0 && number == w.Card {
			continue
		}
		note, err := t.noteOn(ctx, session.Project, number, number == w.Card)
		if err != nil {
			return input, err
		}
		notes = append(notes, note)
	}
	input.ForModel = strings.TrimSpace(strings.Join(notes, "\n"))
	return input, nil
}

func (t *Teams) noteOn(ctx context.Context, project string, number int, own bool) (string, error) {
	c, err := t.cardOf(ctx, project, card.Ref(number))
	if fault.KindOf(err) == fault.NotFound {
		return fmt.Sprintf("[Keel: This project has no card #%d.]", number), nil
	}
	which := "A card that the message names"
	if own {
		which = "Your card"
	}
	return fmt.Sprintf("[Keel: %s, as it is now.]\n%s", which, snip.Ends(c.Facts(), factsBytes, " […] ")), err
}

// modelOf returns the model of a worker's next turn: its role's, or else its leader's. One that the user chose for its session outranks both.
func (t *Teams) modelOf(ctx context.Context, session journal.Created, w Teammate) (string, error) {
	own, err := t.Engine.Journal.Session(ctx, session.Family)
	if err != nil || own.Model != "" {
		return "", err
	}
	if role, _ := t.shelf.of(session).role(w.Role); role.Model != "" {
		return role.Model, nil
	}
	leader, err := t.incumbent(ctx, session.Project)
	return leader.Model, err
}
