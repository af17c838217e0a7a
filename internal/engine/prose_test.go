package engine

import (
	"testing"

	"keel/internal/model"
)

func TestProseCallsAreToldFromTalkAboutThem(t *testing.T) {
	tools := []model.ToolSpec{{Name: "read"}, {Name: "bash"}}
	for text, want := range map[string]bool{
		"I will look.\n<tool_call>\n{\"name\": \"read\", \"arguments\": {}}\n</tool_call>":     true,
		"<tool_call>bash\n<arg_key>command</arg_key>":                                          true,
		"<tool_call><function=bash><parameter=command>ls":                                      true,
		`<minimax:tool_call><invoke name="read">`:                                              true,
		`[TOOL_CALLS] [{"name": "read", "arguments": {}}]`:                                     true,
		"<|tool_calls_section_begin|><|tool_call_begin|>functions.bash:0":                      true,
		"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>read":                      true,
		`<｜DSML｜function_calls><｜DSML｜invoke name="bash">`:                                     true,
		`<|channel|>commentary to=functions.read {"path": "a"}`:                                true,
		`{"name": "bash", "parameters": {"command": "ls"}}`:                                    true,
		"It wraps each call in <tool_call> tags, and your server already handles that.":        false,
		"After <tool_call> read the name, as bash would.":                                      false,
		"The tag is <tool_call>. Then the server will read it.":                                false,
		"It prints:\n```\n<tool_call>{\"name\": \"read\", \"arguments\": {}}</tool_call>\n```": false,
		`<tool_call>{"name": "weather", "arguments": {"why": "read"}}`:                         false,
		`{"name": "bash", "version": "5.2"}`:                                                   false,
	} {
		if got := isProseCall(text, tools); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
