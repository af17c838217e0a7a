package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"keel/internal/cli/view"
	"keel/internal/journal"
	"keel/internal/model"
)

// offered is how many sessions the shell is given to choose from.
const offered = 50

const ordered = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder

// completionPatience is how long Tab waits for another process, which may be suspended.
const completionPatience = time.Second

func (k *keel) completing(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	if k.present() {
		return context.WithTimeout(cmd.Context(), completionPatience)
	}
	return context.WithCancel(cmd.Context())
}

// completeSessions offers the latest sessions, or with --undo those that the command was done to.
func (k *keel) completeSessions(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	ctx, cancel := k.completing(cmd)
	defer cancel()
	filter := journal.Filter{Limit: offered}
	if name := cmd.Name(); cmd.Flags().Changed("undo") {
		if filter.Archived, filter.Trashed = name == "archive", name == "trash"; name == "pin" {
			filter.Pinned = new(true)
		}
	}
	page, _ := k.connect(cmd).Sessions(ctx, filter) // Then there is nothing to offer.
	for _, session := range page.Items {
		ids = append(ids, cobra.CompletionWithDesc(session.ID, view.Page{}.Line(session.Title)))
	}
	return ids, ordered
}

func (k *keel) completeProjects(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	ctx, cancel := k.completing(cmd)
	defer cancel()
	page, _ := k.connect(cmd).Projects(ctx, "", largestPage) // Then there is nothing to offer.
	for _, project := range page.Items {
		ids = append(ids, cobra.CompletionWithDesc(project.ID, view.Page{}.Line(project.Path)))
	}
	return ids, ordered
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
