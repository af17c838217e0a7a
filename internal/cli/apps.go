package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/miniapp"
)

func (k *keel) apps() *cobra.Command {
	onOne := []*cobra.Command{
		k.appLog(), k.callApp(),
		k.switchApp("enable ID", lang.T("Switch an app on"), true), k.switchApp("disable ID", lang.T("Switch an app off"), false), k.rollBackApp(), k.removeApp(),
	}
	for _, cmd := range onOne {
		cmd.ValidArgsFunction = firstArg(k.completeApps)
	}
	return group(&cobra.Command{Use: "app", Short: lang.T("Write, install and keep Mini Apps and extensions")},
		append([]*cobra.Command{newApp(), k.checkApp(), k.installApp(), k.listApps()}, onOne...)...)
}

func (k *keel) completeApps(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return offer(k, cmd, (*client.Client).Apps, func(a miniapp.App) (string, string) { return a.ID, a.Manifest.Name.String() })
}

// warnIfUnused says why what a command has just done shows no effect.
func warnIfUnused(a miniapp.App) {
	switch a.Status {
	case miniapp.Held:
		complain(lang.Errorf("%s is not in use until Keel starts without --safe.", a.ID))
	case miniapp.Off, miniapp.Broken:
		complain(lang.Errorf("%s is off; `keel app enable %[1]s` switches it on.", a.ID))
	case miniapp.On, miniapp.Removed:
	}
}

func (k *keel) listApps() *cobra.Command {
	return listing(k, "list", lang.T("List the apps and extensions, with why one is off"), lang.T("There are no apps; `keel app new` starts one."),
		(*client.Client).Apps, func(a miniapp.App) []string {
			line, origin := view.Page{}.Line, a.Origin
			if a.Builtin {
				origin = lang.T("built in")
			}
			return []string{a.ID, a.Manifest.Version, word.Of(a.Status), line(a.Manifest.Name.String()), line(cmp.Or(a.Problem, origin))}
		})
}

func (k *keel) appLog() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "log ID", Short: lang.T("Print what an app has printed, and its errors"), Args: takesID(1, 1)}
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		log, err := k.connect(cmd).AppLog(cmd.Context(), args[0])
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(log)
		case len(log.Lines) == 0:
			fmt.Fprintln(os.Stderr, lang.T("Its log is empty."))
		}
		for _, line := range log.Lines {
			fmt.Println(line.At.Local().Format(time.DateTime), view.Clean(line.Text))
		}
		return nil
	}
	return cmd
}

func (k *keel) callApp() *cobra.Command {
	return &cobra.Command{
		Use:     "call ID TOOL [JSON]",
		Short:   lang.T("Call one of an app's tools, and print its result"),
		Example: `  keel app call reading add '{"title": "Middlemarch"}'`,
		Args:    takesID(2, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			arguments := []byte(append(args, "{}")[2])
			if err := json.Unmarshal(arguments, new(map[string]any)); err != nil {
				return fault.Invalid.Mark(lang.Errorf("The arguments are not a JSON object: %w", err))
			}
			value, err := k.connect(cmd).CallApp(cmd.Context(), args[0], args[1], arguments)
			if err != nil {
				return err
			}
			var text string
			if json.Unmarshal(value, &text) != nil {
				text = string(value)
			}
			if text != "" {
				_, err = fmt.Println(view.Clean(text))
			}
			return err
		},
	}
}

func (k *keel) switchApp(use, help string, on bool) *cobra.Command {
	return &cobra.Command{Use: use, Short: help, Args: takesID(1, 1), RunE: func(cmd *cobra.Command, args []string) error {
		a, err := k.connect(cmd).EnableApp(cmd.Context(), args[0], on)
		if err == nil && on {
			warnIfUnused(a)
		}
		return err
	}}
}

func (k *keel) rollBackApp() *cobra.Command {
	cmd := &cobra.Command{Use: "rollback ID", Short: lang.T("Go back to the version before, or forward again"), Args: takesID(1, 1)}
	data := cmd.Flags().Bool("data", false, lang.T("also if that version has a database of its own"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a, err := k.connect(cmd).RollBackApp(cmd.Context(), args[0], *data)
		if err == nil {
			fmt.Println(lang.T("%s is now at version %s.", a.ID, a.Manifest.Version))
			warnIfUnused(a)
		}
		return err
	}
	return cmd
}

func (k *keel) removeApp() *cobra.Command {
	cmd := &cobra.Command{Use: "remove ID", Short: lang.T("Remove an app, and keep its data for a later install"), Args: takesID(1, 1)}
	data := cmd.Flags().Bool("data", false, lang.T("delete its data too"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := k.connect(cmd).RemoveApp(cmd.Context(), args[0], *data)
		if err != nil {
			return err
		}
		if _, gone := k.connect(cmd).App(cmd.Context(), args[0]); gone == nil { // One with no data leaves nothing.
			fmt.Fprintln(os.Stderr, lang.T("Its data is kept; `keel app remove %s --data` deletes it.", args[0]))
		}
		return nil
	}
	return cmd
}
