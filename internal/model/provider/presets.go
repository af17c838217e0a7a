package provider

import (
	"slices"

	"keel/internal/model/wire"
)

// A Preset is what is known about one service, in one region and plan.
type Preset struct {
	Name, Title, BaseURL string
	// KeyEnv is the environment variable that by custom holds the key.
	KeyEnv string
	// DefaultModel is empty where only the server knows its models.
	DefaultModel string
	// API is the protocol of those models that do not decide their own.
	API string
	// Local marks a server that people run themselves, and that needs no key.
	Local bool

	// families apply in order, after the ones that hold everywhere.
	families []family
}

// Presets returns the known services, in the order to offer them.
func Presets() []Preset { return slices.Clone(presets) }

func presetNames() []string {
	names := make([]string, len(presets))
	for i, preset := range presets {
		names[i] = preset.Name
	}
	return names
}

var presets = []Preset{
	{"anthropic", "Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", "claude-sonnet-4-6", apiAnthropic, false, nil},
	{"openai", "OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY", "gpt-5.6-sol", apiResponses, false, openAI},
	{"gemini", "Google Gemini", "https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY", "gemini-3.1-pro-preview-customtools", apiGemini, false, nil},
	{"deepseek", "DeepSeek", "https://api.deepseek.com", "DEEPSEEK_API_KEY", "deepseek-flash", apiChat, false, deepSeek},
	{"openrouter", "OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", "anthropic/claude-sonnet-4.6", apiChat, false, openRouter},
	{"ollama", "Ollama", "http://localhost:11434/v1", "", "", apiChat, true, ollama},
	{"kimi", "Kimi", "https://api.moonshot.ai/v1", "MOONSHOT_API_KEY", "kimi-k3", apiChat, false, kimi},
	{"kimi-cn", "Kimi (China)", "https://api.moonshot.cn/v1", "MOONSHOT_API_KEY", "kimi-k3", apiChat, false, kimi},
	{"kimi-coding", "Kimi Code", "https://api.kimi.com/coding/v1", "KIMI_CODING_API_KEY", "kimi-for-coding", apiChat, false, kimi},
	{"qwen", "Qwen", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY", "qwen3.6-plus", apiChat, false, qwen},
	{"qwen-cn", "Qwen (China)", "https://dashscope.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY", "qwen3.6-plus", apiChat, false, qwen},
	{"qwen-us", "Qwen (US)", "https://dashscope-us.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY", "deepseek-v4-pro-us", apiChat, false, qwen},
	{"glm", "GLM (Z.ai)", "https://api.z.ai/api/paas/v4", "ZAI_API_KEY", "glm-5.2", apiChat, false, glm},
	{"glm-coding", "GLM Coding Plan (Z.ai)", "https://api.z.ai/api/coding/paas/v4", "ZAI_API_KEY", "glm-5.2", apiChat, false, glm},
	{"glm-cn", "GLM (China)", "https://open.bigmodel.cn/api/paas/v4", "ZHIPU_API_KEY", "glm-4.7", apiChat, false, glm},
	{"glm-coding-cn", "GLM Coding Plan (China)", "https://open.bigmodel.cn/api/coding/paas/v4", "ZHIPU_API_KEY", "glm-5.2", apiChat, false, glm},
	{"minimax", "MiniMax", "https://api.minimax.io/v1", "MINIMAX_API_KEY", "MiniMax-M2.7", apiChat, false, miniMax},
	{"minimax-cn", "MiniMax (China)", "https://api.minimaxi.com/v1", "MINIMAX_API_KEY", "MiniMax-M2.7", apiChat, false, miniMax},
	{"opencode-zen", "OpenCode Zen", "https://opencode.ai/zen/v1", "OPENCODE_API_KEY", "deepseek-v4-pro", apiChat, false, openCodeZen},
	{"opencode-go", "OpenCode Go", "https://opencode.ai/zen/go/v1", "OPENCODE_API_KEY", "minimax-m2.7", apiChat, false, openCodeGo},
	{"xai", "xAI", "https://api.x.ai/v1", "XAI_API_KEY", "grok-4.5", apiChat, false, xAI},
	{"groq", "Groq", "https://api.groq.com/openai/v1", "GROQ_API_KEY", "openai/gpt-oss-120b", apiChat, false, groq},
	{"mistral", "Mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY", "mistral-large-latest", apiChat, false, mistral},
	{"vllm", "vLLM", "http://localhost:8000/v1", "", "", apiChat, true, selfHosted},
	{"llama-cpp", "llama.cpp", "http://localhost:8080/v1", "", "", apiChat, true, selfHosted},
	{"openai-chat", "OpenAI (Chat Completions)", "https://api.openai.com/v1", "OPENAI_API_KEY", "gpt-5.6-sol", apiChat, false, openAI},
	{"gemini-chat", "Google Gemini (Chat Completions)", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", "gemini-3.1-pro-preview-customtools", apiChat, false, geminiChat},
	{"minimax-messages", "MiniMax (Messages)", "https://api.minimax.io/anthropic/v1", "MINIMAX_API_KEY", "MiniMax-M2.7", apiAnthropic, false, nil},
	{"minimax-messages-cn", "MiniMax (China, Messages)", "https://api.minimaxi.com/anthropic/v1", "MINIMAX_API_KEY", "MiniMax-M2.7", apiAnthropic, false, nil},
}

// The rules of each service.
var (
	openAI = []family{
		{rules: Rules{OutputField: "max_completion_tokens", Cache: wire.CacheKey}},
		// Over Chat these refuse tools beside an effort, and from 5.6 beside the default one too.
		{models: "gpt-5.[45]*", over: apiChat, rules: Rules{Thinking: wire.ThinkingNone}},
		{models: "gpt-5.6*", over: apiChat, rules: Rules{Thinking: wire.ThinkingAlwaysOff}},
	}
	geminiChat = []family{{rules: Rules{Reasoning: wire.ReasoningSigned}}}
	glm        = []family{
		{rules: Rules{Thinking: wire.ThinkingType}},
		{models: "glm-5.3*", rules: Rules{Thinking: wire.ThinkingEffort}},
	}
	qwen     = []family{{rules: Rules{Thinking: wire.ThinkingEnable, InsufficientQuota: "rate_limit"}}}
	miniMax  = []family{{rules: Rules{Thinking: wire.ThinkingNone, Reasoning: wire.ReasoningSplit}}}
	deepSeek = []family{{rules: Rules{Thinking: wire.ThinkingType, Reasoning: wire.ReasoningRequired}}}
	kimi     = []family{
		{rules: Rules{Thinking: wire.ThinkingType, Reasoning: wire.ReasoningRequired, CallIDs: wire.CallIDsVerbatim}},
		{models: "kimi-k3*", rules: Rules{Thinking: wire.ThinkingEffort}},
		{models: "moonshot-v1*", rules: Rules{Thinking: wire.ThinkingNone}},
	}
	openRouter = []family{
		{rules: Rules{Thinking: wire.ThinkingOpenRouter, Reasoning: wire.ReasoningEcho, OutputField: "max_tokens"}},
		{models: "claude*", rules: Rules{Cache: wire.CacheMarkers}},
	}
	openCodeZen = []family{
		{models: "claude* qwen*", use: apiAnthropic},
		{models: "grok* muse*", use: apiResponses},
		{models: "gpt*", use: apiResponses, rules: Rules{Cache: wire.CacheKey}},
		{models: "gemini*", use: apiGemini},
		{rules: Rules{SessionHeader: "x-opencode-session"}},
	}
	openCodeGo = []family{
		{models: "minimax* qwen*", use: apiAnthropic},
		{models: "grok* muse*", use: apiResponses},
		{models: "gpt*", use: apiResponses, rules: Rules{Cache: wire.CacheKey}},
		{rules: Rules{SessionHeader: "x-opencode-session"}},
	}
	xAI = []family{
		{rules: Rules{Thinking: wire.ThinkingNone}},
		{models: "grok-4.5*", rules: Rules{Thinking: wire.ThinkingEffort, LeastEffort: "low"}},
	}
	groq = []family{
		{rules: Rules{Thinking: wire.ThinkingNone, Reasoning: wire.ReasoningEcho, MaxImages: 5}},
		{models: "gpt-oss*", rules: Rules{Thinking: wire.ThinkingEffort}},
	}
	mistral = []family{{rules: Rules{
		Thinking: wire.ThinkingNone, Reasoning: wire.ReasoningDrop, StreamUsage: wire.StreamUsageOmit,
		CallIDs: wire.CallIDsNine, AfterResults: wire.AfterResultsAssistant, MaxImages: 8,
	}}}
	ollama = []family{
		{rules: Rules{LeastEffort: "none", OutputField: "max_tokens", NoTools: "omit", ThinkTags: wire.ThinkTagsUnopened}},
		{models: "gpt-oss*", rules: Rules{LeastEffort: "low"}},
	}
	selfHosted = []family{{rules: Rules{Thinking: wire.ThinkingTemplate, CallIDs: wire.CallIDsVerbatim, ThinkTags: wire.ThinkTagsUnopened}}}
)
