package provider

import (
	"net/http"

	"keel/internal/model"
)

// refused classes a provider's error. Statuses mislead, as spent credit comes
// as anything from 200 to 500, so the order runs from the most telling codes
// and words to the bare status.
func (c *Client) refused(r refusal) *model.Error {
	var err *model.Error
	switch {
	case r.isQuota(c.Target.Rules):
		err = c.outOfQuota(r)
	case r.isRateLimit():
		err = c.rateLimited()
	case r.isOverflow():
		err = c.overflowed()
	case r.isUnknownModel():
		err = c.unknownModel()
	case r.isBadKey():
		err = c.badKey()
	case r.status == http.StatusForbidden:
		err = c.forbidden(r)
	case r.isBadReasoning():
		err = c.badReasoning()
	case r.isBadImage():
		err = c.badImage(r)
	case r.isTransient():
		err = c.failed(r)
	case r.isWrongAddress():
		err = c.notAnAPI()
	default:
		err = c.invalid(r)
	}
	err.RetryAfter = r.retryAfter
	return err
}

func (r refusal) isQuota(rules Rules) bool {
	switch {
	case r.hasCode("insufficient_quota"):
		// Qwen gives this code, and OpenAI's very words, to a per-minute limit.
		return rules.InsufficientQuota != string(model.ClassRateLimit)
	case r.hasCode("resource_exhausted"):
		// Gemini speaks of quota and advertises a short delay either way.
		return r.says("perday", "credits are depleted", "spending cap")
	}
	return r.status == http.StatusPaymentRequired ||
		r.hasCode("exceeded_current_quota_error", "1113", "1008", "arrearage", "billing_error", "billing_hard_limit_reached",
			"freeusagelimiterror", "creditserror", "monthlylimiterror") ||
		r.says("credit balance", "usage limits", "insufficient balance", "insufficient credits",
			"key limit exceeded", "budget limit", "prompt tokens limit exceeded")
}

func (r refusal) isRateLimit() bool {
	const statusOverloaded = 529
	switch r.status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable, statusOverloaded:
		return true
	case http.StatusRequestEntityTooLarge: // Groq calls it a rate limit, but no wait will help.
		return false
	}
	return r.hasCode("insufficient_quota", "resource_exhausted", "1002", "1302", "1305") ||
		r.says("rate_limit", "rate limit", "overloaded")
}

func (r refusal) isOverflow() bool {
	return r.status == http.StatusRequestEntityTooLarge || r.hasCode("1261") ||
		r.says("input token count") && r.says("exceeds the maximum") ||
		r.says("context_length_exceeded", "model_context_window_exceeded", "exceed_context_size_error", "request_too_large",
			"exceeds the context window", "exceeds the available context", "exceeds the context length", "exceed context limit",
			"prompt is too long", "maximum context length", "maximum prompt length", "exceeded model token limit",
			"range of input length should be", "context window exceeds limit", "reduce the length of the messages")
}

func (r refusal) isUnknownModel() bool {
	return r.hasCode("model_not_found", "invalid_model", "modelerror", "1211") ||
		r.says("unknown model", "invalid model", "not a valid model", "model not exist", "model not found", "no such model") ||
		r.status == http.StatusNotFound && r.says("model") && !r.says("image") ||
		r.says("model") && r.says("does not exist")
}

func (r refusal) isBadKey() bool {
	return r.status == http.StatusUnauthorized ||
		r.hasCode("invalid_api_key", "api_key_invalid", "unauthenticated", "1004", "2049") ||
		r.says("authentication_error", "authentication failed", "api key not valid", "valid api key", "incorrect api key",
			"unregistered callers")
}

func (r refusal) isBadReasoning() bool {
	return r.status < http.StatusInternalServerError &&
		r.says("signature", "encrypted_content", "encrypted content", "`thinking`", "redacted_thinking", "thinking block",
			"reasoning_content", "reasoning_details", "type 'reasoning'", "'reasoning' item", "'rs_")
}

func (r refusal) isBadImage() bool {
	return r.says("image", "multimodal", "vision input") &&
		(r.status < http.StatusInternalServerError || r.says("support", "image input"))
}

func (r refusal) isTransient() bool {
	return r.status >= http.StatusInternalServerError || r.status == http.StatusRequestTimeout || r.status == http.StatusConflict ||
		r.status == http.StatusOK && !r.hasCode("invalid_request_error", "invalid_prompt", "2013")
}

func (r refusal) isWrongAddress() bool {
	return r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed ||
		r.status >= http.StatusMultipleChoices && r.status < http.StatusBadRequest
}
