package fakemodel

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// A profile is one service's rules and habits. The zero value of each field is
// what a plain Chat server does.
type profile struct {
	protocol protocol
	base     string

	// What it demands.
	header       string   // must be present
	bearerToo    bool     // may stand for the protocol's own key header
	forbidden    []string // top-level fields
	switches     []string // the only thinking switches allowed, unless nil
	callID       string   // the pattern of call ids
	uniqueIDs    bool     // across the request, and not only within a step
	letterFirst  bool     // in tool names
	maxTools     int
	schemaRules  []schemaRule
	userFirst    bool
	userLast     bool
	oneSystem    bool
	developer    bool // the role is allowed
	reasoningDue bool // on tool turns, unless thinking is off
	signsCalls   bool // Gemini's thought signatures, over Chat
	maxImage     int  // bytes of base64
	maxPixels    int  // on either side
	optInCache   bool

	// How it replies.
	newline     string
	comment     string // opens a stream
	padding     string // precedes a reply that is not streamed
	trailer     obj    // follows the end of a stream
	idFormat    string // takes a unique number, the call's index and its name
	reasoning   reasoningStyle
	calls       callStyle
	usage       usagePlace
	cached      cachedField
	filtered    string // the finish reason of a content filter
	wordings    wordings
	envelope    func(wording) any
	delayInBody bool // and not in Retry-After
}

// Profiles returns the names of the services that a server can imitate.
func Profiles() []string { return slices.Sorted(maps.Keys(profiles)) }

func (p *profile) newCallID(unique uint32, index int, name string) string {
	if p.idFormat == "" {
		return fmt.Sprintf("call_%08x", unique)
	}
	return fmt.Sprintf(p.idFormat, unique, index, name)
}

// acceptsID also refuses an id of Kimi's that was changed on the way back.
func (p *profile) acceptsID(id string) bool {
	if p.idFormat == kimiIDs && mangledKimiID.MatchString(id) {
		return false
	}
	ok, _ := regexp.MatchString(p.callID, id) // The patterns are constants.
	return ok
}

const kimiIDs = "functions.%[3]s:%[2]d"

var mangledKimiID = regexp.MustCompile(`^functions([^.]|[^:]*$)`)

const maximumContext = "This model's maximum context length is exceeded. Please reduce the length of the messages."

