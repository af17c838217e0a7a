package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/api"
	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/store"
	"keel/internal/transcript"
	"keel/internal/workspace"
)

const listedTime = "2006-01-02 15:04"

func (k *keel) session() *cobra.Command {
	return group(&cobra.Command{Use: "session", Short: lang.T("List, read and tidy up sessions")},
		k.listSessions(), k.showSession(), k.renameSession(), k.forkSession(), k.exportSession(), k.deleteSession(), k.emptyTrash(),
		k.tidySessions("pin", lang.T("Keep sessions at the top of the web app's list"), func(on *bool) api.Tidying { return api.Tidying{Pinned: on} }),
		k.tidySessions("archive", lang.T("Put sessions away, or bring them back"), func(on *bool) api.Tidying { return api.Tidying{Archived: on} }),
		k.tidySessions("trash", lang.T("Stop sessions and have them deleted in 30 days, or bring them back"), func(on *bool) api.Tidying { return api.Tidying{Trashed: on} }))
}

// onSession returns a command whose one argument is a session.
func (k *keel) onSession(use, short string, run func(ctx context.Context, c *client.Client, args []string) error) *cobra.Command {
	return &cobra.Command{
		Use:               use,
		Short:             short,
		Args:              takesID(1, 1),
		ValidArgsFunction: firstArg(k.completeSessions),
		RunE:              func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), k.connect(cmd), args) },
	}
}

func (k *keel) listSessions() *cobra.Command {
	var (
		filter journal.Filter
		most   uint16
		pinned bool
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "list [WORD...]",
		Short: lang.T("List sessions, newest first"),
		RunE: func(cmd *cobra.Command, words []string) error {
			if filter.Words = strings.Join(words, " "); cmd.Flags().Changed("pinned") {
				filter.Pinned = &pinned
			}
			page, err := gather(int(most), func(cursor string, limit int) (store.Page[journal.Session], error) {
				filter.Cursor, filter.Limit = cursor, limit
				return k.connect(cmd).Sessions(cmd.Context(), filter)
			})
			if err != nil {
				return err
			}
			return printList(page, asJSON, lang.T("There are no sessions."), sessionRow)
		},
	}
	cmd.Flags().BoolVar(&filter.Archived, "archived", false, lang.T("list the archived ones instead"))
	cmd.Flags().BoolVar(&filter.Trashed, "trashed", false, lang.T("list the trash instead"))
	cmd.Flags().BoolVar(&pinned, "pinned", false, lang.T("list only the pinned ones"))
	cmd.Flags().StringVar(&filter.Agent, "agent", "", lang.T("list only those with the agent of this `NAME`"))
	cmd.Flags().StringVar(&filter.ProjectID, "project", "", lang.T("list only those of the project with this `ID`"))
	cmd.Flags().Uint16Var(&most, "limit", offered, lang.T("list at most `N`; 0 lists all"))
	completeFlag(cmd, "agent", k.completeAgents)
	completeFlag(cmd, "project", k.completeProjects)
	jsonFlag(cmd, &asJSON)
	return cmd
}

func sessionRow(s journal.Session) []string {
	state, dir := "", s.Dir
	if s.Waiting {
		state = lang.T("waiting")
	} else if s.Busy {
		state = lang.T("busy")
	}
	if user := filepath.Clean(workspace.Home()); workspace.Contains(user, dir) {
		dir = filepath.Join("~", dir[len(user):])
	}
	return []string{s.ID, s.ActiveAt.Local().Format(listedTime), state, dir, s.Title}
}

// A record is a session with all that was said in it.
type record struct {
	journal.Session
	Turns []transcript.Turn `json:"turns"`
}

