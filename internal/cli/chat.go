package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/app"
	"keel/internal/cli/chat"
	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/config"
	"keel/internal/journal"
	"keel/internal/lang"
)

func (k *keel) chat() *cobra.Command {
	var t target
	cmd := &cobra.Command{
		Use:   "chat",
		Short: lang.T("Talk to Keel in this directory"),
		Args:  takes(0, 0),
		RunE:  func(cmd *cobra.Command, _ []string) error { return k.converse(cmd, t) },
	}
	k.targetFlags(cmd, &t)
	return cmd
}

func (k *keel) converse(cmd *cobra.Command, t target) error {
	ctx := cmd.Context()
	talk, defaultModel, err := k.open(cmd, t)
	switch {
	case err != nil || talk.ID == "":
	case t.settings() == journal.Changed{}:
		_, err = talk.Session(ctx, talk.ID)
	default: // The flags become its settings, so that /model can change them again.
		_, err = talk.ChangeSession(ctx, talk.ID, talk.New.Changed)
	}
	if err != nil {
		return err
	}
	page := view.For(os.Stdout)
	if !page.Styled() || !isTerminal(os.Stdin) {
		return converseByLine(ctx, talk)
	}
	session, err := chat.Run(ctx, chat.Options{Talk: talk, Page: page, DefaultModel: defaultModel, History: k.home.History(), HoldsSecret: k.holdsSecret})
	if session != "" {
		printResumeHint("keel chat", session)
	}
	return err
}

// holdsSecret reports whether a line may hold one. It reads the settings anew, since one may have just been saved.
func (k *keel) holdsSecret(line string) bool {
	settings, err := config.Open(string(k.home))
	return err != nil || app.NewVault(k.home, settings).Redact(line) != line
}

// converseByLine is the chat for a program: each line is a message or a
// command. It goes on after one that fails, and then fails at the end.
func converseByLine(ctx context.Context, talk client.Conversation) (failed error) {
	for lines := inputLines(); ctx.Err() == nil; {
		line, err := nextLine(ctx, lines)
		switch {
		case errors.Is(err, io.EOF) || chat.IsQuit(line):
			return failed
		case err != nil:
			return err
		case strings.TrimSpace(line) == "":
			continue
		}
		if talk, err = answerLine(ctx, talk, line); err != nil {
			complain(err)
			failed = errReported
		}
	}
	return errReported
}

func answerLine(ctx context.Context, talk client.Conversation, line string) (client.Conversation, error) {
	if client.CommandIn(line) == "" {
		if err := checkNotWaiting(ctx, talk); err != nil {
			return talk, err
		}
	}
	talk, entered, err := talk.Enter(ctx, line, "queue")
	if entered.Text != "" {
		fmt.Println(view.Clean(entered.Text))
	}
	if err != nil || entered.Sent.RunID == "" {
		return talk, err
	}
	return talk, conclude(watch(ctx, talk, entered.Sent, false)) // The next line can answer a wait.
}