var profiles = map[string]*profile{
	"compatible": {protocol: chat{}, base: "/v1"},
	"openai": {
		protocol: chat{}, base: "/v1",
		forbidden: []string{"max_tokens", "temperature"}, switches: []string{"reasoning_effort"},
		callID: `^.{1,40}$`, maxTools: 128, schemaRules: []schemaRule{plainRoot, arraysHaveItems}, developer: true,
		reasoning: hiddenReasoning,
	},
	"openai-responses": {
		protocol: responses{}, base: "/v1",
		forbidden: []string{"max_tokens", "max_completion_tokens", "temperature", "messages"}, switches: []string{"reasoning"},
		callID: `^.{1,64}$`, schemaRules: []schemaRule{plainRoot, arraysHaveItems}, developer: true,
	},
	"anthropic": {
		protocol: anthropic{}, base: "/v1", header: "anthropic-version", bearerToo: true,
		forbidden: []string{"max_completion_tokens", "max_output_tokens", "temperature", "stream_options"}, switches: []string{"thinking"},
		callID: `^[a-zA-Z0-9_-]+$`, uniqueIDs: true, schemaRules: []schemaRule{plainRoot},
		userFirst: true, userLast: true, maxImage: 5 << 20, maxPixels: 8000, optInCache: true,
		idFormat: "toolu_%08[1]x", envelope: anthropicEnvelope,
		wordings: wordings{
			wrongPath:    says(404, "not_found_error", nil, "Not found"),
			unknownModel: says(404, "not_found_error", nil, ""),
			Overflow:     says(400, invalidRequest, nil, "prompt is too long: more tokens than the maximum"),
			RateLimit:    says(429, "rate_limit_error", nil, "This request would exceed your organization's rate limit."),
			Quota:        says(400, invalidRequest, nil, "Your credit balance is too low to access the API."),
			Auth:         says(401, "authentication_error", nil, "invalid x-api-key"),
			Overloaded:   says(529, "overloaded_error", nil, "Overloaded"),
			ServerError:  says(500, "api_error", nil, "Internal server error"),
		},
	},
	"gemini": {
		protocol: gemini{}, base: "/v1beta",
		forbidden: []string{"max_tokens", "maxOutputTokens", "temperature", "messages", "stream"}, switches: []string{},
		letterFirst: true, userFirst: true, userLast: true,
		newline: "\r\n", idFormat: "%08[1]x", wordings: geminiWordings, envelope: geminiEnvelope, delayInBody: true,
	},
	"gemini-chat": {
		protocol: chat{}, base: "/v1beta/openai", switches: []string{"reasoning_effort"},
		letterFirst: true, userFirst: true, signsCalls: true,
		idFormat: "function-call-%[1]d", reasoning: hiddenReasoning, calls: wholeWithoutIndex, usage: usageOnFinish,
		wordings: geminiWordings, envelope: geminiChatEnvelope, delayInBody: true,
	},
	"deepseek": {
		protocol: chat{}, forbidden: []string{"max_completion_tokens"}, switches: []string{"thinking", "reasoning_effort"},
		reasoningDue: true, comment: "keep-alive", padding: "\n\n", usage: usageOnFinish, cached: hitsAndMisses,
		wordings: wordings{
			unknownModel: says(400, invalidRequest, invalidRequest, "Model Not Exist"),
			Overflow:     says(400, invalidRequest, invalidRequest, maximumContext),
			Quota:        says(402, "unknown_error", invalidRequest, "Insufficient Balance"),
			Auth:         says(401, "authentication_error", invalidRequest, "Authentication Fails, your api key is invalid"),
		},
	},
	"kimi": {
		protocol: chat{}, base: "/v1", forbidden: []string{"temperature"}, switches: []string{"thinking", "reasoning_effort"},
		letterFirst: true, schemaRules: []schemaRule{kimiDialect}, reasoningDue: true,
		idFormat: kimiIDs, usage: usageInChoice, cached: besideTotals,
		wordings: wordings{
			unknownModel: says(404, "resource_not_found_error", nil, "Not found the model or Permission denied"),
			Overflow:     says(400, invalidRequest, nil, "Invalid request: Your request exceeded model token limit"),
			RateLimit:    says(429, "rate_limit_reached_error", nil, "Your account reached max request rate, please try again later."),
			Quota:        says(429, "exceeded_current_quota_error", nil, "Your account is suspended, please check your plan and billing details."),
			Auth:         says(401, "invalid_authentication_error", nil, "Invalid Authentication"),
			Overloaded:   says(429, "engine_overloaded_error", nil, "The engine is currently overloaded, please try again later."),
		},
	},
	"qwen": {
		protocol: chat{}, base: "/compatible-mode/v1", switches: []string{"enable_thinking"}, oneSystem: true,
		calls: blankContinuations,
		wordings: wordings{
			Overflow:  says(400, invalidRequest, "invalid_parameter_error", "Range of input length should be [1, 129024]"),
			RateLimit: says(429, "insufficient_quota", "insufficient_quota", "Allocated quota exceeded, please increase your quota limit."),
			Quota:     says(400, "Arrearage", "Arrearage", "Access denied, please make sure your account is in good standing."),
		},
	},
	"glm": {
		protocol: chat{}, base: "/api/paas/v4", forbidden: []string{"max_completion_tokens"}, switches: []string{"thinking", "reasoning_effort"},
		userFirst: true, usage: usageOnFinish, filtered: "sensitive", envelope: glmEnvelope,
		wordings: wordings{
			invalid:      says(400, "", "1214", ""),
			unknownModel: says(400, "", "1211", "Unknown Model, please check the model code."),
			Overflow:     says(400, "", "1261", "Prompt exceeds max length"),
			RateLimit:    says(429, "", "1302", "Rate limit reached for requests"),
			Quota:        says(429, "", "1113", "Insufficient balance or no resource package. Please recharge."),
			Auth:         says(401, "", "1000", "Authentication Failed"),
			Overloaded:   says(429, "", "1305", "The service may be temporarily overloaded, please try again later"),
			ServerError:  says(500, "", "500", "Internal Error"),
		},
	},
	"minimax": {
		protocol: chat{}, base: "/v1", switches: []string{"thinking"}, oneSystem: true,
		reasoning: thinkTags, envelope: miniMaxEnvelope,
		wordings: wordings{
			unknownModel: says(400, "bad_request_error", 2013, "invalid params, unknown model"),
			Overflow:     says(400, "bad_request_error", 2013, "invalid params, context window exceeds limit"),
			RateLimit:    says(429, "rate_limit_error", 1002, "rate limit exceeded"),
			Quota:        says(500, "api_error", 1008, "insufficient balance"),
			Auth:         says(401, "authorized_error", 1004, "login fail: please carry the API secret key"),
			Overloaded:   says(529, "overloaded_error", 2064, "the server is overloaded"),
			ServerError:  says(500, "api_error", 1000, "unknown error"),
		},
	},
	"openrouter": {
		protocol: chat{}, base: "/api/v1", switches: []string{"reasoning", "reasoning_effort"}, developer: true,
		comment: "OPENROUTER PROCESSING", reasoning: signedDetails, usage: usageOnSecondFinish, envelope: openRouterEnvelope,
		wordings: wordings{
			unknownModel: says(400, "", nil, "That is not a valid model ID"),
			Overflow:     says(400, "upstream", nil, maximumContext),
			RateLimit:    says(429, "upstream", nil, "The model is temporarily rate-limited upstream."),
			Quota:        says(402, "", nil, "Prompt tokens limit exceeded. To increase, add more credits."),
			Auth:         says(401, "", nil, "No auth credentials found"),
			ServerError:  says(502, "upstream", nil, "Internal server error"),
		},
	},
	"opencode-go": {
		protocol: chat{}, base: "/zen/go/v1", header: "x-opencode-session",
		trailer: obj{"choices": []obj{}, "cost": "0"}, envelope: anthropicEnvelope,
		wordings: wordings{
			unknownModel: says(401, "ModelError", nil, "Model not supported"),
			Overflow:     says(400, invalidRequest, nil, maximumContext),
			RateLimit:    says(429, "RateLimitError", nil, "Rate limit exceeded. Please try again later."),
			Quota:        says(401, "CreditsError", nil, "Insufficient balance."),
			Auth:         says(401, "AuthError", nil, "Invalid API key."),
		},
	},
	"ollama": {
		protocol: chat{}, base: "/v1",
		forbidden: []string{"max_completion_tokens", "tool_choice"}, switches: []string{"reasoning_effort", "reasoning"},
		reasoning: reasoningField, calls: wholeAtIndexZero,
		wordings: wordings{unknownModel: says(404, "api_error", nil, "model not found, try pulling it first")},
	},
	"vllm": {
		protocol: chat{}, base: "/v1", switches: []string{"chat_template_kwargs", "reasoning_effort"}, oneSystem: true,
		idFormat: "chatcmpl-tool-%032[1]x", reasoning: reasoningField, envelope: numberedEnvelope,
		wordings: wordings{
			unknownModel: says(404, "NotFoundError", nil, ""),
			Overflow:     says(400, "BadRequestError", nil, maximumContext),
		},
	},
	"llamacpp": {
		protocol: chat{}, base: "/v1", switches: []string{"chat_template_kwargs", "reasoning_effort"}, oneSystem: true,
		schemaRules: []schemaRule{grammarPatterns}, cached: inTimings, envelope: numberedEnvelope,
		wordings: wordings{
			Overflow:   says(400, "exceed_context_size_error", nil, "the request exceeds the available context size, try increasing it"),
			Auth:       says(401, "authentication_error", nil, "Invalid API Key"),
			Overloaded: says(503, "unavailable_error", nil, "Loading model"),
		},
	},
	"mistral": {
		protocol: chat{}, base: "/v1", forbidden: []string{"max_completion_tokens"}, switches: []string{"reasoning_effort"},
		callID: `^[a-zA-Z0-9]{9}$`, userLast: true,
		idFormat: "c%08[1]x", reasoning: thinkingParts, calls: wholeWithFinish, usage: usageOnFinish, envelope: mistralEnvelope,
		wordings: wordings{
			unknownModel: says(400, "invalid_model", "1500", "Invalid model"),
			Overflow:     says(400, "invalid_request_invalid_args", "3051", "Prompt is too large for model with this maximum context length"),
		},
	},
}

const geminiQuota = "You exceeded your current quota, please check your plan and billing details."

var geminiWordings = wordings{
	invalid:      says(400, "INVALID_ARGUMENT", nil, ""),
	wrongPath:    says(404, "NOT_FOUND", nil, ""),
	unknownModel: says(404, "NOT_FOUND", nil, "The model is not found for API version v1beta, or is not supported for generateContent."),
	Overflow:     says(400, "INVALID_ARGUMENT", nil, "The input token count exceeds the maximum number of tokens allowed."),
	RateLimit:    says(429, "RESOURCE_EXHAUSTED", "GenerateRequestsPerMinutePerProjectPerModel", geminiQuota),
	Quota:        says(429, "RESOURCE_EXHAUSTED", "GenerateRequestsPerDayPerProjectPerModel", geminiQuota),
	Auth:         says(400, "INVALID_ARGUMENT", "API_KEY_INVALID", "API key not valid. Please pass a valid API key."),
	Overloaded:   says(503, "UNAVAILABLE", nil, "The model is overloaded. Please try again later."),
	ServerError:  says(500, "INTERNAL", nil, "An internal error has occurred."),
}