func (k *keel) showSession() *cobra.Command {
	var asJSON bool
	cmd := k.onSession("show ID", lang.T("Print a session's turns"), func(ctx context.Context, c *client.Client, args []string) error {
		r, err := readRecord(ctx, c, args[0])
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(r)
		}
		r.print(view.For(os.Stdout))
		return nil
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}

func readRecord(ctx context.Context, c *client.Client, id string) (record, error) {
	session, err := c.Session(ctx, id)
	if err != nil {
		return record{}, err
	}
	turns, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[transcript.Turn], error) {
		page, err := c.Transcript(ctx, id, cursor, limit)
		slices.Reverse(page.Items) // The pages go back in time, so their turns must too.
		return store.Page[transcript.Turn]{Items: page.Items, Next: page.Next}, err
	})
	slices.Reverse(turns.Items)
	return record{session, turns.Items}, err
}

func (r record) print(page view.Page) {
	fmt.Println(view.Stack(page.Paint(view.Bold, page.Text(r.Title)), page.Paint(view.Dim, page.Text(r.Dir))))
	for _, turn := range r.Turns {
		heading := lang.T("Turn %d, %s", turn.Number, turn.At.Local().Format(listedTime))
		fmt.Printf("\n%s\n%s\n", page.Paint(view.Dim, heading), page.Turn(turn))
		if turn.Wait != nil {
			fmt.Println(page.Card(*turn.Wait))
		} else if turn.Status.Active() {
			fmt.Println(page.Paint(view.Dim, page.Text(lang.T("This turn has not finished."))))
		}
	}
}

func (k *keel) renameSession() *cobra.Command {
	cmd := k.onSession("rename ID TITLE", lang.T("Give a session a title"), func(ctx context.Context, c *client.Client, args []string) error {
		_, err := c.ChangeSession(ctx, args[0], journal.Changed{Title: new(strings.Join(args[1:], " "))})
		return err
	})
	cmd.Args = takesID(2, math.MaxInt)
	return cmd
}

// tidySessions returns a command that turns a setting on for sessions, or with --undo off.
func (k *keel) tidySessions(name, short string, set func(on *bool) api.Tidying) *cobra.Command {
	var undo bool
	cmd := k.onSession(name+" ID...", short, func(ctx context.Context, c *client.Client, args []string) error {
		var failures []error
		tidying := set(new(!undo))
		for tidying.IDs = range slices.Chunk(args, largestPage) {
			tidied, err := c.Tidy(ctx, tidying)
			if err != nil {
				return err
			}
			for _, id := range slices.Sorted(maps.Keys(tidied.Failed)) {
				failures = append(failures, errors.New(tidied.Failed[id]))
			}
		}
		return errors.Join(failures...)
	})
	cmd.Args, cmd.ValidArgsFunction = takesID(1, math.MaxInt), k.completeSessions
	cmd.Flags().BoolVar(&undo, "undo", false, lang.T("do the opposite"))
	return cmd
}

func (k *keel) emptyTrash() *cobra.Command {
	return &cobra.Command{
		Use:   "empty-trash",
		Short: lang.T("Delete every session in the trash for good"),
		Args:  takes(0, 0),
		RunE:  func(cmd *cobra.Command, _ []string) error { return k.connect(cmd).EmptyTrash(cmd.Context()) },
	}
}

func (k *keel) exportSession() *cobra.Command {
	return k.onSession("export ID", lang.T("Print a session as Markdown"), func(ctx context.Context, c *client.Client, args []string) error {
		return c.Export(ctx, args[0], os.Stdout)
	})
}

func (k *keel) forkSession() *cobra.Command {
	var turn uint
	cmd := k.onSession("fork ID", lang.T("Copy a session, and print the copy's id"), func(ctx context.Context, c *client.Client, args []string) error {
		fork, err := c.Fork(ctx, args[0], int(turn))
		if err == nil {
			fmt.Println(fork.ID)
		}
		return err
	})
	cmd.Flags().UintVar(&turn, "turn", 0, lang.T("copy only the first `N` turns"))
	return cmd
}

func (k *keel) deleteSession() *cobra.Command {
	return k.onSession("delete ID", lang.T("Delete a session for good"), func(ctx context.Context, c *client.Client, args []string) error {
		return c.DeleteSession(ctx, args[0])
	})
}
