package fakemodel

import (
	"cmp"
	"encoding/json"
	"strings"
)

// chat is OpenAI's Chat Completions, in the dialect of the request's profile.
type chat struct{ openAI }

type chatRequest struct {
	Model         string
	Messages      []chatMessage
	Stream        bool
	StreamOptions *struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Tools []struct {
		Type     string
		Function function
	}
	ToolChoice     any  `json:"tool_choice"`
	ReasoningSplit bool `json:"reasoning_split"`

	ReasoningEffort string `json:"reasoning_effort"`
	Reasoning       struct {
		Effort  string
		Enabled *bool
	}
	Thinking       struct{ Type string }
	EnableThinking *bool `json:"enable_thinking"`
	Template       struct {
		EnableThinking *bool `json:"enable_thinking"`
	} `json:"chat_template_kwargs"`
}

// A function is a tool in both of OpenAI's protocols.
type function struct {
	Name, Description string
	Parameters        json.RawMessage
	Strict            *bool
}

func (f function) definition() definition {
	return definition{Name: f.Name, Description: f.Description, Schema: f.Parameters, Strict: f.Strict != nil && *f.Strict}
}

type chatMessage struct {
	Role             string
	Content          content[chatPart]
	ToolCalls        []chatCall `json:"tool_calls"`
	ToolCallID       string     `json:"tool_call_id"`
	Reasoning        string
	ReasoningContent *string                            `json:"reasoning_content"`
	ReasoningDetails []struct{ Text, Signature string } `json:"reasoning_details"`
}

type chatPart struct {
	Type, Text   string
	ImageURL     struct{ URL string } `json:"image_url"`
	Thinking     []struct{ Text string }
	CacheControl obj `json:"cache_control"`
}

type chatCall struct {
	ID       string
	Function struct {
		Name      string
		Arguments any
	}
	ExtraContent struct {
		Google struct {
			ThoughtSignature string `json:"thought_signature"`
		}
	} `json:"extra_content"`
}

func (chat) route(uri string, _ *Request) bool { return uri == "/chat/completions" }

func (chat) parse(r *Request) error {
	var body chatRequest
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, r.Stream, r.Thinking = body.Model, body.Stream, body.thinking()
	r.wantsUsage = body.StreamOptions != nil && body.StreamOptions.IncludeUsage
	r.wantsSplitReasoning = body.ReasoningSplit
	r.chooseTool(body.ToolChoice)
	for _, tool := range body.Tools {
		if tool.Type != "function" {
			return refuse(RuleTools, "Invalid tool type %q.", tool.Type)
		}
		r.offer(tool.Function.definition())
	}
	var unsigned []int
	for _, m := range body.Messages {
		if err := m.addTo(r); err != nil {
			return err
		}
		if r.profile.signsCalls && len(m.ToolCalls) > 0 && m.ToolCalls[0].ExtraContent.Google.ThoughtSignature == "" {
			unsigned = append(unsigned, len(r.Messages)-1)
		}
	}
	switch {
	case body.Tools != nil && len(body.Tools) == 0:
		return refuse(RuleTools, "Invalid 'tools': empty array.")
	case body.StreamOptions != nil && !body.Stream:
		return refuse(RuleParameters, "'stream_options' is only allowed when 'stream' is true.")
	}
	return cmp.Or(r.checkSignedSteps(unsigned), checkEffort(body.effort()))
}

func (b chatRequest) effort() string { return cmp.Or(b.ReasoningEffort, b.Reasoning.Effort) }

func (b chatRequest) thinking() string {
	enabled := cmp.Or(b.EnableThinking, b.Template.EnableThinking, b.Reasoning.Enabled)
	switch {
	case b.effort() == "none", b.Thinking.Type == "disabled", enabled != nil && !*enabled:
		return "off"
	case b.Thinking.Type != "", enabled != nil:
		return cmp.Or(b.effort(), "on")
	}
	return b.effort()
}

// chooseTool reads the tool choice of both of OpenAI's protocols.
func (r *Request) chooseTool(choice any) {
	r.NoCalls = choice == "none"
	r.forcedCall = choice != nil && choice != "none" && choice != "auto"
}

