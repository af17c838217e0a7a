package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"keel/internal/card"
	"keel/internal/tool"
)

// cardOf returns a card of one project. To an agent, those of the others do not exist.
func (t *Teams) cardOf(ctx context.Context, project string, number card.Ref) (card.Card, error) {
	c, err := t.cards.Get(ctx, int(number))
	if err == nil && c.ProjectID != project {
		return card.Card{}, card.Missing(c.Number)
	}
	return c, err
}

type createArgs struct {
	inward
	Title string `json:"title"`
	Spec  string `json:"spec,omitempty" doc:"All that its workers must know, and what done means"`
}

func (t *Teams) createCard(_ context.Context, call leading, args createArgs) (string, error) {
	c, err := t.cards.Create(call.leader.ProjectID, call.Key, card.NewCard{Title: args.Title, Spec: args.Spec})
	return "Created card " + c.Heading(), err
}

type listArgs struct {
	inward
	Status card.Status `json:"status,omitempty" enum:"active,done,archived"`
}

func (t *Teams) listCards(ctx context.Context, call leading, args listArgs) (string, error) {
	const most = 200
	page, err := t.Cards(ctx, call.leader.ProjectID, card.Listing{Status: args.Status, Brief: true}, "", most)
	var lines []string
	for _, c := range page.Items {
		lines = append(lines, c.Heading()+c.staffing("; "))
	}
	if page.Next != "" {
		lines = append(lines, "There are more.")
	}
	return cmp.Or(strings.Join(lines, "\n"), "There are no cards."), err
}

func (c ProjectCard) staffing(separator string) (text string) {
	for _, w := range c.Slots {
		w.Card = 0
		text += separator + "worker " + w.line() + ", " + w.state()
	}
	return text
}

type cardArgs struct {
	inward
	Card card.Ref `json:"card"`
}

func (t *Teams) readCard(ctx context.Context, call leading, args cardArgs) (string, error) {
	c, err := t.showing(ctx)(t.cardOf(ctx, call.leader.ProjectID, args.Card))
	return c.Facts() + c.staffing("\n"), err
}

type updateArgs struct {
	inward
	Card     card.Ref    `json:"card"`
	Revision int         `json:"revision,omitempty" doc:"As you read it; needed to change the title, spec or status"`
	Title    *string     `json:"title,omitempty"`
	Spec     *string     `json:"spec,omitempty"`
	Status   card.Status `json:"status,omitempty" enum:"active,done,archived"`
	Pinned   *bool       `json:"pinned,omitempty"`
	Before   card.Ref    `json:"before,omitempty" doc:"Move it in front of this card"`
}

func (t *Teams) updateCard(ctx context.Context, call leading, args updateArgs) (string, error) {
	c, err := t.cardOf(ctx, call.leader.ProjectID, args.Card)
	if err == nil && (args.Title != nil || args.Spec != nil || args.Status != "") {
		if args.Revision == 0 {
			return "", errors.New("nothing was changed: give the revision at which you read the card, so that no edit of the user's is lost")
		}
		c, err = t.cards.Edit(c.Number, call.Key, card.CardEdit{Revision: args.Revision, Title: args.Title, Spec: args.Spec, Status: args.Status})
	}
	if err == nil && args.Pinned != nil {
		c, err = t.cards.Pin(c.Number, *args.Pinned)
	}
	if err == nil && args.Before != 0 {
		if c, err = t.cards.Move(c.Number, card.CardMove{Before: int(args.Before)}); err != nil {
			err = fmt.Errorf("%w Any other change was made", err)
		}
	}
	return "Updated card " + c.Heading(), err
}

func (t *Teams) closeCard(ctx context.Context, call leading, args cardArgs) (string, error) {
	c, err := t.cardOf(ctx, call.leader.ProjectID, args.Card)
	if err == nil && c.Status == card.Active {
		c, err = t.cards.Move(c.Number, card.CardMove{Status: card.Done})
	}
	return "Closed card " + c.Heading(), err
}

type assignArgs struct {
	inward
	Worker string   `json:"worker"`
	Card   card.Ref `json:"card,omitempty"`
	Role   string   `json:"role,omitempty"`
}

func (t *Teams) assignWorker(ctx context.Context, call leading, args assignArgs) (string, error) {
	w, err := t.worker(ctx, call.leader.ProjectID, args.Worker)
	switch {
	case err != nil:
		return "", err
	case args.Card == 0:
		return fmt.Sprintf("%q has no card now.", w.Name), t.unseat(w, w.Card)
	}
	return fmt.Sprintf("%q is on card #%d, and gets it with its next task.", w.Name, args.Card), t.seat(call.leader, w, int(args.Card), args.Role)
}

type linkArgs struct {
	inward
	Card card.Ref `json:"card"`
	card.CardLink
	Remove bool `json:"remove,omitempty"`
}

func (t *Teams) linkCard(ctx context.Context, call leading, args linkArgs) (string, error) {
	c, err := t.cardOf(ctx, call.leader.ProjectID, args.Card)
	if err == nil && args.Remove {
		c, err = t.cards.Unlink(c.Number, args.URL)
	} else if err == nil {
		c, err = t.cards.Link(c.Number, args.CardLink)
	}
	return linked(c), err
}

func linked(c card.Card) string { return fmt.Sprintf("Card #%d has %d links.", c.Number, len(c.Links)) }

// ownCardArgs may name the card, as models like to, but it can only be the worker's own.
type ownCardArgs struct {
	inward
	Card card.Ref `json:"card,omitempty"`
}

type ownLinkArgs struct {
	inward
	Card card.Ref `json:"card,omitempty"`
	card.CardLink
}

func (t *Teams) workerTools() []tool.Tool {
	return []tool.Tool{
		tool.New("read_card", "Read your card as it is now.", tool.ReadOnly, func(ctx context.Context, env tool.Env, args ownCardArgs) (tool.Result, error) {
			c, err := t.ownCard(ctx, env, args.Card)
			return resultOf(c.Facts(), err)
		}),
		tool.New("link_card", "Add a link to your card, such as a pull request's.", tool.Idempotent, func(ctx context.Context, env tool.Env, args ownLinkArgs) (tool.Result, error) {
			c, err := t.ownCard(ctx, env, args.Card)
			if err == nil && env.Workspace.ReadOnly {
				err = errReadOnly
			} else if err == nil {
				c, err = t.cards.Link(c.Number, args.CardLink)
			}
			return resultOf(linked(c), err)
		}),
	}
}

// ownCard returns the one that a worker has at this moment.
func (t *Teams) ownCard(ctx context.Context, env tool.Env, named card.Ref) (card.Card, error) {
	switch w, err := t.hired(ctx, env.Session); {
	case err != nil:
		return card.Card{}, err
	case w.Card == 0:
		return card.Card{}, errors.New("you have no card now, so nothing was done")
	case named != 0 && int(named) != w.Card:
		return card.Card{}, fmt.Errorf("only card #%d is yours, so nothing was done. Put what concerns #%d in your answer", w.Card, named)
	default:
		return t.cards.Get(ctx, w.Card)
	}
}
