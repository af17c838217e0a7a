package fakemodel

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"
)

// A Failure is a class of error, which each service words in its own way.
type Failure string

// The failures that a script can ask for.
const (
	Overflow    Failure = "overflow"
	RateLimit   Failure = "rate_limit"
	Quota       Failure = "quota"
	Auth        Failure = "auth"
	Overloaded  Failure = "overloaded"
	ServerError Failure = "server_error"
)

// The failures that only a refusal gives, in its own words.
const (
	invalid      Failure = ""
	wrongPath    Failure = "wrong_path"
	unknownModel Failure = "unknown_model"
	unknownItem  Failure = "unknown_item"
	tooManyBytes Failure = "too_many_bytes"
)

// A wording is a failure as one service reports it.
type wording struct {
	status int
	kind   string
	// code is a string, a number or nil, as it is on the wire.
	code    any
	message string

	retryAfter time.Duration
	inBand     bool
}

type wordings map[Failure]wording

func says(status int, kind string, code any, message string) wording {
	return wording{status: status, kind: kind, code: code, message: message}
}

const invalidRequest = "invalid_request_error"

// usualWordings are OpenAI's, which most services imitate.
var usualWordings = wordings{
	invalid:      says(400, invalidRequest, nil, ""),
	wrongPath:    says(404, invalidRequest, nil, ""),
	unknownModel: says(404, invalidRequest, "model_not_found", ""),
	unknownItem:  says(404, invalidRequest, nil, ""),
	tooManyBytes: says(413, "request_too_large", nil, ""),
	Overflow:     says(400, invalidRequest, "context_length_exceeded", "Your input exceeds the context window of this model."),
	RateLimit:    says(429, "requests", "rate_limit_exceeded", "Rate limit reached for requests. Please try again later."),
	Quota:        says(429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota, please check your plan and billing details."),
	Auth:         says(401, invalidRequest, "invalid_api_key", "Incorrect API key provided."),
	Overloaded:   says(503, "server_error", nil, "The server is overloaded. Please try again later."),
	ServerError:  says(500, "server_error", "server_error", "The server had an error while processing your request."),
}

func (p *profile) word(class Failure) wording {
	return cmp.Or(p.wordings[class], usualWordings[class], says(500, "fakemodel", nil, fmt.Sprintf("The script asks for the unknown failure %q.", class)))
}

func (p *profile) writeFailure(w http.ResponseWriter, failure wording) {
	if failure.retryAfter > 0 && !p.delayInBody {
		w.Header().Set("Retry-After", strconv.Itoa(failure.seconds()))
	}
	status := failure.status
	if failure.inBand {
		status = http.StatusOK
	}
	writeJSON(w, status, encode(p.wrap(failure)))
}

func (p *profile) wrap(failure wording) any {
	if p.envelope == nil {
		return obj{"error": failure.openAI()}
	}
	return p.envelope(failure)
}

func (w wording) seconds() int { return int(math.Ceil(w.retryAfter.Seconds())) }

func (w wording) openAI() obj {
	return obj{"message": w.message, "type": w.kind, "param": nil, "code": w.code}
}

func anthropicEnvelope(w wording) any {
	return obj{"type": "error", "error": obj{"type": w.kind, "message": w.message}}
}

// geminiEnvelope tells a minute's limit from a day's only by the quota's id,
// which the wording holds as its code. Both advertise a short delay.
func geminiEnvelope(w wording) any {
	const rpc = "type.googleapis.com/google.rpc."
	failure := obj{"code": w.status, "message": w.message, "status": w.kind}
	switch {
	case w.status == http.StatusTooManyRequests:
		failure["details"] = []obj{
			{"@type": rpc + "QuotaFailure", "violations": []obj{{"quotaId": w.code}}},
			{"@type": rpc + "RetryInfo", "retryDelay": fmt.Sprintf("%gs", cmp.Or(w.retryAfter, time.Second).Seconds())},
		}
	case w.code != nil:
		failure["details"] = []obj{{"@type": rpc + "ErrorInfo", "reason": w.code}}
	}
	return obj{"error": failure}
}

func geminiChatEnvelope(w wording) any { return []any{geminiEnvelope(w)} }

func glmEnvelope(w wording) any { return obj{"error": obj{"code": w.code, "message": w.message}} }

func miniMaxEnvelope(w wording) any {
	code := cmp.Or(w.code, 2013)
	if w.inBand {
		return obj{"choices": nil, "base_resp": obj{"status_code": code, "status_msg": w.message}}
	}
	w.message = fmt.Sprintf("%s (%v)", w.message, code)
	return anthropicEnvelope(w)
}

// openRouterEnvelope hides the cause of an upstream failure in its metadata.
func openRouterEnvelope(w wording) any {
	failure := obj{"code": w.status, "message": w.message}
	if w.kind == "upstream" {
		failure["message"] = "Provider returned error"
		failure["metadata"] = obj{"provider_name": "Fake", "raw": string(encode(obj{"error": obj{"message": w.message}}))}
	}
	return obj{"error": failure}
}

func numberedEnvelope(w wording) any {
	w.code = w.status
	return obj{"error": w.openAI()}
}

func mistralEnvelope(w wording) any {
	failure := w.openAI()
	if w.inBand {
		return obj{"error": failure}
	}
	failure["object"] = "error"
	return failure
}
