package fakemodel

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	_ "image/gif" // The decoders measure images.
	_ "image/jpeg"
	_ "image/png"
	"slices"
	"strings"
)

// A Rule is a family of mistakes that a client can make.
type Rule string

// The rules, each with what breaks it.
const (
	RuleEndpoint     Rule = "endpoint"      // a wrong path, model, key or header, or an unreadable body
	RulePairing      Rule = "pairing"       // a call without exactly one result directly after it
	RuleCallID       Rule = "call-id"       // an empty, ill-formed or repeated id
	RuleArguments    Rule = "arguments"     // arguments that are not a JSON object
	RuleEmpty        Rule = "empty"         // no messages, a blank block or an empty turn
	RuleOrder        Rule = "order"         // a role where the service forbids it
	RuleReasoningDue Rule = "reasoning-due" // a tool turn without reasoning_content
	RuleThinking     Rule = "thinking"      // altered, unsigned or reordered reasoning
	RuleItems        Rule = "items"         // Responses items that were not replayed whole
	RuleSignedCall   Rule = "signed-call"   // an unsigned step in Gemini's current turn
	RuleImages       Rule = "images"        // an image that is misplaced, too large or unwanted
	RuleTools        Rule = "tools"         // a bad name or schema, or too many tools
	RuleParameters   Rule = "parameters"    // a forbidden limit, temperature, thinking or tool choice
	RuleBreakpoints  Rule = "breakpoints"   // a fifth cache marker
	RuleWindow       Rule = "window"        // too much input
)

// A Refusal is a request's breach of a rule.
type Refusal struct {
	Rule   Rule
	Reason string

	class Failure
}

func (r Refusal) Error() string { return string(r.Rule) + ": " + r.Reason }

func refuse(rule Rule, format string, args ...any) error {
	return Refusal{Rule: rule, Reason: fmt.Sprintf(format, args...)}
}

// worded prefers the service's own sentence, which is what clients must recognise.
func (r Refusal) worded(p *profile) wording {
	failure := p.word(r.class)
	failure.message = cmp.Or(failure.message, r.Reason)
	return failure
}

// check applies the rules that the neutral form can show, and returns the first breach.
func (s *Server) check(r *Request) error {
	return cmp.Or(
		s.checkEndpoint(r), r.checkParameters(), r.checkTools(), r.checkEmptiness(),
		r.checkCalls(), r.checkPairing(), r.checkOrder(), s.checkImages(r), s.checkSize(r),
	)
}

func (s *Server) checkEndpoint(r *Request) error {
	if name := r.profile.header; name != "" && r.Header.Get(name) == "" {
		return refuse(RuleEndpoint, "%s: header is required", name)
	}
	if !slices.Contains(s.config.Models, r.Model) {
		return Refusal{Rule: RuleEndpoint, Reason: fmt.Sprintf("The model `%s` does not exist.", r.Model), class: unknownModel}
	}
	return nil
}

var thinkingSwitches = []string{"reasoning_effort", "reasoning", "thinking", "enable_thinking", "chat_template_kwargs"}

func (r *Request) checkParameters() error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(r.Body, &fields); err != nil {
		return err
	}
	p := r.profile
	for _, name := range slices.Concat(p.forbidden, thinkingSwitches) {
		allowed := !slices.Contains(p.forbidden, name) && (p.switches == nil || slices.Contains(p.switches, name))
		if fields[name] != nil && !allowed {
			return refuse(RuleParameters, "Unsupported parameter: '%s' is not supported with this model.", name)
		}
	}
	switch {
	case (r.NoCalls || r.forcedCall) && len(r.Tools) == 0:
		return refuse(RuleParameters, "A tool choice is only allowed when tools are specified.")
	case r.forcedCall && r.mustReturnReasoning():
		return refuse(RuleParameters, "A forced tool_choice is incompatible with thinking.")
	case len(r.breakpoints) > 4:
		return refuse(RuleBreakpoints, "A maximum of 4 blocks with cache_control may be provided. Found %d.", len(r.breakpoints))
	}
	return nil
}

func (r *Request) mustReturnReasoning() bool { return r.profile.reasoningDue && r.Thinking != "off" }

func (r *Request) checkEmptiness() error {
	if len(r.Messages) == 0 {
		return refuse(RuleEmpty, "At least one message is required.")
	}
	for i, m := range r.Messages {
		if m.Text == "" && len(m.Calls)+len(m.Results)+len(m.Images) == 0 {
			return refuse(RuleEmpty, "Message %d with role '%s' must not be empty.", i, m.Role)
		}
	}
	return nil
}

