package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/client"
	"keel/internal/command"
	"keel/internal/lang"
	"keel/internal/lang/word"
	"keel/internal/skill"
	"keel/internal/store"
)

func (k *keel) skill() *cobra.Command {
	return group(&cobra.Command{Use: "skill", Short: lang.T("Keep skills: instructions for particular tasks")},
		k.installSkills(), k.listSkills(), k.showSkill(), k.removeSkill(), k.acceptDraft(), k.dropDraft())
}

// destinationFlags adds the flags that choose a level, and returns what reads them.
func (k *keel) destinationFlags(cmd *cobra.Command) func() (skill.Destination, error) {
	var to skill.Destination
	cmd.Flags().StringVar(&to.Agent, "agent", "", lang.T("for the agent with this `NAME` alone"))
	completeFlag(cmd, "agent", k.completeAgents)
	project := cmd.Flags().Bool("project", false, lang.T("for the sessions in this project or directory alone"))
	return func() (_ skill.Destination, err error) {
		if cmd.Flags().Changed("agent") {
			err = checkID(to.Agent)
		}
		if *project && err == nil {
			to.Project, err = workingDir()
		}
		return to, err
	}
}

// whereFlags is [keel.destinationFlags] for looking, as a session in this directory would.
func (k *keel) whereFlags(cmd *cobra.Command) func() (command.Where, error) {
	agent := cmd.Flags().String("agent", "", lang.T("as the agent with this `NAME` has them"))
	completeFlag(cmd, "agent", k.completeAgents)
	return func() (command.Where, error) {
		dir, err := workingDir()
		return command.Where{Dir: dir, Agent: *agent}, err
	}
}

func (k *keel) installSkills() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install DIR_OR_URL",
		Short: lang.T("Show the skills in a folder, archive or git repository, and install them"),
		Args:  takesID(1, 1),
	}
	destination := k.destinationFlags(cmd)
	yes := yesFlag(cmd)
	only := cmd.Flags().StringSlice("only", nil, lang.T("install only the skills with these `NAMES`"))
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var source skill.Source
		if source.Destination, err = destination(); err == nil {
			source.Source, err = sourceOf(args[0])
		}
		if err != nil {
			return err
		}
		ctx, c := cmd.Context(), k.connect(cmd)
		found, err := c.InspectSkills(ctx, source)
		if err != nil {
			return err
		}
		if found.Skills, err = found.Choose(*only); err == nil {
			err = confirmInstall(ctx, found.String(), *yes)
		}
		if err != nil {
			_ = c.DiscardInspection(context.WithoutCancel(ctx), found.ID) // It expires by itself.
			return err
		}
		done, err := c.InstallSkills(ctx, found.ID, *only)
		if err == nil {
			fmt.Println(lang.T("Installed: %s", strings.Join(done.Names, ", ")))
		}
		return err
	}
	return cmd
}

func (k *keel) listSkills() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "list", Short: lang.T("List the skills that a session in this directory finds"), Args: takes(0, 0)}
	here := k.whereFlags(cmd)
	drafts := cmd.Flags().Bool("drafts", false, lang.T("list the drafts instead"))
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		where, err := here()
		if err != nil {
			return err
		}
		page, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[skill.Skill], error) {
			if *drafts {
				return k.connect(cmd).SkillDrafts(cmd.Context(), cursor, limit)
			}
			return k.connect(cmd).Skills(cmd.Context(), where, cursor, limit)
		})
		if err != nil {
			return err
		}
		empty := lang.T("There are no skills; `keel skill install` adds some.")
		if *drafts {
			empty = lang.T("There are no drafts; /learn in a conversation makes one.")
		}
		return printList(page, asJSON, empty, func(s skill.Skill) []string { return []string{s.Name, word.Of(s.Level), s.Summary()} })
	}
	return cmd
}

func (k *keel) showSkill() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "show NAME", Short: lang.T("Print a skill's instructions"), Args: takesID(1, 1)}
	here := k.whereFlags(cmd)
	draft := cmd.Flags().Bool("draft", false, lang.T("print the draft with that name instead"))
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var d skill.Document
		where, err := here()
		if *draft {
			d, err = k.connect(cmd).SkillDraft(cmd.Context(), args[0])
		} else if err == nil {
			d, err = k.connect(cmd).Skill(cmd.Context(), where, args[0])
		}
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(d)
		}
		_, err = fmt.Println(d)
		return err
	}
	return cmd
}

func (k *keel) removeSkill() *cobra.Command {
	cmd := &cobra.Command{Use: "remove NAME", Short: lang.T("Delete a skill and its files"), Args: takesID(1, 1)}
	destination := k.destinationFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		from, err := destination()
		if err != nil {
			return err
		}
		return k.connect(cmd).RemoveSkill(cmd.Context(), args[0], from)
	}
	return cmd
}

func (k *keel) acceptDraft() *cobra.Command {
	var acceptance skill.Acceptance
	cmd := &cobra.Command{Use: "accept NAME", Short: lang.T("Make a draft a skill"), Args: takesID(1, 1)}
	destination := k.destinationFlags(cmd)
	cmd.Flags().BoolVar(&acceptance.Replace, "replace", false, lang.T("replace the skill that has its name"))
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if acceptance.Destination, err = destination(); err != nil {
			return err
		}
		accepted, err := k.connect(cmd).AcceptDraft(cmd.Context(), args[0], acceptance)
		if err == nil {
			fmt.Println(lang.T("Accepted; /%s invokes it.", accepted.Name))
		}
		return err
	}
	return cmd
}

func (k *keel) dropDraft() *cobra.Command {
	return k.onID("drop NAME", lang.T("Delete a draft"), func(ctx context.Context, c *client.Client, id string) error { return c.DropDraft(ctx, id) })
}
