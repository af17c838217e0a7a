package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/lang"
	"keel/internal/undo"
)

func (k *keel) undo() *cobra.Command {
	var (
		session string
		rest    bool
	)
	cmd := &cobra.Command{
		Use:   "undo",
		Short: lang.T("Put back the files that the latest run in this directory wrote"),
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, c := cmd.Context(), k.connect(cmd)
			dir, err := workingDir()
			if err == nil && cmd.Flags().Changed("session") {
				err = checkID(session)
			}
			if err != nil {
				return err
			}
			latest, err := c.Undoable(ctx, session, dir)
			if err != nil {
				return err
			}
			undone, err := c.Undo(ctx, latest.RunID, rest)
			if err == nil {
				fmt.Println(view.Clean(undo.Describe(latest.Turn, undone)))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&session, "session", "", lang.T("undo in the session with this `ID`"))
	cmd.Flags().BoolVar(&rest, "rest", false, lang.T("leave the files that have changed since, and undo the rest"))
	completeFlag(cmd, "session", k.completeSessions)
	return cmd
}
