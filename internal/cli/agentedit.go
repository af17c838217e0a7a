package cli

import (
	"context"

	"github.com/spf13/cobra"

	"keel/internal/agent"
	"keel/internal/client"
	"keel/internal/config"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/permission"
)

// agentFlags adds the flags that add and edit share. The function that it
// returns gives the settings that they name, once they are parsed.
func agentFlags(cmd *cobra.Command) func() (settings config.Agent, confirmFull bool) {
	var (
		a      config.Agent
		choice model.Choice
	)
	cmd.Flags().StringVar(&a.Name, "name", "", lang.T("the `NAME` to display"))
	cmd.Flags().StringVar(&a.Avatar, "avatar", "", lang.T("an `EMOJI`, or the name of an image in its folder"))
	cmd.Flags().StringVar(&a.Description, "description", "", lang.T("a `LINE` on what it is for"))
	choiceFlags(cmd, &choice)
	cmd.Flags().StringSliceVar(&a.Tools, "tools", nil, lang.T("only these tools and groups, as `A,B`; empty for none"))
	cmd.Flags().StringSliceVar(&a.Skills, "skills", nil, lang.T("only these skills, as `A,B`; empty for none"))
	cmd.Flags().Var((*mode)(&a.Permissions.Mode), "mode", lang.T("what the session may do unasked: read-only, ask, auto or full"))
	return func() (config.Agent, bool) {
		a.Model, a.Thinking = choice.Model, choice.Thinking
		return a, a.Permissions.Mode == permission.Full // To spell it out is to confirm it.
	}
}

func (k *keel) addAgent() *cobra.Command {
	var wanted agent.NewAgent
	cmd := &cobra.Command{
		Use:               "add NAME",
		Short:             lang.T("Add an agent"),
		Example:           "  keel agent add review --template reviewer",
		Args:              takesID(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().StringVar(&wanted.Template, "template", "", lang.T("start from this `TEMPLATE`"))
	settings := agentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		wanted.ID = args[0]
		wanted.Agent, wanted.ConfirmFull = settings()
		return k.connect(cmd).AddAgent(cmd.Context(), wanted)
	}
	return cmd
}

func (k *keel) editAgent() *cobra.Command {
	var user bool
	cmd := &cobra.Command{
		Use:               "edit NAME",
		Short:             lang.T("Change an agent's settings, or with no flag its persona"),
		Example:           "  keel agent edit review --thinking high\n  keel agent edit review < persona.md",
		Args:              takesID(1, 1),
		ValidArgsFunction: firstArg(k.completeAgents),
	}
	cmd.Flags().BoolVar(&user, "user", false, lang.T("edit what it knows of you, in place of its persona"))
	settings := agentFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, c := cmd.Context(), k.connect(cmd)
		switch flags := cmd.Flags().NFlag(); {
		case flags == 0:
			return editFile(ctx, c, args[0], agent.PersonaFile)
		case user && flags == 1:
			return editFile(ctx, c, args[0], agent.UserFile)
		case user:
			return fault.Invalid.Mark(lang.Errorf("Give --user alone, and change the settings in another command."))
		}
		changed, confirmed := settings()
		patch, err := untyped(changed)
		if err != nil {
			return err
		}
		for _, name := range []string{"name", "avatar", "description", "model"} {
			if cmd.Flags().Changed(name) && patch[name] == nil {
				patch[name] = nil // It was given as empty, which removes it.
			}
		}
		patch["confirm_full"] = confirmed
		return c.ChangeAgent(ctx, args[0], patch)
	}
	return cmd
}

// editFile replaces an instruction file by what is piped in, or else opens it in the user's editor.
func editFile(ctx context.Context, c *client.Client, id, name string) error {
	return editText(ctx, name,
		func() (string, error) { return c.AgentFile(ctx, id, name) },
		func(text string) error { return c.SetAgentFile(ctx, id, name, text) })
}
