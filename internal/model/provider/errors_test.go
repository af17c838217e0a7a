package provider

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
	"time"

	"keel/internal/model"
)

// The contract suite covers each service's usual errors. These are the rest.
func TestErrorClasses(t *testing.T) {
	const quotaWords = `{"error":{"code":"insufficient_quota","message":"You exceeded your current quota"}}`
	huge := text(strings.Repeat("x", 1<<20))
	for _, test := range []struct {
		name, preset string
		status       int
		body         string
		class        model.Class
		says         string
	}{
		{"a bare 413", "", 413, "<html>Too large</html>", model.ClassOverflow, "too long"},
		{"a gateway's page", "", 502, "<html>Bad gateway</html>", model.ClassTransient, "(HTTP 502)"},
		{"a wrong path", "", 404, "404 page not found", model.ClassInvalid, "providers.custom.base_url"},
		{"a web page", "", 200, "<!doctype html>", model.ClassInvalid, "providers.custom.base_url"},
		{"a redirect", "", 307, "", model.ClassInvalid, "providers.custom.base_url"},
		{"OpenAI's quota", "openai", 429, quotaWords, model.ClassQuota, "top it up"},
		{"the same words from Qwen", "qwen", 429, quotaWords, model.ClassRateLimit, "shortly"},
		{"a key's budget", "openrouter", 403, `{"error":{"code":403,"message":"Key limit exceeded"}}`, model.ClassQuota, "Key limit"},
		{"Zen's free tier", "", 429, `{"error":{"type":"FreeUsageLimitError"}}`, model.ClassQuota, ""},
		{"Zen's month", "", 401, `{"error":{"type":"MonthlyLimitError"}}`, model.ClassQuota, ""},
		{"MiniMax's balance", "", 200, `{"base_resp":{"status_code":1008,"status_msg":"no balance"}}`, model.ClassQuota, "no balance"},
		{"a region", "", 403, `{"error":{"message":"Region not supported."}}`, model.ClassAuth, "(Region not supported)"},
		{"an NDJSON error", "", 200, `{"error":"out of memory"}` + "\n", model.ClassTransient, "(out of memory)"},
		{"an error event", "", 200, "event: error\ndata: upstream died\n\n", model.ClassTransient, "(upstream died)"},
		{"the key quoted back", "", 400, `{"error":{"message":"Bad header ` + testKey + `\nin {\"a\":1}"}}`, model.ClassRejected, "(Bad header *** in)"},
		{"the request quoted back", "", 422, `{"detail":[{"msg":"Extra field","input":"prompt is too long"}]}`, model.ClassRejected, "(Extra field)"},
		{"an image", "", 404, `{"error":{"message":"No endpoints found that support image input"}}`, model.ClassImages, "providers.custom.vision"},
		{"lost reasoning", "", 404, `{"error":{"message":"Item with id 'rs_1' not found."}}`, model.ClassReasoning, ""},
		{"a full window as a finish reason", "", 200, framed(finish("model_context_window_exceeded")), model.ClassOverflow, ""},
		{"a full window accepted silently", "", 200, framed(finish("stop"), `{"usage":{"prompt_tokens":4096}}`), model.ClassOverflow, ""},
		{"a failure as a finish reason", "", 200, framed(text("Hi"), finish("insufficient_system_resource")), model.ClassTransient, ""},
		{"a malformed call", "gemini", 200, framed(`{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`), model.ClassTransient, ""},
		{"no candidates", "gemini", 200, framed(`{"usageMetadata":{}}`), model.ClassTransient, "cut off"},
		{"done without a finish reason", "", 200, framed(text("Hi"), "[DONE]"), model.ClassTransient, "cut off"},
		{"half an event", "", 200, `data: {"choices":[{"del`, model.ClassTransient, "cut off"},
		{"an empty body", "", 200, "", model.ClassTransient, "cut off"},
		{"an endless reply", "", 200, strings.Repeat(framed(huge), 9), model.ClassInvalid, "8 MiB"},
	} {
		t.Run(test.name, func(t *testing.T) {
			url := canned(t, test.status, test.body, "Location", "/elsewhere")
			client := open(t, cmp.Or(test.preset, "custom"), "m", Settings{BaseURL: url, APIKey: testKey, ContextWindow: 4096})
			_, _, err := exchange(t, client, ask("hi"))
			wantContains(t, wantClass(t, err, test.class).Message, test.says, "!"+testKey)
		})
	}
}

func TestRetryAfter(t *testing.T) {
	for _, test := range []struct {
		header http.Header
		want   time.Duration
	}{
		{http.Header{"Retry-After": {"2"}, "Retry-After-Ms": {"1500"}}, 1500 * time.Millisecond},
		{http.Header{"Retry-After": {"0.5"}}, 500 * time.Millisecond},
		{http.Header{"Retry-After": {"-3"}}, 0},
		{http.Header{"Retry-After": {"Mon, 01 Jan 2001 00:00:00 GMT"}}, 0},
	} {
		if got := retryAfter(test.header); got != test.want {
			t.Errorf("%v gave %v, want %v", test.header, got, test.want)
		}
	}
	if got := retryAfter(http.Header{"Retry-After": {"Fri, 01 Jan 2100 00:00:00 GMT"}}); got < time.Hour {
		t.Errorf("a distant date gave %v", got)
	}
}
