package inspect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keel/internal/model"
)

// A Passage is one thing that a model was given to read.
type Passage struct {
	Kind    string   `json:"kind" enum:"system,tool,user,assistant,reasoning,call,result"`
	Name    string   `json:"name,omitempty" doc:"That of a section of the system prompt, or of a tool."`
	Text    string   `json:"text"`
	Images  []string `json:"images,omitempty" nullable:"false" doc:"The hashes of its pictures."`
	Example bool     `json:"example,omitempty" doc:"It is one of the primer's example exchanges."`
	Tokens  int      `json:"tokens" doc:"An estimate."`
	Change  string   `json:"change,omitempty" enum:"same,added,rewritten,removed" doc:"Since the request before, if there is one."`
	Diff    string   `json:"diff,omitempty" doc:"How it was rewritten, as a unified diff."`

	// call is the id of the call that it is or answers.
	call string
}

// passages returns a request's, in order.
func (made remake) passages() (all []Passage) {
	for _, section := range made.brief.Sections {
		if text := strings.TrimSpace(section.Text); text != "" {
			all = append(all, Passage{Kind: "system", Name: section.Name, Text: text, Tokens: model.Tokens(section.Text)})
		}
	}
	for _, tool := range made.request.Tools {
		all = append(all, Passage{Kind: "tool", Name: tool.Name, Text: describe(tool), Tokens: tool.Tokens()})
	}
	var calls []model.Call
	for i, message := range made.request.Messages {
		for n, part := range message.Parts {
			if part.Kind == model.KindReasoning && (made.request.NoReasoning || part.Text == "") {
				continue
			}
			p := passageOf(message.Role, part)
			if p.Example = i < 2*len(made.brief.Examples); part.Kind == model.KindResult && n < len(calls) {
				p.Name, p.call = calls[n].Name, calls[n].ID
			}
			all = append(all, p)
		}
		calls = message.Calls()
	}
	return all
}

func passageOf(role model.Role, part model.Part) Passage {
	p := Passage{Kind: string(role), Text: part.Text, Tokens: (&model.Message{Parts: []model.Part{part}}).Tokens()}
	switch part.Kind {
	case model.KindReasoning:
		p.Kind = "reasoning"
	case model.KindImage:
		p.Images = []string{part.Image.Hash}
	case model.KindCall:
		p.Kind, p.Name, p.call, p.Text = "call", part.Call.Name, part.Call.ID, plain([]byte(part.Call.Arguments))
	case model.KindResult:
		p.Kind, p.Text = "result", part.Result.Text
		for _, image := range part.Result.Images {
			p.Images = append(p.Images, image.Hash)
		}
	}
	return p
}

// describe returns what a tool does, and then the arguments that it takes.
func describe(tool model.ToolSpec) string {
	var schema struct {
		Properties map[string]json.RawMessage
		Required   []string
	}
	if json.Unmarshal(tool.Schema, &schema) != nil {
		return tool.Description + "\n\n" + plain(tool.Schema)
	}
	var text strings.Builder
	text.WriteString(tool.Description + "\n")
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		optional := "?"
		if slices.Contains(schema.Required, name) {
			optional = ""
		}
		fmt.Fprintf(&text, "\n%s%s\n  %s", name, optional, strings.ReplaceAll(plain(schema.Properties[name]), "\n", "\n  "))
	}
	return strings.TrimSpace(text.String())
}

// plain writes JSON without its punctuation and escapes. What is not JSON stays as it is.
func plain(data []byte) string {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(data))
	if decoder.UseNumber(); !json.Valid(data) || decoder.Decode(&value) != nil {
		return string(data)
	}
	return strings.TrimPrefix(outline(value), "\n")
}

// outline writes a value on one line, or else on lines of its own, each after a line break.
func outline(value any) string {
	var text strings.Builder
	nested := func(label string, inner any) {
		written := outline(inner)
		if !strings.HasPrefix(written, "\n") {
			label += " "
		}
		text.WriteString("\n" + label + strings.ReplaceAll(written, "\n", "\n  "))
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			nested(key+":", value[key])
		}
	case []any:
		for _, item := range value {
			nested("-", item)
		}
	case nil:
		return "null"
	case string:
		if strings.Contains(value, "\n") {
			return "\n" + strings.TrimSuffix(value, "\n")
		}
		return value
	default:
		return fmt.Sprint(value)
	}
	return text.String()
}
