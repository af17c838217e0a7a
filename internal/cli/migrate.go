package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"keel/internal/app"
	"keel/internal/fault"
	"keel/internal/lang"
)

func (k *keel) migrate() *cobra.Command {
	cmd := &cobra.Command{Use: "migrate --to URL", Short: lang.T("Move the database to PostgreSQL, for a cluster"), Args: takes(0, 0)}
	url := cmd.Flags().String("to", "", lang.T("the `URL` of an empty database"))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if k.unusable != nil {
			return k.unusable
		} else if *url == "" {
			return fault.Invalid.Mark(lang.Errorf("Say where to, as in `keel migrate --to postgres://USER:PASSWORD@HOST/NAME`."))
		}
		rows, kept, err := app.Migrate(cmd.Context(), k.home, *url)
		if err == nil {
			_, err = fmt.Println(lang.T("Rows moved and verified: %d. Keel now uses PostgreSQL; delete %s when you no longer want a way back.", rows, kept))
		}
		return err
	}
	return cmd
}
