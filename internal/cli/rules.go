package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/permission"
	"keel/internal/store"
	"keel/internal/transcript"
	"keel/internal/workspace"
)

func (k *keel) rules() *cobra.Command {
	return group(&cobra.Command{Use: "rules", Aliases: []string{"grants"}, Short: lang.T("List, add and revoke grants and rules")},
		k.listRules(),
		k.addRule(permission.Allow, lang.T("Allow something with no question, and print the rule's id")),
		k.addRule(permission.Deny, lang.T("Deny something in every mode, and print the rule's id")),
		k.revokeRule())
}

func (k *keel) listRules() *cobra.Command {
	var session string
	list := func(c *client.Client, ctx context.Context, cursor string, limit int) (store.Page[permission.Rule], error) {
		return c.Rules(ctx, session, cursor, limit)
	}
	cmd := listing(k, "list", lang.T("List the grants and rules"), lang.T("There are no grants or rules."),
		list, func(r permission.Rule) []string {
			return []string{r.ID, word.Of(r.Effect), strings.TrimSpace(word.Of(r.Level) + " " + r.Owner), transcript.Visible(string(r.Target))}
		})
	cmd.Flags().StringVar(&session, "session", "", lang.T("list only those that bind the session with this `ID`"))
	completeFlag(cmd, "session", k.completeSessions)
	return cmd
}

func (k *keel) addRule(effect permission.Effect, short string) *cobra.Command {
	levels := []permission.Level{permission.Agent, permission.Project, permission.Session}
	cmd := &cobra.Command{
		Use:               string(effect) + " TARGET",
		Short:             short,
		Example:           fmt.Sprintf("  keel rules %[1]s net:example.com\n  keel rules %[1]s read:~/notes\n  keel rules %[1]s \"host:git push *\"", effect),
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			rule := permission.Rule{Effect: effect, Level: permission.Global, Target: permission.Target(args[0])}
			for _, level := range levels {
				if flag := cmd.Flag(string(level)); flag.Changed && rule.Level != permission.Global {
					return fault.Invalid.Mark(lang.Errorf("Give one of --agent, --project and --session."))
				} else if flag.Changed {
					rule.Level, rule.Owner = level, flag.Value.String()
				}
			}
			if effect == permission.Allow { // To deny a relative path is to deny it in every session's directory.
				if rule.Target, err = fromHere(rule.Target); err != nil {
					return err
				}
			}
			if rule, err = k.connect(cmd).AddRule(cmd.Context(), rule); err == nil {
				fmt.Println(rule.ID)
			}
			return err
		},
	}
	for _, level := range levels {
		cmd.Flags().String(string(level), "", lang.T("bind only the one with this `ID`"))
	}
	completeFlag(cmd, "project", k.completeProjects)
	completeFlag(cmd, "session", k.completeSessions)
	return cmd
}

// fromHere makes the path of a target absolute, if it has one.
func fromHere(t permission.Target) (permission.Target, error) {
	if kind := t.Kind(); kind != permission.Read && kind != permission.Write || t.Value() == "" || workspace.Expands(t.Value()) {
		return t, nil
	}
	path, err := filepath.Abs(t.Value())
	return t.Kind().Of(path), err
}

func (k *keel) revokeRule() *cobra.Command {
	return k.onID("revoke ID", lang.T("Take back a grant or a rule"), func(ctx context.Context, c *client.Client, id string) error { return c.Revoke(ctx, id) })
}
