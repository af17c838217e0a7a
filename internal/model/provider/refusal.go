package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"keel/internal/model/wire"
)

// A refusal is a provider's error, out of whichever envelope it came in.
type refusal struct {
	status int
	// message is the innermost explanation.
	message string
	// codes holds every code, type and quota id, in lower case.
	codes []string
	// words holds every message and code, in lower case. The rest of the body
	// is left out, as it may quote the conversation.
	words      string
	retryAfter time.Duration
}

// An envelope has the fields of every provider's errors, at any depth.
type envelope struct {
	Error    json.RawMessage `json:"error"`
	Detail   json.RawMessage `json:"detail"`
	Details  json.RawMessage `json:"details"`
	BaseResp json.RawMessage `json:"base_resp"`
	Metadata struct {
		Raw json.RawMessage `json:"raw"`
	} `json:"metadata"`
	Violations json.RawMessage `json:"violations"`

	Message   json.RawMessage `json:"message"`
	Msg       json.RawMessage `json:"msg"`
	StatusMsg json.RawMessage `json:"status_msg"`

	Code       any    `json:"code"`
	StatusCode any    `json:"status_code"`
	Type       any    `json:"type"`
	Status     any    `json:"status"`
	Reason     any    `json:"reason"`
	QuotaID    any    `json:"quotaId"`
	RetryDelay string `json:"retryDelay"`
}

func parseRefusal(status int, header http.Header, body []byte) refusal {
	r := refusal{status: status, retryAfter: retryAfter(header)}
	r.unwrap(body, 0)
	r.words = strings.ToLower(r.words) + strings.Join(r.codes, " ")
	return r
}

// unwrap collects what a body says. It may be an envelope, a list of them, a
// string that holds either, or plain words.
func (r *refusal) unwrap(body []byte, depth int) {
	const maxDepth = 12
	var value any
	if depth > maxDepth || len(body) == 0 {
		return
	}
	if json.Unmarshal(body, &value) != nil {
		if text := strings.TrimSpace(string(body)); text != "" && !strings.ContainsAny(text[:1], "<{") {
			r.message = text
			r.words += text + "\n"
		}
		return
	}
	var inner []json.RawMessage
	switch value := value.(type) {
	case string:
		inner = append(inner, []byte(value))
	case []any:
		_ = json.Unmarshal(body, &inner) // It has just been read as a list.
	case map[string]any:
		var e envelope
		_ = wire.Unmarshal(body, &e) // It has just been read as an object.
		r.note(e)
		inner = append(inner, e.Message, e.Msg, e.StatusMsg, e.Detail, e.Error, e.BaseResp, e.Details, e.Violations, e.Metadata.Raw)
	}
	for _, part := range inner {
		r.unwrap(part, depth+1)
	}
}

func (r *refusal) note(e envelope) {
	for _, code := range []any{e.Code, e.StatusCode, e.Type, e.Status, e.Reason, e.QuotaID} {
		if code != nil {
			r.codes = append(r.codes, strings.ToLower(fmt.Sprint(code)))
		}
		// Inside a stream, the status that was meant comes as a code.
		if number, _ := code.(float64); r.status == http.StatusOK && number >= 400 && number < 600 {
			r.status = int(number)
		}
	}
	if delay, err := time.ParseDuration(e.RetryDelay); err == nil {
		r.retryAfter = cmp.Or(r.retryAfter, max(delay, 0))
	}
}

func retryAfter(header http.Header) time.Duration {
	for _, form := range []struct {
		name string
		unit time.Duration
	}{{"Retry-After-Ms", time.Millisecond}, {"Retry-After", time.Second}} {
		if count, err := strconv.ParseFloat(header.Get(form.name), 64); err == nil && count > 0 {
			return time.Duration(min(count, 1e9) * float64(form.unit))
		}
	}
	if when, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(when), 0)
	}
	return 0
}

func (r refusal) hasCode(codes ...string) bool {
	return slices.ContainsFunc(codes, func(code string) bool { return slices.Contains(r.codes, code) })
}

func (r refusal) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(r.words, phrase) })
}
