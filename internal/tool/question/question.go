// Package question gives the model the ask_user tool. A question waits as an
// approval does: in the journal, for as long as it takes.
package question

import (
	"context"

	"keel/internal/journal"
	"keel/internal/permission"
	"keel/internal/tool"
)

type args struct {
	Question string   `json:"question" minLength:"1"`
	Options  []string `json:"options,omitempty" nullable:"false" maxItems:"20"`
	Multiple bool     `json:"multiple,omitempty"`
}

func (args) Targets() []permission.Target { return nil }

// Tool returns ask_user.
func Tool() tool.Tool {
	return tool.New("ask_user", "Ask the user and wait. They can always answer in their own words.", tool.ReadOnly,
		func(_ context.Context, _ tool.Env, a args) (tool.Result, error) {
			return tool.Result{Question: &journal.Question{Text: a.Question, Options: a.Options, Multiple: a.Multiple}}, nil
		})
}
