package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/fault"
	"keel/internal/lang"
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
			if err == nil && !cmd.Flags().Changed("session") {
				session, err = latestIn(ctx, c, dir)
			}
			if err != nil {
				return err
			} else if session == "" {
				return fault.NotFound.Mark(lang.Errorf("There is nothing to undo."))
			}
			line := "/undo"
			if rest {
				line += " rest"
			}
			outcome, err := c.Command(ctx, session, line)
			if err == nil {
				fmt.Println(view.Clean(outcome.Text))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&session, "session", "", lang.T("undo in the session with this `ID`"))
	cmd.Flags().BoolVar(&rest, "rest", false, lang.T("leave the files that have changed since, and undo the rest"))
	completeFlag(cmd, "session", k.completeSessions)
	return cmd
}
