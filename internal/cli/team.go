package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/lang"
	"keel/internal/store"
	"keel/internal/team"
)

func (k *keel) team() *cobra.Command {
	return group(&cobra.Command{Use: "team", Short: lang.T("See and steer a project's leader and workers")},
		k.listTeams(), k.showTeam(), k.replaceLeader(),
		k.onWorker("stop NAME", lang.T("Interrupt a worker, and drop what it has queued"), (*client.Client).StopWorker),
		k.onWorker("dismiss NAME", lang.T("Take a worker off the team, and archive its session"), (*client.Client).DismissWorker))
}

// leaderHere returns the session that leads this directory's project.
func (k *keel) leaderHere(cmd *cobra.Command) (string, error) {
	p, err := k.chosenProject(cmd, "")
	if err != nil {
		return "", err
	}
	its, err := k.connect(cmd).Team(cmd.Context(), p.ID)
	return its.Leader.SessionID, err
}

func (k *keel) listTeams() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: lang.T("List the projects, each with how its team stands"),
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			page, err := gather(math.MaxInt, func(cursor string, limit int) (store.Page[team.ProjectBranch], error) {
				return k.connect(cmd).Teams(cmd.Context(), cursor, limit)
			})
			if err != nil {
				return err
			}
			return printList(page, asJSON, lang.T("There are no projects; `keel project add` registers this directory."), func(b team.ProjectBranch) []string {
				return []string{b.Project.ID, b.Project.Name, b.Light.Words(), lang.T("workers: %d", len(b.Workers))}
			})
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

// printDescribed prints something as JSON, or in its own words.
func printDescribed(it interface{ Describe() string }, asJSON bool, err error) error {
	if err == nil && asJSON {
		return printJSON(it)
	} else if err == nil {
		_, err = fmt.Println(view.Clean(it.Describe()))
	}
	return err
}

func (k *keel) showTeam() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "show", Short: lang.T("Show the leader and each worker, with their sessions"), Args: takes(0, 0)}
	jsonFlag(cmd, &asJSON)
	return k.inProject(cmd, func(ctx context.Context, c *client.Client, project string, _ []string) error {
		its, err := c.Team(ctx, project)
		return printDescribed(its, asJSON, err)
	})
}

func (k *keel) replaceLeader() *cobra.Command {
	var wanted team.Succession
	cmd := &cobra.Command{Use: "replace", Short: lang.T("Replace the leader, and print the new one's session"), Args: takes(0, 0)}
	cmd.Flags().StringVar(&wanted.Agent, "agent", "", lang.T("have the agent with this `NAME` lead"))
	completeFlag(cmd, "agent", k.completeAgents)
	return k.inProject(cmd, func(ctx context.Context, c *client.Client, project string, _ []string) error {
		its, err := c.ReplaceLeader(ctx, project, wanted)
		if err == nil {
			_, err = fmt.Println(its.Leader.SessionID)
		}
		return err
	})
}

func (k *keel) onWorker(use, short string, act func(c *client.Client, ctx context.Context, project, worker string) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: takesID(1, math.MaxInt)}
	return k.inProject(cmd, func(ctx context.Context, c *client.Client, project string, args []string) error {
		return act(c, ctx, project, strings.Join(args, " "))
	})
}
