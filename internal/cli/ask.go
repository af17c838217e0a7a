package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"keel/internal/api"
	"keel/internal/cli/view"
	"keel/internal/fault"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/model/router"
	"keel/internal/transcript"
)

type question struct {
	target
	images []string
	asJSON bool
}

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
		Use:   "ask PROMPT",
		Short: lang.T("Do one task in this directory, and print the answer"),
		RunE:  func(cmd *cobra.Command, args []string) error { return k.answer(cmd, q, strings.Join(args, " ")) },
	}
	k.targetFlags(cmd, &q.target)
	cmd.Flags().StringArrayVar(&q.images, "image", nil, lang.T("attach the image in this `FILE`; may be repeated"))
	jsonFlag(cmd, &q.asJSON)
	return cmd
}

func (k *keel) answer(cmd *cobra.Command, q question, prompt string) error {
	ctx, c := cmd.Context(), k.connect(cmd)
	input, err := piped(ctx)
	if err != nil {
		return err
	}
	if prompt != "" && input != "" {
		prompt += "\n\n"
	}
	message := api.NewMessage{Text: prompt + input, Choice: q.Choice}
	if options, err := c.SetupOptions(ctx); err != nil {
		return err
	} else if options.Model == "" && q.Model == "" {
		return router.NoModel()
	}
	for _, path := range q.images {
		data, err := os.ReadFile(path)
		if err != nil {
			return fault.Invalid.Mark(err)
		}
		image, err := c.Upload(ctx, data)
		if err != nil {
			return err
		}
		message.Images = append(message.Images, image.Hash)
	}
	dir, session, err := q.find(ctx, c)
	if err != nil {
		return err
	}
	if session == "" {
		created, err := c.CreateSession(ctx, api.NewSession{Dir: dir})
		if err != nil {
			return err
		}
		session = created.ID
	}
	sent, err := c.Send(ctx, session, message)
	if err != nil {
		return err
	}
	var turn transcript.Turn
	err = c.Await(ctx, session, sent, func(u transcript.Update) {
		turn.Apply(u)
		for _, step := range u.Steps {
			if step.Call != nil {
				fmt.Fprintln(os.Stderr, "●", view.Clean(step.Call.Tool+" "+step.Call.Subject))
			}
		}
	})
	if err != nil {
		return err
	}
	if q.asJSON {
		printJSON(outcome{sent.RunID, session, turn.Status, turn.Answer, turn.Error, append([]string{}, turn.Changed...), turn.Usage})
	} else if turn.Answer != "" {
		fmt.Println(turn.Answer)
	}
	switch turn.Status {
	case journal.Completed:
		return nil
	case journal.Stopped:
		return lang.Errorf("Stopped.")
	}
	return errors.New(view.Clean(turn.Error))
}
