package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/lang"
	"keel/internal/movein"
)

// moveIn returns a command for each program that can be moved from.
func (k *keel) moveIn() (commands []*cobra.Command) {
	for _, program := range movein.Programs() {
		wanted, asJSON := movein.MoveRequest{Program: program.ID, Dir: program.Dir}, false
		cmd := &cobra.Command{
			Use:   program.ID + " [DIR]",
			Short: lang.T("Import the agents, memory, skills, schedules, providers and channels of %s", program.Title),
			Args:  takes(0, 1),
			RunE: func(cmd *cobra.Command, args []string) (err error) {
				if len(args) > 0 {
					wanted.Dir = args[0]
				}
				if !strings.HasPrefix(wanted.Dir, "~") {
					if wanted.Dir, err = filepath.Abs(wanted.Dir); err != nil {
						return err
					}
				}
				report, err := k.connect(cmd).MoveIn(cmd.Context(), wanted)
				if err != nil {
					return err
				} else if asJSON {
					return printJSON(report)
				}
				_, err = fmt.Println(view.Clean(moveInWords(report)))
				return err
			},
		}
		cmd.Flags().BoolVar(&wanted.DryRun, "dry-run", false, lang.T("show the report, and change nothing"))
		jsonFlag(cmd, &asJSON)
		commands = append(commands, cmd)
	}
	return commands
}

func moveInWords(report movein.MoveReport) string {
	kinds := map[movein.Kind]string{
		movein.Provider: lang.T("provider"), movein.Model: lang.T("default model"), movein.Agent: lang.T("agent"),
		movein.Channel: lang.T("channel"), movein.User: lang.T("about you"), movein.Skill: lang.T("skill"),
		movein.Memory: lang.T("memories"), movein.Schedule: lang.T("schedule"), movein.File: lang.T("file"),
	}
	var text strings.Builder
	for _, group := range []struct {
		outcome movein.Outcome
		heading string
	}{
		{movein.Imported, lang.T("Imported: %d", report.Imported)},
		{movein.Present, lang.T("Already there: %d", report.Present)},
		{movein.SetAside, lang.T("Set aside: %d", report.SetAside)},
	} {
		fmt.Fprintln(&text, group.heading)
		for _, item := range report.Items {
			if item.Outcome == group.outcome {
				fmt.Fprintf(&text, "  %s: %s\n", kinds[item.Kind], itemWords(item))
			}
		}
	}
	if report.DryRun {
		text.WriteString(lang.T("This was a dry run, so nothing has changed."))
	}
	return strings.TrimSpace(text.String())
}

func itemWords(item movein.MovedItem) string {
	words := item.Name
	if item.Kind == movein.Memory {
		words += fmt.Sprintf(" (%d)", item.Count)
	} else if item.As != "" && item.As != item.Name {
		words += " → " + item.As
	}
	if item.Note != "" {
		words += "\n      " + item.Note
	}
	return words
}
