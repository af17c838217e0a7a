package wire

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"keel/internal/model"
)

// What the model reads where the history has a gap.
const (
	noUserText = "(continue)"
	noOutput   = "(no output)"
	noResult   = "The call was interrupted, and its outcome is unknown."
)

// A history repairs messages into turns, one message at a time. No message
// changes any turn but the last, so the others can be encoded once.
type history struct {
	target      Target
	noReasoning bool
	ids         callIDs
	// turns ends with the user's turn, which may still be empty.
	turns []Turn
	// answered counts the last turn's results that have arrived.
	answered int
	// unreasoned is [Options.Unreasoned].
	unreasoned bool
}

func newHistory(target Target, noReasoning bool) history {
	return history{target: target, noReasoning: noReasoning, ids: callIDs{}, turns: []Turn{{}}}
}

func (h *history) add(message *model.Message) {
	if message.Role == model.RoleAssistant {
		h.addAssistant(message)
		return
	}
	turn := &h.turns[len(h.turns)-1]
	for _, part := range message.Parts {
		switch {
		case part.Kind == model.KindText && !Blank(part.Text):
			turn.Content = append(turn.Content, Content{Text: part.Text})
		case part.Kind == model.KindImage && part.Image != nil:
			turn.Content = append(turn.Content, Content{unread: part.Image})
		case part.Kind == model.KindResult && part.Result != nil && h.answered < len(turn.Results):
			turn.Results[h.answered].fill(part.Result)
			h.answered++
		}
	}
}

func (r *Result) fill(from *model.Result) {
	r.Text, r.Failed = from.Text, from.Failed
	if Blank(r.Text) {
		r.Text = noOutput
	}
	for i := range from.Images {
		r.Images = append(r.Images, Content{unread: &from.Images[i]})
	}
}

// addAssistant adds the assistant's turn, and the user's turn after it with a
// result for every call, so that pairing holds whatever comes next.
func (h *history) addAssistant(message *model.Message) {
	own := message.Origin == h.target.Origin
	parts := h.sendable(message.Parts, own)
	if !slices.ContainsFunc(parts, saysSomething) {
		return
	}
	var results []Result
	for i, part := range parts {
		if part.Kind != model.KindCall {
			continue
		}
		call := &model.Call{
			ID:        h.ids.assign(part.Call.ID, own, h.target.Rules.CallIDs, results),
			Name:      portableName(part.Call.Name),
			Arguments: objectArguments(part.Call.Arguments),
		}
		parts[i].Call = call
		results = append(results, Result{ID: call.ID, Name: call.Name, Text: noResult, Failed: true})
	}
	switch startsLoop := h.turns[len(h.turns)-1].Results == nil; {
	case results == nil:
		h.unreasoned = false
	case startsLoop || h.unreasoned:
		h.unreasoned = parts[0].Kind != model.KindReasoning || parts[0].Opaque == nil
	}
	h.turns = append(h.turns, Turn{Parts: parts}, Turn{Results: results})
	h.answered = 0
}

// sendable copies the parts of an assistant message that the target may see.
func (h *history) sendable(all []model.Part, own bool) []model.Part {
	withReasoning := own && !h.noReasoning && h.target.Rules.Reasoning != ReasoningDrop
	var parts []model.Part
	for _, part := range all {
		if withReasoning && utf8.Valid(part.Opaque) {
			part.Opaque = unseal(h.target.API, part)
		} else {
			part.Opaque = nil
		}
		if saysSomething(part) ||
			part.Kind == model.KindText && part.Opaque != nil ||
			part.Kind == model.KindReasoning && withReasoning {
			parts = append(parts, part)
		}
	}
	for len(parts) > 0 && parts[len(parts)-1].Kind == model.KindReasoning {
		parts = parts[:len(parts)-1]
	}
	return parts
}

func saysSomething(part model.Part) bool {
	return part.Kind == model.KindText && !Blank(part.Text) || part.Kind == model.KindCall && part.Call != nil
}

// Blank reports whether text is empty or only white space.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

// objectArguments returns a call's arguments as a JSON object. Anything else
// becomes the empty one: the call's result already says what was wrong.
func objectArguments(arguments string) string {
	data := bytes.TrimSpace([]byte(strings.ToValidUTF8(arguments, "\uFFFD")))
	if !bytes.HasPrefix(data, []byte("{")) || !json.Valid(data) {
		return "{}"
	}
	if bytes.Contains(data, []byte(`\ud`)) || bytes.Contains(data, []byte(`\uD`)) {
		// Strict parsers refuse half a surrogate pair, which decoding replaces.
		data, _ = json.Marshal(decodeObject(data)) // What was decoded can be encoded.
	}
	return string(data)
}

// decodeObject keeps numbers as written. It returns nil for anything but an object.
func decodeObject(data []byte) map[string]any {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var object map[string]any
	if decoder.Decode(&object) != nil {
		return nil
	}
	return object
}
