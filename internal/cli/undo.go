package cli

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"keel/internal/api"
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
		Use:   "undo [PATH...]",
		Short: lang.T("Put back the files that the latest run in this directory changed, or only some"),
		Args:  cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx, c := cmd.Context(), k.connect(cmd)
			dir, err := workingDir()
			if err == nil && cmd.Flags().Changed("session") {
				err = checkID(session)
			}
			if err != nil {
				return err
			}
			if slices.Contains(paths, "") {
				return lang.Errorf("An empty path names no file.")
			} else if len(paths) == 0 {
				paths = []string{""}
			}
			for _, path := range paths { // Each may be another run's.
				wish := api.NewUndo{Partly: rest}
				if path != "" {
					if !filepath.IsAbs(path) && session == "" {
						path = filepath.Join(dir, path)
					}
					wish.Paths = []string{path}
				}
				latest, err := c.Undoable(ctx, session, dir, path)
				if err != nil {
					return err
				}
				undone, err := c.Undo(ctx, latest.RunID, wish)
				if err != nil {
					return err
				}
				fmt.Println(view.Clean(undo.Describe(latest.Turn, undone)))
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&session, "session", "", lang.T("undo in the session with this `ID`"))
	cmd.Flags().BoolVar(&rest, "rest", false, lang.T("leave the files that have changed since, and undo the rest"))
	completeFlag(cmd, "session", k.completeSessions)
	return cmd
}
