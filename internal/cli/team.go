package cli

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/lang"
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
	p, err := k.chosenProject(cmd)
	if err != nil {
		return "", err
	}
	its, err := k.connect(cmd).Team(cmd.Context(), p.ID)
	return its.Leader.SessionID, err
}

// tellWhatFollowed logs a leader's answers to reports since a turn, and who is not done. With no
// server, the team works only while this process lasts. The answer is out, so a failure is no news.
func (k *keel) tellWhatFollowed(cmd *cobra.Command, leader string, asked int) {
	ctx, c, log := cmd.Context(), k.connect(cmd), progress{page: view.For(os.Stderr)}
	k.stay(ctx)
	session, err := c.Session(ctx, leader)
	if err != nil {
		return
	}
	turns, _ := c.Transcript(ctx, leader, "", offered)
	for _, turn := range turns.Items {
		if turn.Number > asked && len(turn.Input.Reports) > 0 {
			log.say(log.page.Relay(turn.Input.Text, turn.Answer+turn.Error))
		}
	}
	its, _ := c.Team(ctx, session.ProjectID)
	busy := slices.DeleteFunc(append(its.Workers, its.Leader), func(m team.Teammate) bool { return m.Light != team.Running && m.Light != team.NeedsYou })
	for _, m := range busy {
		log.say(log.page.Line(fmt.Sprintf("%s (%s)", m.Name, m.Light.Words())))
	}
	if len(busy) > 0 {
		log.say(lang.T("The team is not done; follow it with `keel chat --leader`."))
	}
}

func (k *keel) listTeams() *cobra.Command {
	return listing(k, "list", lang.T("List the projects, each with how its team stands"), lang.T("There are no projects; `keel project add` registers this directory."),
		(*client.Client).Teams, func(b team.ProjectBranch) []string {
			return []string{b.Project.ID, b.Project.Name, b.Light.Words(), lang.T("workers: %d", len(b.Workers))}
		})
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
