package cli

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/spf13/cobra"

	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/project"
	"keel/internal/store"
)

func (k *keel) project() *cobra.Command {
	return group(&cobra.Command{Use: "project", Short: lang.T("Register directories, each with its own model")},
		k.addProject(), k.listProjects(), k.removeProject())
}

func (k *keel) addProject() *cobra.Command {
	var choice model.Choice
	cmd := &cobra.Command{
		Use:               "add [DIR]",
		Short:             lang.T("Register a directory, by default this one, and print its id"),
		Args:              takes(0, 1),
		ValidArgsFunction: firstArg(cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var wanted project.NewProject
			if cmd.Flags().Changed("model") {
				wanted.Model = &choice.Model
			}
			if cmd.Flags().Changed("thinking") {
				wanted.Thinking = &choice.Thinking
			}
			if wanted.Path, err = filepath.Abs(filepath.Join(args...)); err != nil {
				return err
			}
			added, err := k.connect(cmd).AddProject(cmd.Context(), wanted)
			if err == nil {
				fmt.Println(added.ID)
			}
			return err
		},
	}
	choiceFlags(cmd, &choice)
	return cmd
}

func (k *keel) listProjects() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: lang.T("List the projects"),
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			page, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[project.Project], error) {
				return k.connect(cmd).Projects(cmd.Context(), cursor, limit)
			})
			if err != nil {
				return err
			}
			return printList(page, asJSON, lang.T("There are no projects; `keel project add` registers this directory."), func(p project.Project) []string {
				return []string{p.ID, p.Path, p.Model, string(p.Thinking)}
			})
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (k *keel) removeProject() *cobra.Command {
	return &cobra.Command{
		Use:               "remove ID",
		Short:             lang.T("Forget a project; its files and sessions stay"),
		Args:              takesID(1, 1),
		ValidArgsFunction: firstArg(k.completeProjects),
		RunE: func(cmd *cobra.Command, args []string) error {
			return k.connect(cmd).RemoveProject(cmd.Context(), args[0])
		},
	}
}