func (r *Request) checkCalls() error {
	// Gemini pairs by position, so its ids are optional.
	_, optional := r.profile.protocol.(gemini)
	seen := map[string]bool{}
	for _, m := range r.Messages {
		if !r.profile.uniqueIDs {
			clear(seen)
		}
		for _, call := range m.Calls {
			switch {
			case !isObject(call.Args):
				return refuse(RuleArguments, "The arguments of %s must be a JSON object, not %q.", call.Name, call.Args)
			case call.ID == "" && optional:
			case call.ID == "" || !r.profile.acceptsID(call.ID):
				return refuse(RuleCallID, "Invalid tool call id %q.", call.ID)
			case seen[call.ID]:
				return refuse(RuleCallID, "Tool call ids must be unique, and %q is repeated.", call.ID)
			}
			seen[call.ID] = true
		}
	}
	return nil
}

func (r *Request) checkPairing() error {
	var open []ToolCall
	for _, m := range append(slices.Clip(r.Messages), Message{}) {
		for _, result := range m.Results {
			i := slices.IndexFunc(open, func(c ToolCall) bool { return c.ID == result.ID && c.Name == result.Name })
			if i < 0 {
				return refuse(RulePairing, "The result %q answers no open call of the message before it.", cmp.Or(result.ID, result.Name))
			}
			open = slices.Delete(open, i, i+1)
		}
		if len(open) > 0 {
			return refuse(RulePairing, "The call %q has no result immediately after it.", cmp.Or(open[0].ID, open[0].Name))
		}
		open = slices.Clone(m.Calls)
	}
	return nil
}

func (r *Request) checkOrder() error {
	// Gemma's chat template is the same whichever server runs it.
	alternates := strings.Contains(strings.ToLower(r.Model), "gemma")
	for i, m := range r.Messages {
		switch {
		case m.Role == Assistant && i == 0 && r.profile.userFirst:
			return refuse(RuleOrder, "The first message must use the user role.")
		case m.Role == Assistant && i == len(r.Messages)-1 && r.profile.userLast:
			return refuse(RuleOrder, "The conversation must end with a user message.")
		case alternates && i > 0 && m.Role == r.Messages[i-1].Role && len(r.Messages[i-1].Results) == 0:
			return refuse(RuleOrder, "Conversation roles must alternate user/assistant.")
		}
	}
	return nil
}

func (s *Server) checkImages(r *Request) error {
	maxBytes := cmp.Or(r.profile.maxImage, 20<<20)
	for _, m := range r.Messages {
		for _, picture := range m.Images {
			size, _, _ := image.DecodeConfig(bytes.NewReader(picture.Data)) // What cannot be measured passes.
			switch {
			case s.config.TextOnly:
				return refuse(RuleImages, "This model does not support image input.")
			case base64.StdEncoding.EncodedLen(len(picture.Data)) > maxBytes:
				return refuse(RuleImages, "image exceeds %d MB maximum", maxBytes>>20)
			case r.profile.maxPixels > 0 && max(size.Width, size.Height) > r.profile.maxPixels:
				return refuse(RuleImages, "image dimensions exceed max allowed size: %d pixels", r.profile.maxPixels)
			}
		}
	}
	return nil
}

func (s *Server) checkSize(r *Request) error {
	if s.config.Window == 0 {
		return nil
	}
	if n := r.inputTokens(); n > s.config.Window {
		return Refusal{Rule: RuleWindow, Reason: fmt.Sprintf("%d tokens exceed the window of %d.", n, s.config.Window), class: Overflow}
	}
	return nil
}

// checkEffort refuses a thinking level that no service knows.
func checkEffort(level string) error {
	if !slices.Contains([]string{"", "none", "minimal", "low", "medium", "high", "xhigh", "max"}, level) {
		return refuse(RuleParameters, "Unsupported value: %q is not a reasoning effort.", level)
	}
	return nil
}

// checkSystem refuses instructions in a role or place that the service forbids.
func (r *Request) checkSystem(role string) error {
	switch {
	case role == "developer" && !r.profile.developer:
		return refuse(RuleOrder, "Unknown role 'developer': expected system, user, assistant or tool.")
	case r.profile.oneSystem && (r.System != "" || len(r.Messages) > 0):
		return refuse(RuleOrder, "There may be one system message, at the beginning.")
	}
	return nil
}

// checkSignedSteps applies Gemini's rule to the indexes of the messages whose
// first call has no signature.
func (r *Request) checkSignedSteps(unsigned []int) error {
	if n := len(unsigned); n > 0 && unsigned[n-1] > r.turnStart() {
		return refuse(RuleSignedCall, "Function call is missing a thought_signature in functionCall parts.")
	}
	return nil
}
