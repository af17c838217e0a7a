package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/lang"
)

// takes accepts a number of arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return lang.Errorf("Write it as: %s", cmd.UseLine())
		}
		return nil
	}
}

// takesID is takes for a command whose first argument is an id.
func takesID(least, most int) cobra.PositionalArgs {
	return cobra.MatchAll(takes(least, most), func(_ *cobra.Command, args []string) error { return checkID(args[0]) })
}

// onID returns a command whose one argument is a name or an id that is not completed.
func (k *keel) onID(use, short string, run func(ctx context.Context, c *client.Client, id string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: takesID(1, 1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), k.connect(cmd), args[0]) },
	}
}

// checkID refuses what a shell variable that is not set leaves of an id.
func checkID(id string) error {
	if id == "" {
		return fault.Invalid.Mark(lang.Errorf("The id is empty; if it comes from a variable, check that it is set."))
	}
	return nil
}

// group makes a command hold others. Left to itself, cobra would answer a
// mistyped one with help and success.
func group(cmd *cobra.Command, members ...*cobra.Command) *cobra.Command {
	cmd.AddCommand(members...)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return lang.Errorf("`%s` has no command %q.", cmd.CommandPath(), args[0])
		}
		return nil
	}
	return cmd
}

// translateHelp puts what cobra itself adds to the help into the owner's language.
func translateHelp(root *cobra.Command) {
	root.PersistentFlags().BoolP("help", "h", false, lang.T("show this help"))
	root.Flags().BoolP("version", "v", false, lang.T("print the version"))
	root.SetUsageFunc(printUsage)
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Short, cmd.Long = lang.T("Show the help of a command"), ""
			cmd.Args = func(_ *cobra.Command, topic []string) error {
				_, _, err := root.Find(topic)
				return err
			}
		case "completion":
			cmd.Short, cmd.Long = lang.T("Print the completion script for a shell"), ""
			for _, shell := range group(cmd).Commands() {
				shell.Short = lang.T("Print the completion script for %s", shell.Name())
			}
		}
	}
}

// printUsage is code, because a template would keep the linker from pruning methods.
func printUsage(cmd *cobra.Command) error {
	section := func(title, body string) string {
		if body == "" {
			return ""
		}
		return title + "\n" + body
	}
	usage := "  " + cmd.UseLine()
	var commands [][]string
	for _, member := range cmd.Commands() {
		if !member.Hidden {
			commands = append(commands, []string{"", member.Name(), member.Short})
		}
	}
	if len(commands) > 0 {
		usage += "\n  " + cmd.CommandPath() + " COMMAND"
	}
	cmd.InitDefaultHelpFlag()
	_, err := fmt.Fprint(cmd.OutOrStderr(), view.Spaced(
		section(lang.T("Usage:"), usage),
		section(lang.T("Examples:"), cmd.Example),
		section(lang.T("Commands:"), columns(commands)),
		section(lang.T("Flags:"), cmd.Flags().FlagUsagesWrapped(view.For(os.Stdout).Width)),
	))
	return err
}
