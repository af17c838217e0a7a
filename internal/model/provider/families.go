package provider

import (
	"path"
	"strings"

	"keel/internal/model/wire"
)

// A family is a set of models and what they need.
type family struct {
	// models holds patterns for [matches]. Empty, it means every model.
	models string
	// over confines the family to one protocol.
	over string
	// use is the protocol that a service speaks for these models.
	use       string
	maxOutput int
	rules     Rules
}

// families hold wherever a model is hosted. Later ones override earlier ones.
var families = []family{
	{rules: Rules{ImageTypes: "png,jpeg,webp,gif"}},

	{models: "claude*", over: apiChat, rules: Rules{NoTools: wire.NoToolsChoice}},
	{models: "claude*", over: apiAnthropic, maxOutput: 32000, rules: Rules{Thinking: wire.ThinkingAdaptive}},
	{
		models: "claude-3* claude-*-4 claude-*-4-[0-5] claude-*-4-[0-5]-* claude-*-4-2025*",
		over:   apiAnthropic, rules: Rules{Thinking: wire.ThinkingBudget},
	},
	{models: "claude-3-5*", over: apiAnthropic, maxOutput: 8192, rules: Rules{Thinking: wire.ThinkingNone}},
	{models: "claude-fable* claude-mythos*", rules: Rules{LeastEffort: "low"}},

	{models: "gpt-3* gpt-4* chatgpt*", rules: Rules{Thinking: wire.ThinkingNone}},
	{models: "gpt-[5-9]* o[1-4]*", rules: Rules{OutputField: "max_completion_tokens", LeastEffort: "low"}},
	{models: "gpt-5.6*", rules: Rules{LeastEffort: "none"}},
	{models: "gpt-5*-pro*", rules: Rules{LeastEffort: "medium"}},
	{models: "gpt-5-pro* gemini-3-pro*", rules: Rules{MediumEffort: "high"}},
	{models: "gpt-oss*", rules: Rules{LeastEffort: "low"}},

	{models: "gemini*", rules: Rules{LeastEffort: "low", ImageTypes: "png,jpeg,webp"}},
	{models: "gemini-2*", over: apiGemini, rules: Rules{Thinking: wire.ThinkingBudget, ResultImages: "after"}},
	{models: "gemini-2.5-flash*", over: apiGemini, rules: Rules{LeastEffort: "off"}},
	{models: "gemini-2.0*", rules: Rules{Thinking: wire.ThinkingNone}},

	{models: "deepseek-v4* deepseek-flash* kimi-k2.* kimi-k3*", over: apiChat, rules: Rules{Reasoning: wire.ReasoningRequired}},
	{models: "deepseek-r1*", rules: Rules{Reasoning: wire.ReasoningDrop}},
	{models: "kimi*", over: apiChat, rules: Rules{CallIDs: wire.CallIDsVerbatim}},
	{models: "kimi-k2.7-code* kimi-for-coding*", rules: Rules{LeastEffort: "low"}},
	{models: "kimi-k3* glm-5.3*", rules: Rules{LeastEffort: "low", MediumEffort: "high"}},

	{models: "grok*", rules: Rules{ImageTypes: "png,jpeg"}},
}

// textModels are known not to read images. Any other model is sent them, and
// is asked again without if it refuses: a guess by name would fail in silence.
const textModels = "o[13]-mini* gpt-3* gpt-oss* *codex-spark* qwen3.[67]-max* qwen3.8-2.4t* qwen3-coder* gemma3:1b* mistral-large-24* " +
	"deepseek-chat deepseek-reasoner deepseek-r1* deepseek-v3* deepseek-v4-pro* deepseek-v4-flash deepseek-v4-flash-[^v]* " +
	"minimax-m[12]* glm-4.[5-7] glm-5 glm-5.[1-3] kimi-k2 kimi-k2-*"

func (f family) holds(modelID string) bool { return f.models == "" || matches(f.models, modelID) }

// matches reports whether a model's id, in lower case and without any vendor
// before a slash, fits one of some patterns separated by spaces.
func matches(patterns, modelID string) bool {
	name := strings.ToLower(path.Base(modelID))
	for pattern := range strings.FieldsSeq(patterns) {
		if ok, _ := path.Match(pattern, name); ok { // The patterns are well formed.
			return true
		}
	}
	return false
}
