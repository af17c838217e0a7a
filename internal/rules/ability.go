package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"keel/internal/permission"
	"keel/internal/tool"
)

const group = "rules"

type overrideArgs struct {
	Rule   string `json:"rule" minLength:"1" maxLength:"500" doc:"As the refusal named it"`
	Reason string `json:"reason,omitempty" maxLength:"2000" doc:"For the user"`
}

func (a overrideArgs) Targets() []permission.Target {
	return []permission.Target{permission.Override.Of(a.Rule)}
}

// override runs once the user has agreed. That answer is what lifts the rule.
func override(_ context.Context, env tool.Env, a overrideArgs) (tool.Result, error) {
	patterns, _ := Of(env.Workspace).protections(nil)
	if pattern, is := strings.CutPrefix(a.Rule, protecting); is && !slices.Contains(patterns, pattern) {
		return tool.Result{}, fmt.Errorf("there is no such rule; those that protect are for %q", patterns)
	}
	return tool.Result{Text: "The user has lifted that rule until this turn ends. Repeat your call."}, nil
}

// Group returns the tool by which a model asks to break a rule. It is listed nowhere: a refusal loads it.
func Group() tool.Group {
	return tool.Fixed(group, "", tool.New("override_rule", "Ask the user to lift one of the project's rules for this turn, after it has refused a call.", tool.ReadOnly, override))
}