// addCall adds a call whose arguments must be JSON inside a string.
func (m *Message) addCall(id, name string, arguments any) error {
	args, ok := arguments.(string)
	if !ok {
		return refuse(RuleArguments, "The arguments of %s must be a string of JSON.", name)
	}
	m.Calls = append(m.Calls, ToolCall{id, name, args})
	return nil
}

func (m chatMessage) addTo(r *Request) error {
	said, err := m.readContent()
	if err != nil {
		return err
	}
	switch m.Role {
	case "system", "developer":
		err = r.checkSystem(m.Role)
		r.instruct(said.Text)
	case "tool":
		if len(said.Images) > 0 {
			return refuse(RuleImages, "Images are only allowed in messages with role 'user', not 'tool'.")
		}
		if m.Content == nil {
			return refuse(RuleEmpty, "A tool message must have content.")
		}
		r.addResult(Result{ID: m.ToolCallID, Text: said.Text})
	case User:
		r.Messages = append(r.Messages, said)
	case Assistant:
		err = cmp.Or(m.readCalls(r, &said), m.readReasoning(r, &said))
		r.Messages = append(r.Messages, said)
	default:
		return refuse(RuleOrder, "Unknown role %q.", m.Role)
	}
	for _, part := range m.Content {
		if part.CacheControl != nil {
			r.mark()
		}
	}
	return err
}

func (m chatMessage) readContent() (Message, error) {
	said := Message{Role: m.Role}
	for _, part := range m.Content {
		var err error
		switch part.Type {
		case shorthand:
			// A tool may print nothing, and a step may be calls alone.
			if m.Role == "tool" || len(m.ToolCalls) > 0 {
				said.Text = part.Text
			} else {
				err = said.addText(part.Text)
			}
		case "text":
			err = said.addText(part.Text)
		case "image_url":
			err = said.addImageURL(part.ImageURL.URL)
		case "thinking":
			for _, thought := range part.Thinking {
				said.Reasoning += thought.Text
			}
		default:
			err = refuse(RuleEndpoint, "Unknown content type %q.", part.Type)
		}
		if err != nil {
			return said, err
		}
	}
	return said, nil
}

func (m chatMessage) readCalls(r *Request, said *Message) error {
	if m.ToolCalls != nil && len(m.ToolCalls) == 0 {
		return refuse(RuleEmpty, "Invalid 'tool_calls': empty array.")
	}
	for i, call := range m.ToolCalls {
		if err := said.addCall(call.ID, call.Function.Name, call.Function.Arguments); err != nil {
			return err
		}
		if err := r.profile.checkThoughtSignature(call.ExtraContent.Google.ThoughtSignature, said.Calls[i]); err != nil {
			return err
		}
	}
	return nil
}

// readReasoning reads only the service's own spelling, since the others are
// silently lost there.
func (m chatMessage) readReasoning(r *Request, said *Message) error {
	var details, signature string
	for _, detail := range m.ReasoningDetails {
		details, signature = details+detail.Text, cmp.Or(detail.Signature, signature)
	}
	switch r.profile.reasoning {
	case reasoningContent:
		if m.ReasoningContent != nil {
			said.Reasoning = *m.ReasoningContent
		} else if len(m.ToolCalls) > 0 && r.mustReturnReasoning() {
			return refuse(RuleReasoningDue, "The `reasoning_content` in the thinking mode must be passed back to the API.")
		}
	case reasoningField:
		said.Reasoning = m.Reasoning
	case signedDetails:
		said.Reasoning = cmp.Or(details, m.Reasoning)
		if len(m.ReasoningDetails) > 0 && signature != r.profile.sign(details) {
			return refuse(RuleThinking, "Invalid `signature` in `reasoning_details`.")
		}
	case thinkTags:
		said.Reasoning = details
		if thought, text, ok := strings.Cut(said.Text, "</think>"); ok {
			said.Reasoning, said.Text = strings.TrimPrefix(thought, "<think>"), strings.TrimLeft(text, "\n")
		}
	case hiddenReasoning, thinkingParts:
	}
	return nil
}
