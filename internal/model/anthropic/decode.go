package anthropic

import (
	"cmp"
	"encoding/json"
	"io"

	"keel/internal/model"
	"keel/internal/model/wire"
)

type event struct {
	Type    string `json:"type"`
	Index   int    `json:"index"`
	Message struct {
		Usage usage `json:"usage"`
	} `json:"message"`
	Block piece           `json:"content_block"`
	Delta piece           `json:"delta"`
	Usage usage           `json:"usage"`
	Error json.RawMessage `json:"error"`
}

// A piece is the start of a block, or a delta.
type piece struct {
	Type        string          `json:"type"`
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	PartialJSON string          `json:"partial_json"`
	Text        string          `json:"text"`
	Thinking    string          `json:"thinking"`
	Signature   string          `json:"signature"`
	Data        string          `json:"data"`
	StopReason  string          `json:"stop_reason"`
}

type usage struct {
	Uncached   int `json:"input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Output     int `json:"output_tokens"`
}

type openBlock struct {
	*wire.Draft
	// input is a call's arguments, if a gateway sent them with its start.
	input json.RawMessage
	state thinkingState
}

type decoder struct {
	reply  *wire.Builder
	blocks map[int]*openBlock
	usage  usage
	stop   model.Stop
}

// Decoder implements [wire.Protocol].
func (Protocol) Decoder(_ *wire.Target, reply *wire.Builder) wire.Decoder {
	return (&decoder{reply: reply, blocks: map[int]*openBlock{}}).decode
}

func (d *decoder) decode(data []byte) error {
	var e event
	if err := wire.Unmarshal(data, &e); err != nil {
		return err
	}
	if wire.Present(e.Error) {
		return wire.Fault(data)
	}
	switch e.Type {
	case "message_start":
		d.count(e.Message.Usage)
	case "content_block_start":
		d.open(e.Index, e.Block)
	case "content_block_delta":
		d.extend(e.Index, e.Delta)
	case "content_block_stop":
		if block := d.blocks[e.Index]; block != nil && block.input != nil && block.Text() == "" {
			block.Write(string(block.input))
		}
	case "message_delta":
		d.count(e.Usage)
		return d.noteStop(e.Delta.StopReason)
	case "message_stop":
		d.reply.End(d.stop)
		return io.EOF
	}
	return nil
}

func (d *decoder) open(index int, start piece) {
	block := &openBlock{}
	switch start.Type {
	case "text":
		block.Draft = d.reply.Open(model.KindText)
	case "thinking", "redacted_thinking":
		block.Draft = d.reply.Open(model.KindReasoning)
	case "tool_use":
		block.Draft = d.reply.Open(model.KindCall)
		block.ID, block.input = start.ID, start.Input
		block.SetName(start.Name)
	default:
		return
	}
	d.blocks[index] = block
	d.extend(index, start)
}

func (d *decoder) extend(index int, delta piece) {
	block := d.blocks[index]
	if block == nil {
		return
	}
	block.Write(cmp.Or(delta.Text, delta.Thinking, delta.PartialJSON))
	if size := len(delta.Signature) + len(delta.Data); size > 0 {
		block.state.Signature += delta.Signature
		block.state.Redacted += delta.Data
		block.State = block.state
		d.reply.Count(size)
	}
}

// count takes running totals, of which a later event may repeat only some.
func (d *decoder) count(u usage) {
	d.usage = usage{
		Uncached:   cmp.Or(u.Uncached, d.usage.Uncached),
		CacheRead:  cmp.Or(u.CacheRead, d.usage.CacheRead),
		CacheWrite: cmp.Or(u.CacheWrite, d.usage.CacheWrite),
		Output:     cmp.Or(u.Output, d.usage.Output),
	}
	d.reply.Usage = model.Usage{
		Input:      d.usage.Uncached + d.usage.CacheRead + d.usage.CacheWrite,
		CacheRead:  d.usage.CacheRead,
		CacheWrite: d.usage.CacheWrite,
		Output:     d.usage.Output,
	}
}

func (d *decoder) noteStop(reason string) error {
	switch reason {
	case "max_tokens", "pause_turn": // Either way, the model had more to say.
		d.stop = model.StopLength
	case "refusal":
		d.stop = model.StopRefused
	case "model_context_window_exceeded":
		return wire.Fault(reason)
	}
	return nil
}
