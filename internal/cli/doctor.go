package cli

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/doctor"
	"keel/internal/lang"
	"keel/internal/lang/word"
)

func (k *keel) doctor() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: lang.T("Check the config, the store, the sandbox and each model"),
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := k.connect(cmd).Doctor(cmd.Context())
			if err != nil {
				if k.unusable != nil || cmd.Context().Err() != nil {
					return err
				}
				report = doctor.Unstarted(k.home, err)
			}
			if asJSON {
				err = printJSON(report)
			} else {
				printReport(report)
			}
			if err == nil && !report.OK {
				return errReported
			}
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printReport(report doctor.Checkup) {
	for _, check := range report.Checks {
		mark := "✓"
		if !check.OK {
			mark = "✗"
		} else if check.Warning {
			mark = "!"
		}
		const column = 8
		name := word.Of(check.Name)
		fmt.Println(mark, name+strings.Repeat(" ", max(0, column-ansi.StringWidth(name))), view.Clean(check.Detail))
	}
}
