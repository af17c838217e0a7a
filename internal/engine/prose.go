package engine

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"keel/internal/model"
)

// callMarkup is how chat templates open a call. It shows up in the text when a
// server fails to parse it.
var callMarkup = []string{
	"<tool_call>", "<function=", "<function_calls>", "<invoke name=", "<minimax:tool_call>", "[TOOL_CALLS]",
	"<|tool_call", "<｜tool▁call", "<｜DSML｜", "<|python_tag|>", "to=functions.",
}

// markupWords are those that templates put between that and the tool's name.
var markupWords = []string{
	"tool", "call", "calls", "tool_call", "tool_calls", "tool_call_begin", "s_section_begin", "_begin", "s", "begin", "sep",
	"function", "functions", "function_calls", "invoke", "type", "name", "DSML",
}

// isProseCall reports whether text is an attempt to call one of the tools. It
// errs towards no, since a mistake would throw a good answer away: markup that
// is quoted as code, or that leads to anything but a tool's name, is only talk.
func isProseCall(text string, tools []model.ToolSpec) bool {
	isTool := func(name string) bool {
		return slices.ContainsFunc(tools, func(t model.ToolSpec) bool { return t.Name == name })
	}
	return isTool(calledInJSON(text)) || slices.ContainsFunc(callMarkup, func(markup string) bool {
		before, after, found := strings.Cut(text, markup)
		return found && strings.Count(before, "`")%2 == 0 && isTool(calledInMarkup(after))
	})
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

// calledInMarkup returns the first word of text that is not part of a template.
func calledInMarkup(text string) string {
	if len(text) > 1 && text[0] == ' ' && unicode.IsLetter(rune(text[1])) { // A sentence goes on.
		return ""
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !slices.Contains(markupWords, word) {
			return word
		}
	}
	return ""
}
