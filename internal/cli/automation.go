package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/automation"
	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/store"
	"keel/internal/transcript"
)

func (k *keel) automation() *cobra.Command {
	return group(&cobra.Command{Use: "automation", Aliases: []string{"automations"}, Short: lang.T("Run work at set times, or when a webhook is called")},
		k.listAutomations(), k.addAutomation(),
		k.onAutomation("show", lang.T("Show an automation, and its latest execution"), true, showAutomation),
		k.editAutomation(), k.automationHistory(), k.runAutomation(),
		k.onAutomation("stop", lang.T("Stop what an automation is running or has queued"), false, stopAutomation),
		k.onAutomation("pause", lang.T("Keep an automation from firing"), true, func(ctx context.Context, a chosenAutomation) error {
			return a.report(a.client.PauseAutomation(ctx, a.ID))
		}),
		k.onAutomation("resume", lang.T("Let an automation fire again, from its next slot"), true, func(ctx context.Context, a chosenAutomation) error {
			return a.report(a.client.ResumeAutomation(ctx, a.ID))
		}),
		k.onAutomation("remove", lang.T("Delete an automation, with its history"), false, func(ctx context.Context, a chosenAutomation) error {
			return a.client.RemoveAutomation(ctx, a.ID)
		}),
		k.automationSecret(),
	)
}

// A chosenAutomation is the one that a command was given.
type chosenAutomation struct {
	automation.Automation
	client *client.Client
	asJSON bool
}

// onAutomation returns a command that takes an automation's name or id.
func (k *keel) onAutomation(verb, short string, hasJSON bool, run func(context.Context, chosenAutomation) error) *cobra.Command {
	var a chosenAutomation
	cmd := &cobra.Command{
		Use: verb + " NAME|ID", Short: short, Args: takesID(1, 1), ValidArgsFunction: firstArg(k.completeAutomations),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			a.client = k.connect(cmd)
			if a.Automation, err = automation.Find(cmd.Context(), args[0], a.client.Automation, a.client.Automations); err != nil {
				return err
			}
			return run(cmd.Context(), a)
		},
	}
	if hasJSON {
		jsonFlag(cmd, &a.asJSON)
	}
	return cmd
}

func (k *keel) completeAutomations(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	all := func(c *client.Client, ctx context.Context, cursor string, limit int) (store.Page[automation.Automation], error) {
		return c.Automations(ctx, automation.Filter{}, cursor, limit)
	}
	return offer(k, cmd, all, func(a automation.Automation) (string, string) { return a.ID, a.Name })
}

// report says how an automation stands after a change.
func (a chosenAutomation) report(changed automation.Automation, err error) error {
	if err != nil {
		return err
	}
	defer warnOf(changed)
	if a.asJSON {
		return printJSON(changed)
	}
	_, err = fmt.Println(view.Clean(changed.Summary()))
	return err
}

// warnOf says why an automation that is due will not fire, if it will not.
func warnOf(a automation.Automation) {
	if a.Warning != "" && !a.Paused && a.State != automation.Over {
		fmt.Fprintln(os.Stderr, "keel:", view.Clean(a.Warning))
	}
}

func (k *keel) listAutomations() *cobra.Command {
	var (
		filter automation.Filter
		due    automation.Automation
	)
	list := func(c *client.Client, ctx context.Context, cursor string, limit int) (store.Page[automation.Automation], error) {
		page, err := c.Automations(ctx, filter, cursor, limit)
		if i := slices.IndexFunc(page.Items, func(a automation.Automation) bool { return !a.Paused && a.State != automation.Over }); i >= 0 {
			due = page.Items[i]
		}
		return page, err
	}
	cmd := listing(k, "list [WORD...]", lang.T("List the automations, or those whose name holds the words"), lang.T("No automations were found; `keel automation add` makes one."),
		list, func(a automation.Automation) []string {
			return []string{a.ID, word.Of(a.State), fmt.Sprintf("%.40s", a.Name), a.NextWords, a.Words}
		})
	cmd.Args = cobra.ArbitraryArgs
	cmd.PreRun = func(_ *cobra.Command, words []string) { filter.Words = strings.Join(words, " ") }
	cmd.PostRun = func(*cobra.Command, []string) { warnOf(due) }
	cmd.Flags().StringVar(&filter.Only, "only", "", lang.T("list one `KIND`: current, which may fire again, or over"))
	completeFlag(cmd, "only", cobra.FixedCompletions([]string{"current", "over"}, ordered))
	return cmd
}

// showAutomation names each setting by its flag.
func showAutomation(ctx context.Context, a chosenAutomation) error {
	defer warnOf(a.Automation)
	if a.asJSON {
		return printJSON(a.Automation)
	}
	rows := [][]string{{"id", a.ID}}
	add := func(name, value string) {
		for line := range strings.Lines(transcript.Visible(value)) {
			rows, name = append(rows, []string{name, strings.TrimSuffix(line, "\n")}), ""
		}
	}
	for _, setting := range recipeSettings(&a.Recipe) {
		add(setting.flag, *setting.value)
	}
	add("webhook", map[bool]string{true: "true"}[a.Webhook])
	add("quiet", map[bool]string{true: "true"}[a.Quiet])
	if a.Retries != nil {
		add("retries", fmt.Sprint(*a.Retries))
	}
	for _, grant := range a.Grants {
		add("grant", string(grant))
	}
	for _, denial := range a.Denials {
		add("denied", string(denial))
	}
	add("guest-of", a.GuestOf)
	var latest string
	if a.Last != nil {
		whole, err := a.client.Execution(ctx, a.Last.ID)
		if err != nil {
			return err
		}
		latest = view.Stack(lang.T("Its latest execution:"), executionInFull(whole))
	}
	_, err := fmt.Println(view.Spaced(view.Clean(a.Summary()), columns(rows), latest))
	return err
}

func (k *keel) automationSecret() *cobra.Command {
	var rotate bool
	cmd := k.onAutomation("secret", lang.T("Print the address and the secret of an automation's webhook"), true, func(ctx context.Context, a chosenAutomation) error {
		hook, err := a.client.Hook(ctx, a.ID, rotate)
		if err != nil {
			return err
		}
		defer warnOf(a.Automation)
		if a.asJSON {
			return printJSON(hook)
		}
		_, err = fmt.Println(columns([][]string{{"url", hook.URL}, {"secret", hook.Secret}}))
		return err
	})
	cmd.Flags().BoolVar(&rotate, "rotate", false, lang.T("make a new secret, which ends the old one"))
	return cmd
}
