package provider

import (
	"net/http"
	"strings"

	"keel/internal/model/anthropic"
	"keel/internal/model/chat"
	"keel/internal/model/gemini"
	"keel/internal/model/responses"
	"keel/internal/model/wire"
)

// The values of [Settings.API].
const (
	apiChat      = "openai"
	apiResponses = "openai-responses"
	apiAnthropic = "anthropic"
	apiGemini    = "gemini"
)

// An api is a protocol and the way in which HTTP carries it.
type api struct {
	protocol             wire.Protocol
	path, query          string
	listQuery            string
	keyHeader, keyPrefix string
	headers              map[string]string
	rules                Rules
}

// header returns that of a request with a key, and the user's own headers.
func (a api) header(key string, own map[string]string) http.Header {
	header := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"keel"}}
	if key != "" {
		header.Set(a.keyHeader, a.keyPrefix+key)
	}
	for _, more := range []map[string]string{a.headers, own} {
		for name, value := range more {
			header.Set(name, value)
		}
	}
	return header
}

func apiFor(name, modelID string) api {
	switch name {
	case apiResponses:
		return api{
			protocol: responses.Protocol{}, path: "responses",
			keyHeader: "Authorization", keyPrefix: "Bearer ",
			rules: Rules{ResultImages: wire.ResultImagesInside},
		}
	case apiAnthropic:
		return api{
			protocol: anthropic.Protocol{}, path: "messages", listQuery: "limit=1000",
			keyHeader: "X-Api-Key", headers: map[string]string{"Anthropic-Version": "2023-06-01"},
			rules: Rules{ResultImages: wire.ResultImagesInside, Cache: wire.CacheMarkers},
		}
	case apiGemini:
		return api{
			protocol: gemini.Protocol{}, listQuery: "pageSize=1000",
			path: "models/" + strings.TrimPrefix(modelID, "models/") + ":streamGenerateContent", query: "alt=sse",
			keyHeader: "X-Goog-Api-Key",
			rules:     Rules{ResultImages: wire.ResultImagesInside},
		}
	default:
		return api{protocol: chat.Protocol{}, path: "chat/completions", keyHeader: "Authorization", keyPrefix: "Bearer "}
	}
}
