package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/journal"
	"keel/internal/model"
	"keel/internal/project"
	"keel/internal/store"
)

// offered is how many sessions the shell is given to choose from.
const offered = 50

const ordered = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder

// completionPatience is how long Tab waits for another process, which may be suspended.
const completionPatience = time.Second

// offer gives the shell the first page of a list.
func offer[T any](k *keel, cmd *cobra.Command, list lister[T], describe func(T) (id, about string)) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	if k.present() {
		defer time.AfterFunc(completionPatience, cancel).Stop()
	}
	page, _ := list(k.connect(cmd), ctx, "", largestPage) // A shell has nowhere to show an error.
	for _, item := range page.Items {
		id, about := describe(item)
		if about != "" {
			id = cobra.CompletionWithDesc(id, view.Page{}.Line(about))
		}
		ids = append(ids, id)
	}
	return ids, ordered
}

// completeSessions offers the latest sessions, or with --undo those that the command was done to.
func (k *keel) completeSessions(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	filter := journal.Filter{Limit: offered}
	if name := cmd.Name(); cmd.Flags().Changed("undo") {
		if filter.Archived, filter.Trashed = name == "archive", name == "trash"; name == "pin" {
			filter.Pinned = new(true)
		}
	}
	latest := func(c *client.Client, ctx context.Context, _ string, _ int) (store.Page[journal.Session], error) {
		return c.Sessions(ctx, filter)
	}
	return offer(k, cmd, latest, func(s journal.Session) (string, string) { return s.ID, s.Title })
}

func (k *keel) completeProjects(cmd *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return offer(k, cmd, (*client.Client).Projects, func(p project.Project) (string, string) { return p.ID, p.Path })
}

func completeLevels(*cobra.Command, []string, string) (words []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, level := range model.ThinkingLevels {
		words = append(words, string(level))
	}
	return words, ordered
}

// firstArg completes only a command's first argument.
func firstArg(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(name, complete) // It fails only for a flag that does not exist.
}
