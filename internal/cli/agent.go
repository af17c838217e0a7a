package cli

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/agent"
	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/lang"
	"keel/internal/permission"
)

func (k *keel) agent() *cobra.Command {
	return group(&cobra.Command{Use: "agent", Short: lang.T("Keep agents, each with its own persona, model and tools")},
		listing(k, "list", lang.T("List the agents"), "", (*client.Client).Agents, agentRow),
		listing(k, "templates", lang.T("List the agents to start from"), "", (*client.Client).AgentTemplates, func(t agent.Template) []string { return agentRow(t.Profile) }),
		k.addAgent(), k.showAgent(), k.editAgent(), k.removeAgent(), k.showPrompt())
}

func (k *keel) completeAgents(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return offer(k, cmd, (*client.Client).Agents, func(p agent.Profile) (string, string) { return p.ID, "" })
}

func agentRow(p agent.Profile) []string {
	if p.HasImage() {
		p.Avatar = ""
	}
	return []string{p.ID, strings.TrimSpace(p.Avatar + " " + p.Name), p.Model, p.Description}
}

func (k *keel) showAgent() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "show NAME",
		Short:             lang.T("Print an agent's settings and instruction files"),
		Args:              takesID(1, 1),
		ValidArgsFunction: firstArg(k.completeAgents),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, c := cmd.Context(), k.connect(cmd)
			profile, err := c.Agent(ctx, args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(profile)
			}
			if err := printSettings(profile); err != nil {
				return err
			}
			for _, name := range []string{agent.PersonaFile, agent.UserFile} {
				text, err := c.AgentFile(ctx, args[0], name)
				if err != nil {
					return err
				}
				if text != "" {
					fmt.Printf("\n── %s\n%s\n", name, view.Clean(strings.TrimSpace(text)))
				}
			}
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (k *keel) removeAgent() *cobra.Command {
	return &cobra.Command{
		Use:               "remove NAME",
		Short:             lang.T("Remove an agent; its folder and sessions stay"),
		Args:              takesID(1, 1),
		ValidArgsFunction: firstArg(k.completeAgents),
		RunE: func(cmd *cobra.Command, args []string) error {
			return k.connect(cmd).RemoveAgent(cmd.Context(), args[0])
		},
	}
}

func (k *keel) showPrompt() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "prompt [NAME]",
		Short:             lang.T("Print what an agent is told in this directory, and its size in tokens"),
		Args:              takes(0, 1),
		ValidArgsFunction: firstArg(k.completeAgents),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := workingDir()
			if err != nil {
				return err
			}
			preview, err := k.connect(cmd).Prompt(cmd.Context(), append(args, permission.DefaultAgent)[0], dir)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(preview)
			}
			printPreview(preview)
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printPreview(p agent.Preview) {
	part := func(name string, tokens int, text string) {
		fmt.Print(view.Clean(fmt.Sprintf("── %s (%d)\n%s\n\n", name, tokens, text)))
	}
	for _, section := range p.Sections {
		part(section.Name, section.Tokens, section.Text)
	}
	for i, example := range p.Examples {
		part("example "+strconv.Itoa(i+1), example.Tokens, "user: "+example.User+"\nassistant: "+example.Assistant)
	}
	for _, tool := range p.Tools {
		part("tool: "+tool.Name, tool.Tokens, tool.Description+"\n"+string(tool.Schema))
	}
	fmt.Println(lang.T("About %d tokens in all.", p.Tokens))
	for _, warning := range p.Warnings {
		fmt.Fprintln(os.Stderr, "keel:", view.Clean(warning))
	}
}
