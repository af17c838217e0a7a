package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/lang"
	"keel/internal/setup"
	"keel/internal/store"
)

func (k *keel) models() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "models [PROVIDER]",
		Short:             lang.T("List the models that your providers offer"),
		Args:              takes(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			page, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[setup.Model], error) {
				return k.connect(cmd).Discover(cmd.Context(), strings.Join(args, ""), cursor, limit)
			})
			if err != nil {
				return err
			}
			return printList(page, asJSON, lang.T("No provider offers a model; `keel setup` adds one."), modelRow)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func modelRow(m setup.Model) []string {
	row := []string{m.Name, "", m.Error}
	if m.Window > 0 {
		row[1] = fmt.Sprintf("%dk", m.Window/1000)
	}
	if m.Price.Input > 0 {
		row[2] = lang.T("$%.4g in, $%.4g out, for a million tokens", m.Price.Input, m.Price.Output)
	}
	return row
}
