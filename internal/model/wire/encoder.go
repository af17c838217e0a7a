package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"keel/internal/model"
)

// markedTurns is how far from the end cache markers reach: to the user's last
// turn, which writes the cache, and to the one before it, which the previous
// request wrote and which may be further back than a provider looks unaided.
const markedTurns = 3

// An Encoder turns requests into bodies for one target. It is safe for
// concurrent use.
type Encoder struct {
	Protocol  Protocol
	Target    Target
	ReadImage func(hash string) ([]byte, error)
}

// A memo is the state of a [model.Memo].
type memo struct {
	// history holds the turns that can still change.
	history
	seen []*model.Message
	// settled holds the turns before those.
	settled []span

	// head is the body up to the first turn, as made from options and tools.
	head    []byte
	options Options
	tools   []model.ToolSpec
}

// A span is either a run of encoded turns, or one turn with images. That one
// is encoded afresh for each request, so that a memo holds no image's bytes.
type span struct {
	encoded    []byte
	withImages *Turn
}

// Encode implements [model.Model]. The memo may be nil.
func (e *Encoder) Encode(request model.Request, kept *model.Memo) ([]byte, error) {
	if kept == nil {
		kept = new(model.Memo)
	}
	m, _ := kept.State.(*memo)
	if m == nil || !m.leadsTo(e.Target, request) {
		m = &memo{history: newHistory(e.Target, request.NoReasoning)}
	}
	kept.State = nil // A failure may leave it half updated.
	for _, message := range request.Messages[len(m.seen):] {
		m.add(message)
		m.seen = append(m.seen, message)
	}
	if err := e.settle(m); err != nil {
		return nil, err
	}
	if err := e.updateHead(m, request); err != nil {
		return nil, err
	}
	kept.State = m
	return e.join(m)
}

// leadsTo reports whether the request only adds to what the memo has seen.
func (m *memo) leadsTo(target Target, request model.Request) bool {
	return m.target == target && m.noReasoning == request.NoReasoning &&
		len(m.seen) <= len(request.Messages) && slices.Equal(m.seen, request.Messages[:len(m.seen)])
}

// images lists those of the whole history, in order.
func (m *memo) images() (unread []*model.Image) {
	for _, span := range m.settled {
		if span.withImages != nil {
			unread = append(unread, span.withImages.images()...)
		}
	}
	for _, turn := range m.turns {
		unread = append(unread, turn.images()...)
	}
	return unread
}

// settle encodes the turns that no later request will spell differently.
func (e *Encoder) settle(m *memo) (err error) {
	open := 1
	if e.Target.Rules.Cache == CacheMarkers {
		open = markedTurns
	}
	count := max(len(m.turns)-open, 0)
	for _, turn := range m.turns[:count] {
		if turn.images() != nil {
			m.settled = append(m.settled, span{withImages: new(turn)})
			continue
		}
		if len(m.settled) == 0 || m.settled[len(m.settled)-1].withImages != nil {
			m.settled = append(m.settled, span{})
		}
		last := &m.settled[len(m.settled)-1]
		if last.encoded, err = e.appendTurn(last.encoded, turn); err != nil {
			return err
		}
	}
	m.turns = slices.Clone(m.turns[count:])
	return nil
}

func (e *Encoder) updateHead(m *memo, request model.Request) error {
	options := Options{Effort: e.Target.Effort(request.Thinking), NoTools: request.NoTools}
	if !Blank(request.System) {
		options.System = request.System
	}
	if e.Target.Rules.Cache == CacheKey {
		options.CacheKey = request.Session[:min(len(request.Session), longestName)]
	}
	options.Unreasoned = m.unreasoned && options.Effort != ""
	if m.head != nil && m.options == options && slices.EqualFunc(m.tools, request.Tools, model.ToolSpec.Equal) {
		return nil
	}
	envelope := e.Protocol.Envelope(&e.Target, options, portableTools(request.Tools))
	head, err := appendElements(nil, envelope.Fields)
	if err != nil {
		return err
	}
	head = fmt.Appendf(bytes.TrimSuffix(head, []byte("},")), ",%q:[", envelope.List)
	m.options, m.tools = options, slices.Clone(request.Tools)
	m.head, err = appendElements(head, envelope.Lead...)
	return err
}

// join makes the body, in the one copy that a request costs.
func (e *Encoder) join(m *memo) (_ []byte, err error) {
	images := e.loadAll(m.images())
	pieces := [][]byte{m.head}
	for _, span := range m.settled {
		if span.withImages != nil {
			if span.encoded, err = e.appendTurn(nil, images.hang(*span.withImages, e.Target.Rules)); err != nil {
				return nil, err
			}
		}
		pieces = append(pieces, span.encoded)
	}
	var tail []byte
	for _, turn := range m.turns {
		turn.Marked = turn.Parts == nil && e.Target.Rules.Cache == CacheMarkers
		if tail, err = e.appendTurn(tail, images.hang(turn, e.Target.Rules)); err != nil {
			return nil, err
		}
	}
	return bytes.Join(append(pieces, bytes.TrimSuffix(tail, []byte(",")), []byte("]}")), nil), nil
}

func (e *Encoder) appendTurn(dst []byte, turn Turn) ([]byte, error) {
	if turn.Parts == nil && turn.Results == nil && turn.Content == nil {
		turn.Content = []Content{{Text: noUserText}}
	}
	return appendElements(dst, e.Protocol.Turn(&e.Target, turn)...)
}

// appendElements appends values as JSON, each followed by a comma.
func appendElements(dst []byte, values ...any) ([]byte, error) {
	buffer := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return nil, fmt.Errorf("encode request: %w", err)
		}
		buffer.Bytes()[buffer.Len()-1] = ',' // In place of the encoder's newline.
	}
	return buffer.Bytes(), nil
}
