package engine

import (
	"encoding/json"
	"slices"
	"strings"

	"keel/internal/model"
)

// callMarkup is how chat templates open a call. It shows up in the text when a
// server fails to parse it.
var callMarkup = []string{
	"<tool_call>", "<function=", "<function_calls>", "<invoke name=", "<minimax:tool_call>", "[TOOL_CALLS]",
	"<|tool_call", "<｜tool▁call", "<｜DSML｜", "<|python_tag|>", "to=functions.",
}

// isProseCall reports whether text is an attempt to call one of the tools.
// Markup that is quoted as code is only talk about a call.
func isProseCall(text string, tools []model.ToolSpec) bool {
	if name := calledInJSON(text); name != "" {
		return slices.ContainsFunc(tools, func(t model.ToolSpec) bool { return t.Name == name })
	}
	for _, markup := range callMarkup {
		before, after, found := strings.Cut(text, markup)
		if found && strings.Count(before, "`")%2 == 0 &&
			slices.ContainsFunc(tools, func(t model.ToolSpec) bool { return strings.Contains(after, t.Name) }) {
			return true
		}
	}
	return false
}

// calledInJSON returns the tool's name if text is nothing but a call in JSON.
func calledInJSON(text string) string {
	text = strings.TrimSpace(strings.TrimPrefix(strings.Trim(text, "`"), "json"))
	var call struct {
		Name                  string
		Arguments, Parameters json.RawMessage
	}
	if !strings.HasPrefix(text, "{") || json.Unmarshal([]byte(text), &call) != nil || call.Arguments == nil && call.Parameters == nil {
		return ""
	}
	return call.Name
}
