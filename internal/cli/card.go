package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/card"
	"keel/internal/client"
	"keel/internal/lang"
	"keel/internal/store"
	"keel/internal/team"
)

func (k *keel) card() *cobra.Command {
	return group(&cobra.Command{Use: "card", Short: lang.T("Read and change a project's board")},
		k.listCards(), k.showCard(), k.addCard(), k.editCard(), k.moveCard(), k.pinCard(), k.linkCard(), k.assignCard(), k.deleteCard())
}

func (k *keel) listCards() *cobra.Command {
	var asJSON bool
	var status string
	cmd := &cobra.Command{Use: "list", Short: lang.T("List the cards"), Args: takes(0, 0)}
	cmd.Flags().StringVar(&status, "status", "", lang.T("only those with this `STATUS`: active, done or archived"))
	jsonFlag(cmd, &asJSON)
	return k.inProject(cmd, func(ctx context.Context, c *client.Client, project string, _ []string) error {
		page, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[team.ProjectCard], error) {
			return c.Cards(ctx, project, card.Status(status), cursor, limit)
		})
		if err != nil {
			return err
		}
		return printList(page, asJSON, lang.T("There are no cards; ask the leader for some."), team.ProjectCard.Row)
	})
}

func (k *keel) addCard() *cobra.Command {
	var wanted card.NewCard
	cmd := &cobra.Command{Use: "add TITLE", Short: lang.T("Add a card, and print its number"), Args: takes(1, math.MaxInt)}
	cmd.Flags().StringVar(&wanted.Spec, "spec", "", lang.T("give it this `TEXT` as its spec"))
	return k.inProject(cmd, func(ctx context.Context, c *client.Client, project string, args []string) error {
		wanted.Title = strings.Join(args, " ")
		added, err := c.AddCard(ctx, project, wanted)
		if err == nil {
			_, err = fmt.Println(added.Number)
		}
		return err
	})
}

type cardAction func(ctx context.Context, c client.Card, rest []string) (team.ProjectCard, error)

// onCard returns a command whose first argument is a card's number, and which prints the card as it is afterwards.
func (k *keel) onCard(use, short string, least, most int, act cardAction) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: use, Short: short, Args: takes(least, most), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			number, err := card.Parse(args[0])
			if err != nil {
				return err
			}
			now, err := act(cmd.Context(), k.connect(cmd).Card(number), args[1:])
			return printDescribed(now, asJSON, err)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (k *keel) showCard() *cobra.Command {
	return k.onCard("show NUMBER", lang.T("Show a card, with its workers and links"), 1, 1, func(ctx context.Context, c client.Card, _ []string) (team.ProjectCard, error) {
		return c.Get(ctx)
	})
}

func (k *keel) editCard() (cmd *cobra.Command) {
	var title, spec string
	var revision int
	cmd = k.onCard("edit NUMBER", lang.T("Change a card's title or spec, by default in your editor"), 1, 1, func(ctx context.Context, c client.Card, _ []string) (team.ProjectCard, error) {
		read, err := c.Get(ctx)
		if err != nil {
			return read, err
		}
		edit := card.CardEdit{Revision: cmp.Or(revision, read.Revision), Title: ifGiven(cmd, "title", &title), Spec: ifGiven(cmd, "spec", &spec)}
		if edit.Title == nil && edit.Spec == nil {
			return editCardAsText(ctx, c, read, edit.Revision)
		}
		return c.Edit(ctx, edit)
	})
	cmd.Flags().StringVar(&title, "title", "", lang.T("give it this `TEXT` as its title"))
	cmd.Flags().StringVar(&spec, "spec", "", lang.T("give it this `TEXT` as its spec"))
	cmd.Flags().IntVar(&revision, "revision", 0, lang.T("refuse unless its revision is still this `NUMBER`"))
	return cmd
}

// editCardAsText has the title as the first line, and the spec below it.
func editCardAsText(ctx context.Context, c client.Card, now team.ProjectCard, revision int) (team.ProjectCard, error) {
	load := func() (string, error) { return now.Title + "\n\n" + now.Spec + "\n", nil }
	err := editText(ctx, fmt.Sprintf("card-%d.md", now.Number), load, func(text string) (err error) {
		title, spec, _ := strings.Cut(strings.TrimSpace(text), "\n")
		now, err = c.Edit(ctx, card.CardEdit{Revision: revision, Title: &title, Spec: &spec})
		return err
	})
	return now, err
}

func (k *keel) moveCard() *cobra.Command {
	var to card.CardMove
	cmd := k.onCard("move NUMBER active|done|archived", lang.T("Move a card to the end of a column, or in front of another"), 2, 2, func(ctx context.Context, c client.Card, rest []string) (team.ProjectCard, error) {
		to.Status = card.Status(rest[0])
		return c.Move(ctx, to)
	})
	cmd.Flags().IntVar(&to.Before, "before", 0, lang.T("put it in front of the card with this `NUMBER`"))
	return cmd
}

// withRemove gives a command the flag that has it undo what it does.
func withRemove(cmd *cobra.Command, remove *bool) *cobra.Command {
	cmd.Flags().BoolVar(remove, "remove", false, lang.T("take that away instead"))
	return cmd
}

func (k *keel) pinCard() *cobra.Command {
	var remove bool
	return withRemove(k.onCard("pin NUMBER", lang.T("Keep a card at the top of its column"), 1, 1, func(ctx context.Context, c client.Card, _ []string) (team.ProjectCard, error) {
		return c.Pin(ctx, !remove)
	}), &remove)
}

func (k *keel) linkCard() *cobra.Command {
	var remove bool
	return withRemove(k.onCard("link NUMBER URL [TITLE]", lang.T("Add a link to a card"), 2, math.MaxInt, func(ctx context.Context, c client.Card, rest []string) (team.ProjectCard, error) {
		if remove {
			return c.Unlink(ctx, rest[0])
		}
		return c.Link(ctx, card.CardLink{URL: rest[0], Title: strings.Join(rest[1:], " ")})
	}), &remove)
}

func (k *keel) assignCard() *cobra.Command {
	var remove bool
	return withRemove(k.onCard("assign NUMBER WORKER [ROLE]", lang.T("Put a worker in a slot of a card"), 2, 3, func(ctx context.Context, c client.Card, rest []string) (team.ProjectCard, error) {
		if remove {
			return c.Free(ctx, rest[0])
		}
		return c.Assign(ctx, team.CardSlot{Worker: rest[0], Role: strings.Join(rest[1:], "")})
	}), &remove)
}

func (k *keel) deleteCard() *cobra.Command {
	return &cobra.Command{
		Use: "delete NUMBER", Short: lang.T("Delete a card for good"), Args: takes(1, 1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			number, err := card.Parse(args[0])
			if err != nil {
				return err
			}
			return k.connect(cmd).Card(number).Delete(cmd.Context())
		},
	}
}
