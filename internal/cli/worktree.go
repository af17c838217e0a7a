package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/transcript"
	"keel/internal/worktree"
)

func (k *keel) worktree() *cobra.Command {
	row := func(w worktree.Worktree) []string { return []string{w.ID, w.Name, w.Origin, w.Line()} }
	return group(&cobra.Command{Use: "worktree", Short: lang.T("See, merge and discard the worktrees of subagents and workers")},
		listing(k, "list", lang.T("List the worktrees"), lang.T("There are no worktrees."), (*client.Client).Worktrees, row),
		&cobra.Command{Use: "diff ID", Short: lang.T("Show a worktree's work that is not merged"), Args: takesID(1, 1), RunE: func(cmd *cobra.Command, args []string) error {
			w, err := k.connect(cmd).Worktree(cmd.Context(), args[0])
			if err == nil {
				fmt.Fprintln(os.Stderr, view.Clean(w.Dir+": "+w.Line()))
				_, err = fmt.Println(view.Clean(w.Diff))
			}
			return err
		}},
		k.mergeWorktree(),
		&cobra.Command{Use: "discard ID", Short: lang.T("Throw a worktree's work away, for good"), Args: takesID(1, 1), RunE: func(cmd *cobra.Command, args []string) error {
			return k.connect(cmd).DiscardWorktree(cmd.Context(), args[0])
		}})
}

func (k *keel) mergeWorktree() *cobra.Command {
	var wanted worktree.Merging
	cmd := &cobra.Command{
		Use: "merge ID", Short: lang.T("Bring a worktree's work into your files"), Args: takesID(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c := k.connect(cmd)
			sent, err := c.MergeWorktree(cmd.Context(), args[0], wanted)
			if err != nil {
				return err
			}
			run, _ := journal.ParseRunID(sent.RunID) // The server made it.
			turn, err := watch(cmd.Context(), client.Conversation{Client: c, ID: run.Session}, sent, canAsk())
			if call := turn.Call(0); err == nil && turn.Status == journal.Completed && call != nil {
				if fmt.Println(view.Clean(call.Result)); call.Status != transcript.CallDone {
					return errReported
				}
			}
			return conclude(turn, err)
		},
	}
	cmd.Flags().BoolVar(&wanted.Markers, "markers", false, lang.T("write conflicts into the files, between git's markers"))
	return cmd
}
