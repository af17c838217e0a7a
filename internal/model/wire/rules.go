package wire

// Rules are the ways in which services that share a protocol differ. An empty
// rule means the most portable behaviour, and a oneof tag lists a rule's values.
type Rules struct {
	// Thinking is how the level is spelled.
	Thinking string `toml:"thinking,omitempty" oneof:"none effort type enable_thinking template openrouter budget adaptive level off"`
	// LeastEffort is what the level "off" is sent as.
	LeastEffort string `toml:"least_effort,omitempty" oneof:"off none minimal low medium"`
	// MediumEffort is what the level "medium" is sent as.
	MediumEffort string `toml:"medium_effort,omitempty" oneof:"medium high"`
	// Reasoning says when Chat sends earlier reasoning back.
	Reasoning string `toml:"reasoning,omitempty" oneof:"echo required signed split drop"`
	// ThinkTags says where Chat looks for reasoning inside the text.
	ThinkTags string `toml:"think_tags,omitempty" oneof:"leading unopened"`
	// OutputField names Chat's output limit.
	OutputField string `toml:"output_field,omitempty" oneof:"max_tokens max_completion_tokens"`
	// StreamUsage says whether Chat asks for usage.
	StreamUsage string `toml:"stream_usage,omitempty" oneof:"ask omit"`
	// CallIDs says which of the model's own ids go back unchanged.
	CallIDs string `toml:"call_ids,omitempty" oneof:"portable verbatim nine"`
	// AfterResults is the role that Chat may put directly after results.
	AfterResults string `toml:"after_results,omitempty" oneof:"any assistant"`
	// NoTools is how Chat forbids calls.
	NoTools string `toml:"no_tools,omitempty" oneof:"omit tool_choice"`
	// Cache is what the prompt cache needs from a request.
	Cache string `toml:"cache,omitempty" oneof:"none key markers"`
	// ResultImages says where the images of a result go. Chat always sends
	// them after.
	ResultImages string `toml:"result_images,omitempty" oneof:"after inside"`
	// ImageTypes lists the formats that the model reads.
	ImageTypes string `toml:"image_types,omitempty" oneof:"png,jpeg,webp,gif png,jpeg,webp png,jpeg"`
	// MaxImages is the most images in one request.
	MaxImages int `toml:"max_images,omitempty"`
	// InsufficientQuota is the class of the error code of that name.
	InsufficientQuota string `toml:"insufficient_quota,omitempty" oneof:"quota rate_limit"`
	// SessionHeader names a header that carries the session's id.
	SessionHeader string `toml:"session_header,omitempty"`
}

// The values of [Rules.Thinking].
const (
	ThinkingNone       = "none"
	ThinkingEffort     = "effort"
	ThinkingType       = "type"
	ThinkingEnable     = "enable_thinking"
	ThinkingTemplate   = "template"
	ThinkingOpenRouter = "openrouter"
	ThinkingBudget     = "budget"
	ThinkingAdaptive   = "adaptive"
	// ThinkingAlwaysOff sends the level "off", whichever was chosen.
	ThinkingAlwaysOff = "off"
)

// The values of [Rules.Reasoning].
const (
	// ReasoningEcho returns reasoning in the field that it came in.
	ReasoningEcho = "echo"
	// ReasoningRequired also sends an empty field where there was none.
	ReasoningRequired = "required"
	// ReasoningSigned also gives each step's first call a Gemini signature.
	ReasoningSigned = "signed"
	// ReasoningSplit also asks for reasoning apart from the text.
	ReasoningSplit = "split"
	// ReasoningDrop returns none.
	ReasoningDrop = "drop"
)

// The values of the other rules that depart from portable behaviour.
const (
	ThinkTagsUnopened     = "unopened"
	StreamUsageOmit       = "omit"
	CallIDsVerbatim       = "verbatim"
	CallIDsNine           = "nine"
	AfterResultsAssistant = "assistant"
	NoToolsChoice         = "tool_choice"
	CacheKey              = "key"
	CacheMarkers          = "markers"
	ResultImagesInside    = "inside"
)

// ForeignSignature is what Gemini accepts on a call that it did not sign.
const ForeignSignature = "skip_thought_signature_validator"
