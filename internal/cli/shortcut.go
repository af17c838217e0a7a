package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/client"
	"keel/internal/lang"
	"keel/internal/shortcut"
	"keel/internal/store"
)

func (k *keel) shortcut() *cobra.Command {
	return group(&cobra.Command{Use: "shortcut", Short: lang.T("Keep prompts that /NAME sends in a project")},
		k.setShortcut(), k.listShortcuts(), k.removeShortcut())
}

// inProject makes a command work on the project that its flag names, or else on this directory's.
func (k *keel) inProject(cmd *cobra.Command, run func(ctx context.Context, c *client.Client, project string, args []string) error) *cobra.Command {
	id := cmd.Flags().String("project", "", lang.T("the project with this `ID`, and not this directory's"))
	completeFlag(cmd, "project", k.completeProjects)
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var named []string
		if cmd.Flags().Changed("project") {
			named = []string{*id}
		}
		p, err := k.chosenProject(cmd, named...)
		if err != nil {
			return err
		}
		return run(cmd.Context(), k.connect(cmd), p.ID, args)
	}
	return cmd
}

func (k *keel) setShortcut() *cobra.Command {
	var w shortcut.Wording
	cmd := &cobra.Command{
		Use:     "set NAME [PROMPT]",
		Short:   lang.T("Make a shortcut or change it; with no prompt, read one that is piped in"),
		Example: lang.T("  keel project shortcut set review \"Review {{file}} for {{concern}}\""),
		Args:    takesID(1, 2),
	}
	cmd.Flags().StringVar(&w.Description, "description", "", lang.T("the `TEXT` that completion and /help show"))
	return k.inProject(cmd, func(ctx context.Context, c *client.Client, project string, args []string) (err error) {
		if w.Prompt = strings.Join(args[1:], ""); len(args) == 1 {
			if w.Prompt, err = withPiped(ctx, ""); err != nil {
				return err
			}
		}
		s, err := c.PutShortcut(ctx, project, args[0], w)
		if err == nil {
			fmt.Println(shortcutRow(s)[0])
		}
		return err
	})
}

func (k *keel) listShortcuts() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "list", Short: lang.T("List the shortcuts"), Args: takes(0, 0)}
	jsonFlag(cmd, &asJSON)
	return k.inProject(cmd, func(ctx context.Context, c *client.Client, project string, _ []string) error {
		page, err := shortcutsOf(ctx, c, project)
		if err != nil {
			return err
		}
		return printList(page, asJSON, lang.T("There are no shortcuts; `keel project shortcut set` makes one."), shortcutRow)
	})
}

func shortcutsOf(ctx context.Context, c *client.Client, project string) (store.Page[shortcut.Shortcut], error) {
	return gather(math.MaxInt, func(cursor string, limit int) (store.Page[shortcut.Shortcut], error) {
		return c.Shortcuts(ctx, project, cursor, limit)
	})
}

func shortcutRow(s shortcut.Shortcut) []string {
	return []string{"/" + s.Name + " " + s.Args, s.Summary()}
}

func (k *keel) removeShortcut() *cobra.Command {
	cmd := &cobra.Command{Use: "remove NAME", Short: lang.T("Delete a shortcut"), Args: takesID(1, 1)}
	return k.inProject(cmd, func(ctx context.Context, c *client.Client, project string, args []string) error {
		return c.RemoveShortcut(ctx, project, args[0])
	})
}
