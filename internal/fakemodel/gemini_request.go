package fakemodel

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// gemini is Google's generateContent API, with the rules of Gemini 3.
type gemini struct{}

type geminiRequest struct {
	SystemInstruction struct{ Parts []geminiPart }
	Contents          []geminiContent
	Tools             []struct {
		FunctionDeclarations []struct {
			Name, Description                string
			Parameters, ParametersJSONSchema json.RawMessage
		}
	}
	ToolConfig       struct{ FunctionCallingConfig struct{ Mode string } }
	GenerationConfig struct {
		MaxTokens      any `json:"max_tokens"`
		ThinkingConfig struct {
			ThinkingLevel  string
			ThinkingBudget *int
		}
	}
}

type geminiContent struct {
	Role  string
	Parts []geminiPart
}

type geminiPart struct {
	Text, ThoughtSignature string
	Thought                bool
	InlineData             *struct{ MIMEType, Data string }
	FunctionCall           *struct {
		ID, Name string
		Args     json.RawMessage
	}
	FunctionResponse *struct {
		ID, Name string
		Response json.RawMessage
		Parts    []geminiPart
	}
}

var geminiURI = regexp.MustCompile(`^/models/([^:]+):(generateContent|streamGenerateContent\?alt=sse)$`)

func (gemini) route(uri string, r *Request) bool {
	match := geminiURI.FindStringSubmatch(uri)
	if match != nil {
		r.Model, r.Stream = match[1], match[2] != "generateContent"
	}
	return match != nil
}

func (gemini) credential(key string) (name, value string) { return "x-goog-api-key", key }

func (gemini) parse(r *Request) error {
	var body geminiRequest
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	var system Message
	for _, part := range body.SystemInstruction.Parts {
		if err := system.addText(part.Text); err != nil {
			return err
		}
	}
	r.System = system.Text
	var unsigned []int
	for _, turn := range body.Contents {
		if err := turn.addTo(r); err != nil {
			return err
		}
		first := slices.IndexFunc(turn.Parts, func(p geminiPart) bool { return p.FunctionCall != nil })
		if first >= 0 && turn.Parts[first].ThoughtSignature == "" {
			unsigned = append(unsigned, len(r.Messages)-1)
		}
	}
	return cmp.Or(body.readTools(r), body.readGeneration(r), r.checkSignedSteps(unsigned))
}

func (b geminiRequest) readTools(r *Request) error {
	mode := b.ToolConfig.FunctionCallingConfig.Mode
	r.NoCalls, r.forcedCall = mode == "NONE", mode == "ANY"
	for _, group := range b.Tools {
		for _, tool := range group.FunctionDeclarations {
			offered := definition{Name: tool.Name, Description: tool.Description, Schema: tool.ParametersJSONSchema}
			if tool.Parameters != nil {
				if offered.Schema != nil {
					return refuse(RuleTools, "parameters and parametersJsonSchema cannot both be set for %q.", tool.Name)
				}
				offered.Schema, offered.OpenAPI = tool.Parameters, true
			}
			r.offer(offered)
		}
	}
	return nil
}

func (b geminiRequest) readGeneration(r *Request) error {
	thinking := b.GenerationConfig.ThinkingConfig
	switch budget := thinking.ThinkingBudget; {
	case b.GenerationConfig.MaxTokens != nil:
		return refuse(RuleParameters, `Unknown name "max_tokens" at 'generation_config'.`)
	case budget == nil:
		r.Thinking = strings.ToLower(thinking.ThinkingLevel)
		return checkEffort(r.Thinking)
	case thinking.ThinkingLevel != "":
		return refuse(RuleParameters, "You can set only one of thinking budget and thinking level.")
	case *budget == 0:
		r.Thinking = "off"
	case *budget < 0:
		r.Thinking = "on"
	default:
		r.Thinking = strconv.Itoa(*budget)
	}
	return nil
}

func (c geminiContent) addTo(r *Request) error {
	role, known := map[string]string{"": User, "user": User, "model": Assistant}[c.Role]
	previous := *r.last()
	switch {
	case !known:
		return refuse(RuleOrder, "Please use a valid role: user, model.")
	case len(c.Parts) == 0:
		return refuse(RuleEmpty, "contents.parts must not be empty.")
	case c.Parts[0].FunctionResponse != nil && len(previous.Results) > 0:
		return refuse(RulePairing, "The number of function response parts must equal the number of function call parts of the function call turn.")
	}
	for i, part := range c.Parts {
		var err error
		if part.FunctionResponse != nil && role == User {
			err = part.addResponse(r)
		} else {
			if i == 0 || len(r.last().Results) > 0 {
				r.begin(role)
			}
			err = part.addTo(r.profile, r.last())
		}
		if err != nil {
			return err
		}
	}
	if len(r.last().Calls) > 0 && previous.Role != User {
		return refuse(RuleOrder, "A function call turn must come immediately after a user turn or a function response turn.")
	}
	return nil
}

func (part geminiPart) addTo(p *profile, m *Message) error {
	var call ToolCall
	var err error
	switch {
	case part.FunctionCall != nil:
		call = ToolCall{part.FunctionCall.ID, part.FunctionCall.Name, cmp.Or(string(part.FunctionCall.Args), "{}")}
		m.Calls = append(m.Calls, call)
	case part.InlineData != nil:
		err = m.addImage(part.InlineData.MIMEType, part.InlineData.Data)
	case part.Thought:
		m.Reasoning += part.Text
	case part.Text != "" && m.Role == Assistant:
		m.Text += part.Text // A reply may come back in the pieces that it was streamed in.
	case part.Text != "" || part.ThoughtSignature == "":
		err = m.addText(part.Text)
	}
	return cmp.Or(err, p.checkThoughtSignature(part.ThoughtSignature, call))
}

// addResponse takes a response's only field as its text, if that is a string.
func (part geminiPart) addResponse(r *Request) error {
	response := part.FunctionResponse
	result := Result{ID: response.ID, Name: response.Name, Text: string(response.Response)}
	if response.Name == "" || !isObject(result.Text) {
		return refuse(RuleArguments, "A function response needs a name, and a response that is an object.")
	}
	var fields map[string]string
	if json.Unmarshal(response.Response, &fields) == nil && len(fields) == 1 {
		for name, text := range fields {
			result.Text, result.Failed = text, name == "error"
		}
	}
	m := r.addResult(result)
	for _, inner := range response.Parts {
		if err := inner.addTo(r.profile, m); err != nil {
			return err
		}
	}
	return nil
}

// thoughtSignature binds a signature to the name of its call, so that it cannot
// move to another part. A part that is not a call has the zero one.
func (p *profile) thoughtSignature(call ToolCall) string { return p.sign("thought", call.Name) }

func (p *profile) checkThoughtSignature(signature string, call ToolCall) error {
	const skip = "skip_thought_signature_validator"
	switch signature {
	case "", skip, base64.StdEncoding.EncodeToString([]byte(skip)), p.thoughtSignature(call):
		return nil
	}
	return refuse(RuleThinking, "Corrupted thought signature.")
}
