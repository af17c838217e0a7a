package fakemodel

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// responses is OpenAI's Responses API, for a client that stores nothing there.
type responses struct{ openAI }

type responsesRequest struct {
	Model, Instructions string
	Input               content[responsesItem]
	Stream              bool
	Include             []string
	Reasoning           struct{ Effort string }
	ToolChoice          any `json:"tool_choice"`
	Tools               []function
}

type responsesItem struct {
	Type, ID, Role, Name string
	Text                 string // of an input that is a bare string
	Content, Output      content[responsesPart]
	CallID               string `json:"call_id"`
	Arguments            any
	Summary              []struct{ Text string }
	EncryptedContent     string `json:"encrypted_content"`
}

type responsesPart struct {
	Type, Text string
	ImageURL   string `json:"image_url"`
}

// reasoned ends the id of an item that followed reasoning, which is how the
// server knows, without storage, that the reasoning must come back with it.
const reasoned = "_r"

func (responses) route(uri string, _ *Request) bool { return uri == "/responses" }

func (responses) parse(r *Request) error {
	var body responsesRequest
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, r.Stream, r.System = body.Model, body.Stream, body.Instructions
	r.wantsCiphertext = slices.Contains(body.Include, "reasoning.encrypted_content")
	if r.Thinking = body.Reasoning.Effort; r.Thinking == "none" {
		r.Thinking = "off"
	}
	r.chooseTool(body.ToolChoice)
	for _, tool := range body.Tools {
		// The service tries strict mode unless it is told not to.
		if tool.Strict == nil {
			tool.Strict = new(true)
		}
		r.offer(tool.definition())
	}
	if err := checkReplay(body.Input); err != nil {
		return err
	}
	for _, item := range body.Input {
		if err := item.addTo(r); err != nil {
			return err
		}
	}
	return checkEffort(body.Reasoning.Effort)
}

// checkReplay refuses reasoning and its following items when they are parted.
func checkReplay(items []responsesItem) error {
	afterReasoning := false
	for i, item := range items {
		switch {
		case item.Type == "item_reference", item.Type == "reasoning" && item.EncryptedContent == "":
			reason := fmt.Sprintf("Item with id '%s' not found. Items are not persisted when `store` is set to false.", item.ID)
			return Refusal{Rule: RuleItems, Reason: reason, class: unknownItem}
		case item.Type == "reasoning":
			if i+1 == len(items) || !items[i+1].fromModel() {
				return refuse(RuleItems, "Item '%s' of type 'reasoning' was provided without its required following item.", item.ID)
			}
			afterReasoning = true
		case !item.fromModel():
			afterReasoning = false
		case strings.HasSuffix(item.ID, reasoned) && !afterReasoning:
			return refuse(RuleItems, "Item '%s' was provided without its required 'reasoning' item.", item.ID)
		}
	}
	return nil
}

func (item responsesItem) fromModel() bool {
	return item.Type == "reasoning" || item.Type == "function_call" || item.Role == Assistant
}

func (item responsesItem) addTo(r *Request) error {
	if item.fromModel() && r.last().Role != Assistant {
		r.begin(Assistant)
	}
	switch item.Type {
	case shorthand:
		return r.begin(User).addText(item.Text)
	case "", "message":
		return item.addMessage(r)
	case "reasoning":
		return item.addReasoning(r)
	case "function_call":
		if item.ID != "" && !strings.HasPrefix(item.ID, "fc") {
			return refuse(RuleCallID, "Invalid id %q: expected one that begins with 'fc'.", item.ID)
		}
		return r.last().addCall(item.CallID, item.Name, item.Arguments)
	case "function_call_output":
		return item.addOutput(r)
	}
	return refuse(RuleEndpoint, "Unknown item type %q.", item.Type)
}

func (item responsesItem) addMessage(r *Request) error {
	switch item.Role {
	case Assistant:
		return readResponsesParts(r.last(), item.Content, "output_text")
	case User:
		return readResponsesParts(r.begin(User), item.Content, "input_text")
	case "system", "developer":
		var said Message
		err := readResponsesParts(&said, item.Content, "input_text")
		r.instruct(said.Text)
		return err
	}
	return refuse(RuleOrder, "Unknown role %q.", item.Role)
}

func (item responsesItem) addReasoning(r *Request) error {
	if item.Summary == nil {
		return refuse(RuleItems, "Missing required parameter: 'summary' of item '%s'.", item.ID)
	}
	var summary strings.Builder
	for _, part := range item.Summary {
		summary.WriteString(part.Text)
	}
	text := summary.String()
	if item.EncryptedContent != r.profile.sign(text) {
		return refuse(RuleThinking, "The encrypted content for item %s could not be verified.", item.ID)
	}
	r.last().Reasoning += text
	return nil
}

func (item responsesItem) addOutput(r *Request) error {
	var said Message
	switch {
	case item.Output == nil:
		return refuse(RuleEmpty, "Missing required parameter: 'output' of call %q.", item.CallID)
	case len(item.Output) == 1 && item.Output[0].Type == shorthand:
		said.Text = item.Output[0].Text
	default:
		if err := readResponsesParts(&said, item.Output, "input_text"); err != nil {
			return err
		}
	}
	m := r.addResult(Result{ID: item.CallID, Text: said.Text})
	m.Images = append(m.Images, said.Images...)
	return nil
}

func readResponsesParts(m *Message, parts []responsesPart, textType string) error {
	for _, part := range parts {
		var err error
		switch part.Type {
		case shorthand, textType:
			err = m.addText(part.Text)
		case "input_image":
			err = m.addImageURL(part.ImageURL)
		default:
			err = refuse(RuleEndpoint, "Invalid content type %q: expected %q.", part.Type, textType)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
