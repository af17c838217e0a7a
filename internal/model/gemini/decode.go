package gemini

import (
	"bytes"
	"encoding/json"

	"keel/internal/model"
	"keel/internal/model/wire"
)

type chunk struct {
	Candidates []struct {
		Content struct {
			Parts []part `json:"parts"`
		} `json:"content"`
		FinishReason string `json:"finishReason"`
	} `json:"candidates"`
	Feedback struct {
		BlockReason string `json:"blockReason"`
	} `json:"promptFeedback"`
	Usage struct {
		Prompt     int `json:"promptTokenCount"`
		Cached     int `json:"cachedContentTokenCount"`
		Candidates int `json:"candidatesTokenCount"`
		Thoughts   int `json:"thoughtsTokenCount"`
	} `json:"usageMetadata"`
	Error json.RawMessage `json:"error"`
}

type part struct {
	Text      string `json:"text"`
	Thought   bool   `json:"thought"`
	Signature string `json:"thoughtSignature"`
	Call      *struct {
		ID   string          `json:"id"`
		Name string          `json:"name"`
		Args json.RawMessage `json:"args"`
	} `json:"functionCall"`
}

type decoder struct {
	reply *wire.Builder
	// unsigned is the last part, if more text of its kind can join it.
	unsigned *wire.Draft
	kind     model.Kind
}

// Decoder implements [wire.Protocol]. The stream has no last event: it is
// whole if some chunk gave a finish reason.
func (Protocol) Decoder(_ *wire.Target, reply *wire.Builder) wire.Decoder {
	return (&decoder{reply: reply}).decode
}

func (d *decoder) decode(data []byte) error {
	var c chunk
	if err := wire.Unmarshal(data, &c); err != nil {
		return err
	}
	// With alt=sse, only an error comes wrapped in a list.
	if wire.Present(c.Error) || bytes.HasPrefix(data, []byte("[{")) {
		return wire.Fault(data)
	}
	if u := c.Usage; u.Prompt > 0 {
		d.reply.Usage = model.Usage{Input: u.Prompt, CacheRead: u.Cached, Output: u.Candidates + u.Thoughts, Reasoning: u.Thoughts}
	}
	if c.Feedback.BlockReason != "" {
		d.reply.End(model.StopRefused)
	}
	if len(c.Candidates) == 0 {
		return nil
	}
	for _, p := range c.Candidates[0].Content.Parts {
		d.add(p)
	}
	return d.finish(c.Candidates[0].FinishReason)
}

func (d *decoder) add(p part) {
	kind := model.KindText
	switch {
	case p.Call != nil:
		kind = model.KindCall
	case p.Text == "" && p.Signature == "":
		return
	case p.Thought:
		kind = model.KindReasoning
	}
	draft := d.unsigned
	if draft == nil || kind != d.kind || p.Signature != "" {
		draft = d.reply.Open(kind)
	}
	d.unsigned, d.kind = draft, kind
	if p.Signature != "" {
		draft.State, d.unsigned = p.Signature, nil
		d.reply.Count(len(p.Signature))
	}
	if p.Call == nil {
		draft.Write(p.Text)
		return
	}
	draft.ID, d.unsigned = p.Call.ID, nil
	draft.SetName(p.Call.Name)
	if wire.Present(p.Call.Args) {
		draft.Write(string(p.Call.Args))
	}
}

func (d *decoder) finish(reason string) error {
	switch reason {
	case "", "FINISH_REASON_UNSPECIFIED":
	case "MAX_TOKENS":
		d.reply.End(model.StopLength)
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "IMAGE_SAFETY":
		d.reply.End(model.StopRefused)
	case "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "MISSING_THOUGHT_SIGNATURE", "OTHER":
		return wire.Fault(reason)
	default:
		d.reply.End("")
	}
	return nil
}
