package fakemodel

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
)

// A protocol is one wire format. Rules that the neutral form can show are
// checked there, once; parse refuses only what that form would hide.
type protocol interface {
	// route reports whether the path and query after the base URL ask for a
	// reply, and notes what they say about it.
	route(uri string, req *Request) bool
	// credential returns the header that carries a key, and its value.
	credential(key string) (name, value string)
	parse(*Request) error
	models(names []string) obj
	whole(*answer) obj
	stream(*answer) []event
	// abort returns the events that end a stream with a failure.
	abort(*answer, wording) []event
}

// An obj is a JSON object.
type obj = map[string]any

func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic("fakemodel: " + err.Error())
	}
	return data
}

func isObject(data string) bool {
	var fields map[string]json.RawMessage
	return json.Unmarshal([]byte(data), &fields) == nil && fields != nil
}

// content is a list of blocks, for which a bare string may stand. The string
// becomes one block of the type [shorthand].
type content[Block any] []Block

const shorthand = "(string)"

func (c *content[Block]) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, `[{"type":%q,"text":%s}]`, shorthand, data)
	}
	return json.Unmarshal(data, (*[]Block)(c))
}

// sign returns a signature of its arguments that only this profile accepts.
// Checking one means making it again, so nothing has to be remembered.
func (p *profile) sign(facts ...any) string {
	sum := sha256.Sum256(encode([]any{p.base, facts}))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// openAI holds what OpenAI's two protocols have in common.
type openAI struct{}

func (openAI) credential(key string) (name, value string) { return "Authorization", "Bearer " + key }

func (openAI) models(names []string) obj {
	var list []obj
	for _, name := range names {
		list = append(list, obj{"id": name, "object": "model", "created": created, "owned_by": "fakemodel"})
	}
	return obj{"object": "list", "data": list}
}

// created is the time of everything, so that equal requests get equal replies.
const created = 1767225600
