package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"keel/internal/client"
	"keel/internal/journal"
	"keel/internal/lang"
	"keel/internal/model"
)

// A target is the session to talk in, and the model to talk to.
type target struct {
	session string
	latest  bool
	model.Choice
}

func (k *keel) targetFlags(cmd *cobra.Command, t *target) {
	cmd.Flags().StringVar(&t.session, "session", "", lang.T("go on in the session with this `ID`"))
	cmd.Flags().BoolVarP(&t.latest, "continue", "c", false, lang.T("go on in this directory's latest session"))
	cmd.MarkFlagsMutuallyExclusive("session", "continue")
	choiceFlags(cmd, &t.Choice)
}

// find returns the current directory, and the session that the flags name, if any.
func (t target) find(ctx context.Context, c *client.Client) (dir, session string, err error) {
	if t.session != "" {
		return "", t.session, nil
	}
	if dir, err = os.Getwd(); err != nil || !t.latest {
		return dir, "", err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", "", err
	}
	page, err := c.Sessions(ctx, journal.Filter{Dir: dir, Limit: 1})
	if len(page.Items) > 0 {
		session = page.Items[0].ID
	}
	return dir, session, err
}

func choiceFlags(cmd *cobra.Command, choice *model.Choice) {
	cmd.Flags().StringVar(&choice.Model, "model", "", lang.T("use this `PROVIDER/MODEL`"))
	cmd.Flags().Var((*level)(&choice.Thinking), "thinking", lang.T("how hard to think: off, low, medium or high"))
}

// A level is a thinking level as a flag.
type level model.Thinking

func (l *level) String() string { return string(*l) }
func (l *level) Type() string   { return "LEVEL" }

func (l *level) Set(word string) error {
	if !slices.Contains(model.ThinkingLevels, model.Thinking(word)) {
		return lang.Errorf("the levels are off, low, medium and high")
	}
	*l = level(word)
	return nil
}
