package fakemodel

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
)

// anthropic is Anthropic's Messages API.
type anthropic struct{}

type anthropicRequest struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	Stream    bool
	System    content[anthropicBlock]
	Messages  []struct {
		Role    string
		Content content[anthropicBlock]
	}
	Tools []struct {
		Name, Description string
		InputSchema       json.RawMessage `json:"input_schema"`
		CacheControl      obj             `json:"cache_control"`
	}
	ToolChoice struct{ Type string } `json:"tool_choice"`
	Thinking   struct {
		Type         string
		BudgetTokens int `json:"budget_tokens"`
	}
	OutputConfig struct{ Effort string } `json:"output_config"`
	CacheControl obj                     `json:"cache_control"`
}

type anthropicBlock struct {
	Type, Text, ID, Name string
	Thinking             *string
	Signature, Data      string
	Input                json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	Content              content[anthropicBlock]
	Source               struct {
		MediaType string `json:"media_type"`
		Data      string
	}
	CacheControl obj `json:"cache_control"`
}

func (anthropic) route(uri string, _ *Request) bool { return uri == "/messages" }

func (anthropic) credential(key string) (name, value string) { return "x-api-key", key }

func (anthropic) parse(r *Request) error {
	var body anthropicRequest
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.Model, r.Stream = body.Model, body.Stream
	r.NoCalls, r.forcedCall = body.ToolChoice.Type == "none", body.ToolChoice.Type == "any" || body.ToolChoice.Type == "tool"
	for _, tool := range body.Tools {
		if tool.InputSchema == nil {
			return refuse(RuleTools, "input_schema: Field required for tool %q", tool.Name)
		}
		r.offer(definition{Name: tool.Name, Description: tool.Description, Schema: tool.InputSchema})
		if tool.CacheControl != nil {
			r.breakpoints = append(r.breakpoints, toolsPrefix)
		}
	}
	var system Message
	for _, block := range body.System {
		if err := system.addText(block.Text); err != nil {
			return err
		}
		block.mark(r)
	}
	r.System = system.Text
	for _, m := range body.Messages {
		if err := addAnthropicMessage(r, m.Role, m.Content); err != nil {
			return err
		}
	}
	if body.CacheControl != nil {
		r.mark()
	}
	return cmp.Or(body.readThinking(r), checkEffort(body.OutputConfig.Effort))
}

// The models that take only one kind of thinking. Other names take both.
var (
	budgetOnly   = regexp.MustCompile(`^claude-(3|[a-z]+-4(-[015])?(-\d{8})?$)`)
	adaptiveOnly = regexp.MustCompile(`^claude-opus-(4-[7-9]|5)`)
)

func (b anthropicRequest) readThinking(r *Request) error {
	switch kind, budget := b.Thinking.Type, b.Thinking.BudgetTokens; {
	case b.MaxTokens <= 0:
		return refuse(RuleParameters, "max_tokens: Field required")
	case kind == "":
	case kind == "disabled":
		r.Thinking = "off"
	case r.forcedCall:
		return refuse(RuleParameters, "Thinking may not be enabled when tool_choice forces tool use.")
	case kind == "adaptive" && budget == 0 && !budgetOnly.MatchString(b.Model):
		r.Thinking = cmp.Or(b.OutputConfig.Effort, "on")
	case kind != "enabled" || adaptiveOnly.MatchString(b.Model):
		return refuse(RuleParameters, "thinking.type %q is not supported in this form for this model.", kind)
	case budget < 1024 || budget >= b.MaxTokens:
		return refuse(RuleParameters, "thinking.budget_tokens must be at least 1024 and less than max_tokens.")
	default:
		r.Thinking = strconv.Itoa(budget)
	}
	return nil
}

func addAnthropicMessage(r *Request, role string, blocks []anthropicBlock) error {
	if role != User && role != Assistant {
		return refuse(RuleOrder, "Unexpected role %q. Use the top-level `system` parameter for instructions.", role)
	}
	if len(blocks) == 0 {
		return refuse(RuleEmpty, "all messages must have non-empty content")
	}
	for i, block := range blocks {
		var err error
		if block.Type == "tool_result" && role == User {
			err = block.addResult(r)
		} else {
			if i == 0 || len(r.last().Results) > 0 {
				r.begin(role)
			}
			err = block.addTo(r, i)
		}
		if err != nil {
			return err
		}
		block.mark(r)
	}
	return nil
}

func (b anthropicBlock) mark(r *Request) {
	if b.CacheControl != nil {
		r.mark()
	}
	for _, inner := range b.Content {
		inner.mark(r)
	}
}

// addTo adds a block to the latest message, in which it has the given position.
func (b anthropicBlock) addTo(r *Request, position int) error {
	m := r.last()
	switch {
	case m.Role != Assistant:
	case b.Type == "tool_use":
		m.Calls = append(m.Calls, ToolCall{b.ID, b.Name, string(b.Input)})
		return nil
	case b.Type == "thinking" || b.Type == "redacted_thinking":
		if b.CacheControl != nil {
			return refuse(RuleBreakpoints, "cache_control cannot be set on a thinking block")
		}
		if b.Type == "thinking" && b.Thinking == nil {
			return refuse(RuleThinking, "thinking.thinking: Field required")
		}
		text := *cmp.Or(b.Thinking, new(""))
		if cmp.Or(b.Signature, b.Data) != r.thinkingSignature(len(r.Messages)-1, position, text) {
			return refuse(RuleThinking, "messages.%d.content.%d: Invalid `signature` in `thinking` block", len(r.Messages)-1, position)
		}
		m.Reasoning += text
		return nil
	}
	return b.addContent(m)
}

// thinkingSignature signs a block's text and its position in its message.
func (r *Request) thinkingSignature(message, position int, text string) string {
	if r.bindThinking {
		return r.profile.sign(position, text, r.System, r.Messages[:message])
	}
	return r.profile.sign(position, text)
}

func (b anthropicBlock) addContent(m *Message) error {
	switch b.Type {
	case shorthand, "text":
		return m.addText(b.Text)
	case "image":
		return m.addImage(b.Source.MediaType, b.Source.Data)
	}
	return refuse(RuleEndpoint, "Unexpected content block of type %q.", b.Type)
}

func (b anthropicBlock) addResult(r *Request) error {
	var said Message
	for _, inner := range b.Content {
		if inner.Type == shorthand {
			said.Text = inner.Text
		} else if err := inner.addContent(&said); err != nil {
			return err
		}
	}
	if b.IsError && said.Text == "" {
		return refuse(RuleEmpty, "tool_result content cannot be empty if `is_error` is true")
	}
	m := r.addResult(Result{ID: b.ToolUseID, Text: said.Text, Failed: b.IsError})
	m.Images = append(m.Images, said.Images...)
	return nil
}
