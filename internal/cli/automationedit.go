package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"keel/internal/automation"
	"keel/internal/channel"
	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/permission"
)

// A recipeSetting is a text in a recipe, and its flag.
type recipeSetting struct {
	flag  string
	value *string
	// rivals names a set of settings of which a recipe has only one.
	rivals string
	help   string
}

func recipeSettings(r *automation.Recipe) []recipeSetting {
	return []recipeSetting{
		{"at", &r.At, "when", lang.T("fire once, at a `TIME` such as 18:00, \"2027-03-01 18:00\" or +20m")},
		{"every", &r.Every, "when", lang.T("fire at an `INTERVAL` such as 90m or 1d")},
		{"cron", &r.Cron, "when", lang.T("fire by a cron `LINE` such as \"0 9 * * 1-5\"")},
		{"timezone", &r.Timezone, "", lang.T("the `ZONE` of --at and --cron, if not the server's")},
		{"text", &r.Text, "what", lang.T("send this `TEXT` as written")},
		{"prompt", &r.Prompt, "what", lang.T("give this `TEXT` to an agent, and send its answer")},
		{"check", &r.Check, "", lang.T("run this `COMMAND` first, and skip the slot if it exits with 1 or prints what it did last time")},
		{"to", (*string)(&r.To), "", lang.T("send to this `ADDRESS`: web, session:ID, ACCOUNT or ACCOUNT:CHAT")},
		{"agent", &r.Agent, "", lang.T("run as the agent with this `NAME`")},
		{"project", &r.ProjectID, "where", lang.T("work in the project with this `ID`")},
		{"dir", &r.Dir, "where", lang.T("work in this `DIR`; empty is the default workspace")},
		{"model", &r.Model, "", lang.T("use this `PROVIDER/MODEL`")},
		{"mode", (*string)(&r.Mode), "", lang.T("its `MODE`: read-only, ask or auto")},
		{"timeout", &r.Timeout, "", lang.T("the `TIME` that each attempt may take, if not 10m")},
		{"catch-up", &r.CatchUp, "", lang.T("the `TIME` by which a slot may start late, if not 12h")},
	}
}

// recipeFlags holds what was typed, which is laid over a recipe.
type recipeFlags struct {
	cmd     *cobra.Command
	typed   automation.Recipe
	retries int
	grants  []string
}

func (f *recipeFlags) bind(k *keel, cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.SortFlags = false
	for _, setting := range recipeSettings(&f.typed) {
		flags.StringVar(setting.value, setting.flag, "", setting.help)
	}
	flags.IntVar(&f.retries, "retries", 0, lang.T("try `N` more times after a failure, if not 2"))
	flags.StringArrayVar(&f.grants, "grant", nil, lang.T("allow a `TARGET` such as net:example.com unasked; may be repeated"))
	flags.BoolVar(&f.typed.Quiet, "quiet", false, lang.T("send nothing when the agent has nothing to say"))
	flags.BoolVar(&f.typed.Webhook, "webhook", false, lang.T("fire on a signed request too"))
	completeFlag(cmd, "agent", k.completeAgents)
	completeFlag(cmd, "project", k.completeProjects)
	completeFlag(cmd, "to", k.completeAddresses)
	completeFlag(cmd, "dir", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
	completeFlag(cmd, "mode", cobra.FixedCompletions([]string{"read-only", "ask", "auto"}, ordered))
}

func (k *keel) completeAddresses(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	accounts, directive := offer(k, cmd, (*client.Client).Channels, func(a channel.Account) (string, string) { return a.ID, "" })
	return append([]cobra.Completion{"web"}, accounts...), directive
}

// over returns a recipe with the flags that were given. One that has a value
// displaces its rivals, so that --cron needs no --every "" beside it.
func (f *recipeFlags) over(r automation.Recipe) (_ automation.Recipe, err error) {
	given, typed := f.cmd.Flags().Changed, recipeSettings(&f.typed)
	for i, setting := range recipeSettings(&r) {
		displaces := func(other recipeSetting) bool { return other.rivals == setting.rivals && *other.value != "" }
		if given(setting.flag) || setting.rivals != "" && slices.ContainsFunc(typed, displaces) {
			*setting.value = *typed[i].value
		}
	}
	if given("quiet") || f.typed.Text != "" {
		r.Quiet = f.typed.Quiet
	}
	if given("webhook") {
		r.Webhook = f.typed.Webhook
	}
	if given("retries") {
		r.Retries = &f.retries
	}
	if given("grant") {
		r.Grants = nil
	}
	for _, text := range slices.DeleteFunc(f.grants, func(text string) bool { return text == "" }) {
		grant, err := fromHere(permission.Target(text))
		if err != nil {
			return r, err
		}
		r.Grants = append(r.Grants, grant)
	}
	if f.typed.Dir != "" {
		r.Dir, err = filepath.Abs(f.typed.Dir)
	}
	return r, err
}

func (k *keel) addAutomation() *cobra.Command {
	var (
		flags  recipeFlags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use: "add NAME", Short: lang.T("Make an automation that works in this directory, and print its id"),
		Example: `  keel automation add Plants --at 18:00 --text "Water the plants" --to telegram
  keel automation add Tests --cron "0 9 * * 1-5" --quiet --prompt "Run the tests, and tell me of failures"`,
		Args: takes(1, 1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			r := automation.Recipe{Name: args[0]}
			if r.Dir, err = workingDir(); err != nil {
				return err
			}
			if r, err = flags.over(r); err != nil {
				return err
			}
			a, err := k.connect(cmd).AddAutomation(cmd.Context(), r)
			if err != nil {
				return err
			}
			defer warnOf(a)
			if a.Dir != "" && (a.Prompt != "" || a.Check != "") {
				k.warnIfUnfit(a.Dir)
			}
			if asJSON {
				return printJSON(a)
			}
			fmt.Fprintln(os.Stderr, view.Clean(a.Summary()))
			_, err = fmt.Println(a.ID)
			return err
		},
	}
	flags.bind(k, cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (k *keel) editAutomation() *cobra.Command {
	var flags recipeFlags
	cmd := k.onAutomation("edit", lang.T("Change what the flags name; an empty value clears a setting"), true, func(ctx context.Context, a chosenAutomation) error {
		given := flags.cmd.Flags()
		if n := given.NFlag(); n == 0 || n == 1 && given.Changed("json") {
			return fault.Invalid.Mark(lang.Errorf("Give a flag for each thing to change, such as --every 2h."))
		}
		if given.Changed("name") {
			a.Name = flags.typed.Name
		}
		r, err := flags.over(a.Recipe)
		if err != nil {
			return err
		}
		return a.report(a.client.ReplaceAutomation(ctx, a.ID, r))
	})
	cmd.Flags().StringVar(&flags.typed.Name, "name", "", lang.T("its new `NAME`"))
	flags.bind(k, cmd)
	return cmd
}
