// Package checklist lets the model show where it is in a turn of several steps.
// Each call gives the whole list, so the tool keeps nothing: the transcript
// reads the latest call from the journal.
package checklist

import (
	"context"

	"keel/internal/permission"
	"keel/internal/tool"
	"keel/internal/transcript"
)

type args struct {
	Items transcript.Checklist `json:"items" nullable:"false" minItems:"1" maxItems:"30"`
}

func (args) Targets() []permission.Target { return nil }

// Group returns the group that holds the tool.
func Group() tool.Group {
	const description = "Show the user your steps. Give the whole list each time, along with your next calls."
	return tool.Fixed("checklist", "show progress in work of 4+ steps",
		tool.New(transcript.ChecklistTool, description, tool.ReadOnly, func(context.Context, tool.Env, args) (tool.Result, error) {
			return tool.Result{Text: "Shown."}, nil
		}))
}
