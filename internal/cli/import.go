package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/fault"
	"keel/internal/importer"
	"keel/internal/lang"
)

func (k *keel) importChats() *cobra.Command {
	var (
		to     importer.Filing
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: lang.T("Import ChatGPT's data export, or move in from OpenClaw, PicoClaw or Molibot"),
		Args:  takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			info, err := os.Stat(args[0])
			if err == nil && !info.Mode().IsRegular() {
				err = lang.Errorf("%s is not a file. Give the export's .zip, or the conversations.json in it.", args[0])
			}
			if err != nil {
				return fault.Invalid.Mark(err)
			}
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			report, err := k.connect(cmd).ImportChatGPT(cmd.Context(), io.NewSectionReader(file, 0, info.Size()), to)
			if err != nil {
				return err
			}
			return printImport(report, asJSON)
		},
	}
	cmd.Flags().StringVar(&to.ProjectID, "project", "", lang.T("put the conversations in the project with this `ID`"))
	cmd.Flags().StringVar(&to.Agent, "agent", "", lang.T("give the conversations to the agent with this `NAME`"))
	completeFlag(cmd, "agent", k.completeAgents)
	cmd.Flags().StringVar((*string)(&to.Retention), "retention", "", lang.T("give the conversations this `RETENTION`: no_memory, not_searchable or turn_only"))
	jsonFlag(cmd, &asJSON)
	cmd.AddCommand(k.moveIn()...)
	return cmd
}

func printImport(report importer.ArchiveReport, asJSON bool) (err error) {
	if asJSON {
		err = printJSON(report)
	} else {
		for _, problem := range report.Problems {
			fmt.Fprintln(os.Stderr, view.Clean(problem.Title+": "+problem.Error))
		}
		_, err = fmt.Println(lang.T("Conversations imported: %d (messages: %d). Here already: %d. Empty: %d. Failed: %d.",
			report.Imported, report.Messages, report.Present, report.Empty, report.Failed))
	}
	if err == nil && report.Failed > 0 {
		return errReported
	}
	return err
}
