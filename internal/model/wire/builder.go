package wire

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"keel/internal/model"
)

// draftOverhead is roughly the memory that an empty part takes.
const draftOverhead = 128

// A Builder assembles a reply from the pieces that a [Decoder] finds.
type Builder struct {
	// Usage is the latest running total.
	Usage model.Usage

	emit   func(model.Delta)
	drafts []*Draft
	size   int
	stop   model.Stop
	ended  bool
}

// A Draft is a part that is still arriving.
type Draft struct {
	// ID is a call's id, if the provider gave one.
	ID string
	// State is what must go back with the part. [State] returns it.
	State any

	builder *Builder
	kind    model.Kind
	name    string
	// text holds a call's arguments, or any other part's text.
	text []byte
}

// NewBuilder returns a builder that reports deltas to emit, which may be nil.
func NewBuilder(emit func(model.Delta)) *Builder {
	return &Builder{emit: emit}
}

// Open starts a part at the end of the reply.
func (b *Builder) Open(kind model.Kind) *Draft {
	draft := &Draft{builder: b, kind: kind}
	b.drafts = append(b.drafts, draft)
	b.Count(draftOverhead)
	return draft
}

// OpenFirst starts a part at the beginning of the reply.
func (b *Builder) OpenFirst(kind model.Kind) *Draft {
	draft := b.Open(kind)
	b.drafts = slices.Insert(b.drafts[:len(b.drafts)-1], 0, draft)
	return draft
}

// Count adds bytes that a decoder keeps in a [Draft.State] to the reply's size.
func (b *Builder) Count(bytes int) { b.size += bytes }

// Size grows with every piece of the reply, and never with a keep-alive.
func (b *Builder) Size() int { return b.size }

// End records the provider's word that the reply is over.
func (b *Builder) End(stop model.Stop) { b.stop, b.ended = stop, true }

// Ended reports whether the reply is over. If a stream stops sooner, it was cut.
func (b *Builder) Ended() bool { return b.ended }

func (b *Builder) report(kind model.Kind, text string) {
	if b.emit != nil && text != "" {
		b.emit(model.Delta{Kind: kind, Text: text})
	}
}

// Write adds text, or a fragment of a call's arguments.
func (d *Draft) Write(text string) {
	d.text = append(d.text, text...)
	d.builder.Count(len(text))
	if d.kind != model.KindCall {
		d.builder.report(d.kind, text)
	}
}

// Replace sets the whole text without reporting a delta.
func (d *Draft) Replace(text string) {
	d.builder.Count(max(len(text)-len(d.text), 0))
	d.text = append(d.text[:0], text...)
}

// Text returns what has been written.
func (d *Draft) Text() string { return string(d.text) }

// SetName names a call and announces it. The first name stands.
func (d *Draft) SetName(name string) {
	if d.name == "" {
		d.name = name
		d.builder.Count(len(name))
		d.builder.report(model.KindCall, name)
	}
}

// Reply returns the reply, without any call that may be incomplete.
func (b *Builder) Reply(target *Target) (model.Reply, error) {
	reply := model.Reply{
		Message: model.Message{Role: model.RoleAssistant, Origin: target.Origin},
		Stop:    b.stop,
		Usage:   b.Usage,
	}
	for i, draft := range b.drafts {
		opaque, err := seal(target.API, draft.State)
		if err != nil {
			return model.Reply{}, err
		}
		part := model.Part{Kind: draft.kind, Opaque: opaque}
		switch {
		case draft.kind != model.KindCall:
			if part.Text = draft.Text(); part.Text == "" && opaque == nil {
				continue
			}
		case b.stop == model.StopRefused:
			continue
		case b.stop == model.StopLength && i == len(b.drafts)-1, stopsShort(draft.Text()):
			reply.Stop = model.StopCutCall
			continue
		default:
			part.Call = draft.call()
		}
		reply.Message.Parts = append(reply.Message.Parts, part)
	}
	return reply, nil
}

func (d *Draft) call() *model.Call {
	call := &model.Call{ID: cmp.Or(d.ID, rand.Text()[:shortID]), Name: d.name, Arguments: d.Text()}
	if Blank(call.Arguments) {
		call.Arguments = "{}"
	}
	return call
}

// stopsShort reports whether arguments are the start of a JSON value and no
// more. Routers label such a call as finished.
func stopsShort(arguments string) bool {
	err := json.NewDecoder(strings.NewReader(arguments)).Decode(new(json.RawMessage))
	return errors.Is(err, io.ErrUnexpectedEOF)
}

// Unmarshal decodes an event. A field of an unexpected type is skipped, since
// events that we do not know reuse the names of fields that we do.
func Unmarshal(data []byte, event any) error {
	err := json.Unmarshal(data, event)
	if _, skipped := errors.AsType[*json.UnmarshalTypeError](err); skipped {
		return nil
	}
	return err
}
