package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/project"
)

func (k *keel) project() *cobra.Command {
	return group(&cobra.Command{Use: "project", Short: lang.T("Register directories, each with its own model, rules, skills and shortcuts")},
		k.addProject(), k.listProjects(), k.showProject(), k.editProject(), k.removeProject(), k.shortcut())
}

func (k *keel) addProject() *cobra.Command {
	var change func() project.ProjectChange
	cmd := &cobra.Command{
		Use:               "add [DIR]",
		Short:             lang.T("Register a directory, by default this one, and print its id"),
		Args:              takes(0, 1),
		ValidArgsFunction: firstArg(cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			wanted := project.NewProject{ProjectChange: change()}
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
	change = projectFlags(cmd)
	return cmd
}

// projectFlags adds the flags of a project's settings, and returns the way to those that were given.
func projectFlags(cmd *cobra.Command) func() project.ProjectChange {
	var choice model.Choice
	choiceFlags(cmd, &choice)
	name := cmd.Flags().String("name", "", lang.T("call it `NAME`, and not by its folder"))
	return func() project.ProjectChange {
		return project.ProjectChange{Name: ifGiven(cmd, "name", name), Model: ifGiven(cmd, "model", &choice.Model), Thinking: ifGiven(cmd, "thinking", &choice.Thinking)}
	}
}

// chosenProject returns the project with the id that args may hold, or else the one that this directory belongs to.
func (k *keel) chosenProject(cmd *cobra.Command, args ...string) (project.Project, error) {
	if len(args) > 0 {
		if err := checkID(args[0]); err != nil {
			return project.Project{}, err
		}
		return k.connect(cmd).Project(cmd.Context(), args[0])
	}
	dir, err := workingDir()
	if err != nil {
		return project.Project{}, err
	}
	return k.connect(cmd).ProjectAround(cmd.Context(), dir)
}

func (k *keel) editProject() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "edit [ID]",
		Short:             lang.T("Rename a project, by default this directory's, or change its model"),
		Args:              takes(0, 1),
		ValidArgsFunction: firstArg(k.completeProjects),
	}
	change := projectFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if change() == (project.ProjectChange{}) {
			return fault.Invalid.Mark(lang.Errorf("Give --name, --model or --thinking."))
		}
		p, err := k.chosenProject(cmd, args...)
		if err != nil {
			return err
		}
		return k.connect(cmd).ChangeProject(cmd.Context(), p.ID, change())
	}
	return cmd
}

func (k *keel) listProjects() *cobra.Command {
	return listing(k, "list", lang.T("List the projects"), lang.T("There are no projects; `keel project add` registers this directory."),
		(*client.Client).Projects, func(p project.Project) []string {
			trouble := map[project.DirState]string{project.Missing: lang.T("missing"), project.NotAnswering: lang.T("not answering")}
			return []string{p.ID, p.Name, p.Path, p.Model, string(p.Thinking), trouble[p.State]}
		})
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
