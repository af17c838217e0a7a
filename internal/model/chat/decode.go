package chat

import (
	"cmp"
	"encoding/json"
	"io"

	"keel/internal/model"
	"keel/internal/model/wire"
)

type chunk struct {
	Choices []struct {
		Delta delta `json:"delta"`
		// Message comes from a server that ignores the request to stream.
		Message      *delta          `json:"message"`
		FinishReason string          `json:"finish_reason"`
		Usage        *usage          `json:"usage"`
		Error        json.RawMessage `json:"error"`
	} `json:"choices"`
	Usage   *usage `json:"usage"`
	Timings struct {
		Cached int `json:"cache_n"`
	} `json:"timings"`
	Error    json.RawMessage `json:"error"`
	BaseResp struct {
		StatusCode int `json:"status_code"`
	} `json:"base_resp"`
}

type delta struct {
	// Content is a string, or Mistral's list of pieces.
	Content          any          `json:"content"`
	Refusal          string       `json:"refusal"`
	ReasoningContent string       `json:"reasoning_content"`
	Reasoning        string       `json:"reasoning"`
	ReasoningDetails []detailPart `json:"reasoning_details"`
	ToolCalls        []callDelta  `json:"tool_calls"`
}

type usage struct {
	Prompt        int `json:"prompt_tokens"`
	Completion    int `json:"completion_tokens"`
	Total         int `json:"total_tokens"`
	Cached        int `json:"cached_tokens"`
	CacheHit      int `json:"prompt_cache_hit_tokens"`
	PromptDetails struct {
		Cached  int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

func (u *usage) neutral() model.Usage {
	return model.Usage{
		Input:      u.Prompt,
		CacheRead:  cmp.Or(u.PromptDetails.Cached, u.CacheHit, u.Cached),
		CacheWrite: u.PromptDetails.Written,
		// xAI and Gemini count reasoning in the total alone.
		Output:    max(u.Completion, u.Total-u.Prompt),
		Reasoning: u.CompletionDetails.Reasoning,
	}
}

type decoder struct {
	reply *wire.Builder
	prose prose
	calls calls
}

// Decoder implements [wire.Protocol].
func (Protocol) Decoder(target *wire.Target, reply *wire.Builder) wire.Decoder {
	d := &decoder{reply: reply, prose: prose{reply: reply, unopened: target.Rules.ThinkTags == wire.ThinkTagsUnopened}}
	return d.decode
}

func (d *decoder) decode(data []byte) error {
	if string(data) == "[DONE]" {
		return io.EOF
	}
	var c chunk
	if err := wire.Unmarshal(data, &c); err != nil {
		return err
	}
	if wire.Present(c.Error) || c.BaseResp.StatusCode != 0 {
		return wire.Fault(data)
	}
	for _, choice := range c.Choices {
		if wire.Present(choice.Error) {
			return wire.Fault(choice.Error)
		}
		if choice.Message != nil && d.reply.Size() == 0 {
			choice.Delta = *choice.Message
		}
		d.prose.add(choice.Delta)
		for _, call := range choice.Delta.ToolCalls {
			d.prose.flush()
			d.calls.add(d.reply, call)
		}
		if err := d.finish(choice.FinishReason); err != nil {
			return err
		}
		c.Usage = cmp.Or(c.Usage, choice.Usage)
	}
	if c.Usage != nil {
		d.reply.Usage = c.Usage.neutral()
		d.reply.Usage.CacheRead = cmp.Or(d.reply.Usage.CacheRead, c.Timings.Cached)
	}
	return nil
}

func (d *decoder) finish(reason string) error {
	switch reason {
	case "":
	case "error", "network_error", "insufficient_system_resource", "abort", "model_context_window_exceeded":
		return wire.Fault(reason)
	case "length", "model_length", "max_tokens":
		d.reply.End(model.StopLength)
	case "content_filter", "sensitive", "refusal":
		d.reply.End(model.StopRefused)
	default:
		if !d.reply.Ended() { // OpenRouter repeats itself in its usage chunk.
			d.reply.End("")
		}
	}
	if d.reply.Ended() {
		d.prose.flush()
	}
	return nil
}
