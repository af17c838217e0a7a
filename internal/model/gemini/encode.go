// Package gemini speaks Google's generateContent API. A thought signature goes
// back on the very part that carried it.
package gemini

import (
	"encoding/json"
	"strings"

	"keel/internal/model"
	"keel/internal/model/wire"
)

// Protocol implements [wire.Protocol].
type Protocol struct{}

// Envelope implements [wire.Protocol].
func (Protocol) Envelope(target *wire.Target, options wire.Options, tools []model.ToolSpec) wire.Envelope {
	config := wire.Object{}
	if target.MaxOutput > 0 {
		config["maxOutputTokens"] = target.MaxOutput
	}
	switch effort := options.Effort; {
	case effort == "":
	case effort == model.ThinkingOff:
		config["thinkingConfig"] = wire.Object{"thinkingBudget": 0}
	case target.Rules.Thinking == wire.ThinkingBudget:
		config["thinkingConfig"] = wire.Object{"thinkingBudget": wire.Budget(effort), "includeThoughts": true}
	default:
		config["thinkingConfig"] = wire.Object{"thinkingLevel": strings.ToUpper(string(effort)), "includeThoughts": true}
	}
	fields := wire.Object{"generationConfig": config}
	if options.System != "" {
		fields["systemInstruction"] = wire.Object{"parts": []wire.Object{{"text": options.System}}}
	}
	if len(tools) > 0 && !options.NoTools {
		declarations := make([]wire.Object, len(tools))
		for i, tool := range tools {
			// The older parameters field takes only a subset of JSON Schema.
			declarations[i] = wire.Object{"name": tool.Name, "parametersJsonSchema": tool.Schema}.
				With("description", tool.Description)
		}
		fields["tools"] = []wire.Object{{"functionDeclarations": declarations}}
	}
	return wire.Envelope{Fields: fields, List: "contents"}
}

// Turn implements [wire.Protocol].
func (Protocol) Turn(_ *wire.Target, turn wire.Turn) []any {
	if turn.Parts != nil {
		return []any{wire.Object{"role": "model", "parts": assistant(turn.Parts)}}
	}
	var contents []any
	if turn.Results != nil {
		contents = append(contents, wire.Object{"role": "user", "parts": responses(turn.Results)})
	}
	if turn.Content != nil {
		contents = append(contents, wire.Object{"role": "user", "parts": inputs(turn.Content)})
	}
	return contents
}

func assistant(parts []model.Part) []wire.Object {
	var list []wire.Object
	firstCall := true
	for _, part := range parts {
		signature := wire.State[string](part)
		encoded := wire.Object{"text": part.Text}
		switch {
		case part.Kind == model.KindCall:
			call := wire.Object{"id": part.Call.ID, "name": part.Call.Name, "args": json.RawMessage(part.Call.Arguments)}
			encoded = wire.Object{"functionCall": call}
			if firstCall && signature == "" {
				signature = wire.ForeignSignature
			}
			firstCall = false
		case signature == "" && wire.Blank(part.Text):
			continue
		case part.Kind == model.KindReasoning:
			encoded["thought"] = true
		}
		list = append(list, encoded.With("thoughtSignature", signature))
	}
	return list
}

func responses(results []wire.Result) []wire.Object {
	list := make([]wire.Object, len(results))
	for i, result := range results {
		key := "output"
		if result.Failed {
			key = "error"
		}
		response := wire.Object{"id": result.ID, "name": result.Name, "response": wire.Object{key: result.Text}}
		if result.Images != nil {
			response["parts"] = inputs(result.Images)
		}
		list[i] = wire.Object{"functionResponse": response}
	}
	return list
}

func inputs(pieces []wire.Content) []wire.Object {
	list := make([]wire.Object, len(pieces))
	for i, piece := range pieces {
		if piece.IsImage() {
			list[i] = wire.Object{"inlineData": wire.Object{"mimeType": piece.MediaType, "data": piece.Base64}}
		} else {
			list[i] = wire.Object{"text": piece.Text}
		}
	}
	return list
}
