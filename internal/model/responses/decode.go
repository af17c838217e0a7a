package responses

import (
	"encoding/json"
	"io"

	"keel/internal/model"
	"keel/internal/model/wire"
)

type event struct {
	Type         string          `json:"type"`
	OutputIndex  int             `json:"output_index"`
	SummaryIndex int             `json:"summary_index"`
	Delta        string          `json:"delta"`
	Item         json.RawMessage `json:"item"`
	Error        json.RawMessage `json:"error"`
	Response     response        `json:"response"`
}

type response struct {
	Error      json.RawMessage `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input        int `json:"input_tokens"`
		Output       int `json:"output_tokens"`
		InputDetails struct {
			Cached  int `json:"cached_tokens"`
			Written int `json:"cache_write_tokens"`
		} `json:"input_tokens_details"`
		OutputDetails struct {
			Reasoning int `json:"reasoning_tokens"`
		} `json:"output_tokens_details"`
	} `json:"usage"`
}

type item struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Phase     string `json:"phase"`
	CallID    string `json:"call_id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Encrypted string `json:"encrypted_content"`
	Content   []struct {
		Text    string `json:"text"`
		Refusal string `json:"refusal"`
	} `json:"content"`
}

type decoder struct {
	reply  *wire.Builder
	drafts map[int]*wire.Draft
}

// Decoder implements [wire.Protocol].
func (Protocol) Decoder(_ *wire.Target, reply *wire.Builder) wire.Decoder {
	return (&decoder{reply: reply, drafts: map[int]*wire.Draft{}}).decode
}

func (d *decoder) decode(data []byte) error {
	var e event
	if err := wire.Unmarshal(data, &e); err != nil {
		return err
	}
	if e.Type == "error" || wire.Present(e.Error) {
		return wire.Fault(data)
	}
	switch e.Type {
	case "response.output_item.added", "response.output_item.done":
		return d.update(e)
	case "response.output_text.delta", "response.refusal.delta":
		d.draft(e.OutputIndex, model.KindText).Write(e.Delta)
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		d.draft(e.OutputIndex, model.KindReasoning).Write(e.Delta)
	case "response.reasoning_summary_part.added":
		if e.SummaryIndex > 0 {
			d.draft(e.OutputIndex, model.KindReasoning).Write("\n\n")
		}
	case "response.function_call_arguments.delta":
		d.draft(e.OutputIndex, model.KindCall).Write(e.Delta)
	case "response.failed":
		return wire.Fault(e.Response.Error)
	case "response.completed":
		return d.end(e.Response, "")
	case "response.incomplete":
		if e.Response.Incomplete.Reason == "content_filter" {
			return d.end(e.Response, model.StopRefused)
		}
		return d.end(e.Response, model.StopLength)
	}
	return nil
}

func (d *decoder) draft(index int, kind model.Kind) *wire.Draft {
	if d.drafts[index] == nil {
		d.drafts[index] = d.reply.Open(kind)
	}
	return d.drafts[index]
}

// update applies an item's first or final form. The final one has the last
// word, since some servers send no deltas.
func (d *decoder) update(e event) error {
	var it item
	if err := wire.Unmarshal(e.Item, &it); err != nil {
		return err
	}
	done := e.Type == "response.output_item.done"
	switch it.Type {
	case "reasoning":
		// An id without its ciphertext names something that was never stored.
		if draft := d.draft(e.OutputIndex, model.KindReasoning); done && it.Encrypted != "" {
			draft.State = itemState{Reasoning: e.Item}
			d.reply.Count(len(e.Item))
		}
	case "function_call":
		draft := d.draft(e.OutputIndex, model.KindCall)
		draft.ID, draft.State = it.CallID, itemState{ID: it.ID}
		draft.SetName(it.Name)
		if done && it.Arguments != "" {
			draft.Replace(it.Arguments)
		}
	case "message":
		draft := d.draft(e.OutputIndex, model.KindText)
		draft.State = itemState{ID: it.ID, Phase: it.Phase}
		if done && draft.Text() == "" {
			for _, piece := range it.Content {
				draft.Write(piece.Text + piece.Refusal)
			}
		}
	}
	return nil
}

func (d *decoder) end(r response, stop model.Stop) error {
	d.reply.Usage = model.Usage{
		Input:      r.Usage.Input,
		CacheRead:  r.Usage.InputDetails.Cached,
		CacheWrite: r.Usage.InputDetails.Written,
		Output:     r.Usage.Output,
		Reasoning:  r.Usage.OutputDetails.Reasoning,
	}
	d.reply.End(stop)
	return io.EOF
}
