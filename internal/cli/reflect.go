package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"keel/internal/lang"
	"keel/internal/reflection"
)

func (k *keel) reflect() *cobra.Command {
	var (
		session string
		wish    reflection.Wish
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "reflect",
		Short: lang.T("Propose memories from what you have written since last time"),
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkID(session); err != nil && cmd.Flags().Changed("session") {
				return err
			}
			var all reflection.Reflection
			for c, more := k.connect(cmd), true; more; {
				done, err := c.Reflect(cmd.Context(), session, wish)
				if err != nil {
					return err
				}
				all.Read, all.Proposed, all.Kept, more = all.Read+done.Read, all.Proposed+done.Proposed, all.Kept+done.Kept, done.More
			}
			if asJSON {
				return printJSON(all)
			}
			_, err := fmt.Println(all.Words())
			return err
		},
	}
	cmd.Flags().StringVar(&session, "session", "", lang.T("read only the session with this `ID`"))
	cmd.Flags().BoolVar(&wish.Imported, "imported", false, lang.T("also read imported and old conversations, which may take many requests"))
	completeFlag(cmd, "session", k.completeSessions)
	jsonFlag(cmd, &asJSON)
	return cmd
}
