package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/channel"
	"keel/internal/channel/markup"
	"keel/internal/client"
	"keel/internal/config/configapi"
	"keel/internal/fault"
	"keel/internal/lang"
)

func (k *keel) addChannel() *cobra.Command {
	var name, agent, baseURL string
	cmd := &cobra.Command{
		Use: "add TYPE", Short: lang.T("Add an account, step by step"), Args: takes(0, 1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			c := k.connect(cmd)
			guide, err := findGuide(cmd.Context(), c, strings.Join(args, ""))
			if err != nil {
				return err
			}
			table := map[string]any{"type": guide.Type, "agent": agent, "base_url": baseURL}
			maps.DeleteFunc(table, func(_ string, value any) bool { return value == "" })
			return addAccount(cmd.Context(), c, guide, cmp.Or(name, guide.Type), table)
		},
	}
	cmd.Flags().StringVar(&name, "name", "", lang.T("the account's name, by default its type"))
	cmd.Flags().StringVar(&agent, "agent", "", lang.T("the agent that answers"))
	cmd.Flags().StringVar(&baseURL, "base-url", "", lang.T("the platform's address, if not the usual one"))
	return cmd
}

func findGuide(ctx context.Context, c *client.Client, platform string) (channel.Guide, error) {
	guides, err := c.Platforms(ctx, "", largestPage)
	var types []string
	for _, guide := range guides.Items {
		types = append(types, guide.Type)
	}
	if i := slices.Index(types, strings.ToLower(platform)); i >= 0 {
		return guides.Items[i], nil
	}
	return channel.Guide{}, cmp.Or(err, fault.Invalid.Mark(lang.Errorf("The type is one of: %s.", strings.Join(types, ", "))))
}

func addAccount(ctx context.Context, c *client.Client, guide channel.Guide, name string, table map[string]any) error {
	if _, err := c.Channel(ctx, name); fault.KindOf(err) != fault.NotFound {
		return cmp.Or(err, fault.Invalid.Mark(lang.Errorf("There is an account %q already. Remove it first, or give this one another --name.", name)))
	}
	questions := newInterview(ctx)
	for i, step := range guide.Steps {
		questions.say(fmt.Sprintf("%d. %s", i+1, markup.Render(step, markup.Dialect{})))
	}
	if guide.Login {
		if err := setAccount(ctx, c, name, table); err != nil {
			return err
		}
		return loginChannel(questions, c, name)
	}
	for _, key := range guide.Keys {
		if table[key] = questions.askSecret(lang.T("Value of %s (hidden)", key)); table[key] == "" {
			return cmp.Or(context.Cause(ctx), lang.Errorf("The account was not added, since it needs its %s.", key))
		}
	}
	err := setAccount(ctx, c, name, table)
	if err == nil {
		fmt.Println(lang.T("Added %s. While `keel serve` runs, write to the bot, and give the code that it answers to `keel channel pair`.", name))
	}
	return err
}

func removeChannel(ctx context.Context, c *client.Client, name string) error {
	if _, err := c.Channel(ctx, name); err != nil {
		return err
	}
	return setAccount(ctx, c, name, nil)
}

func setAccount(ctx context.Context, c *client.Client, name string, table any) error {
	return c.ChangeConfig(ctx, configapi.Patch{"channels": map[string]any{name: table}})
}
