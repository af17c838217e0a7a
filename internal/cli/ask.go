package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/api"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
)

// A question is what the flags of ask say.
type question struct {
	target
	images []string
	asJSON bool
}

// An outcome is what ask prints with --json.
type outcome struct {
	ID      string         `json:"id"`
	Session string         `json:"session_id"`
	Status  journal.Status `json:"status"`
	Answer  string         `json:"answer"`
	Error   string         `json:"error"`
	Changed []string       `json:"changed"`
	Usage   model.Usage    `json:"usage"`
}

func (k *keel) ask() *cobra.Command {
	var q question
	cmd := &cobra.Command{
		Use:               "ask PROMPT",
		Short:             lang.T("Do one task in this directory, and print the answer"),
		Example:           lang.T("  keel ask \"Fix the failing test\"\n  git diff | keel ask \"Review this\""),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return k.answer(cmd, q, strings.Join(args, " ")) },
	}
	k.targetFlags(cmd, &q.target)
	cmd.Flags().StringArrayVar(&q.images, "image", nil, lang.T("attach the image in this `FILE`; may be repeated"))
	jsonFlag(cmd, &q.asJSON)
	return cmd
}

func (k *keel) answer(cmd *cobra.Command, q question, prompt string) error {
	ctx, c := cmd.Context(), k.connect(cmd)
	text, err := withPiped(ctx, prompt)
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" && len(q.images) == 0 {
		return fault.Invalid.Mark(lang.Errorf("There is nothing to ask; give a prompt, or pipe one in."))
	}
	talk, _, err := k.open(cmd, q.target)
	if err == nil {
		err = checkNotWaiting(ctx, talk)
	}
	if err == nil && talk.ID != "" && q.mode != "" {
		_, err = talk.ChangeSession(ctx, talk.ID, target{mode: q.mode}.settings())
	}
	if err != nil {
		return err
	}
	message := api.NewMessage{Text: text, Choice: q.Choice, Unattended: !canAsk(), Foreign: text != prompt, Retention: journal.Retention(q.retention)}
	if message.Foreign {
		message.Own = prompt
	}
	if message.Images, err = upload(ctx, c, q.images); err != nil {
		return err
	}
	talk, sent, err := talk.Say(ctx, message)
	if err != nil {
		return err
	}
	turn, err := watch(ctx, talk, sent, !message.Unattended)
	if err != nil {
		return err
	}
	if q.asJSON {
		err = printJSON(outcome{sent.RunID, talk.ID, turn.Status, turn.Answer, turn.Error, append([]string{}, turn.Changed()...), turn.Usage})
	} else {
		err = printAnswer(turn)
	}
	if err != nil {
		return err
	}
	if q.leader {
		k.tellWhatFollowed(cmd, talk.ID, turn.Number)
	}
	if isTerminal(os.Stderr) {
		printResumeHint("keel ask", talk.ID)
	}
	return failureOf(turn)
}

// upload stores image files, and returns their hashes.
func upload(ctx context.Context, c *client.Client, paths []string) (hashes []string, err error) {
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, fault.Invalid.Mark(lang.Errorf("The image cannot be read: %w", err))
		}
		image, err := c.Upload(ctx, data)
		if err != nil {
			return nil, lang.Errorf("%s cannot be attached. %w", path, err)
		}
		hashes = append(hashes, image.Hash)
	}
	return hashes, nil
}
