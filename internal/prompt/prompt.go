// Package prompt builds what a model is sent. A request is a function of the
// journal, and each one extends the last: whatever changes, such as the time,
// rides on the newest input, so that providers can cache the rest. All else that
// goes into a request is stored by hash, so any of them can be made again.
package prompt

import (
	"bytes"
	"context"
	"slices"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/model"
)

// A Builder makes the requests of one session. It keeps what it has encoded,
// so a request costs little more than its new messages.
type Builder struct {
	blobs *blob.Store
	// family keys the provider's cache, which a fork thus shares with its original.
	family string

	brief    Brief
	system   string
	examples []*model.Message
	tools    []model.ToolSpec
	recipe   []byte
	// record has the hashes and sizes of those.
	record journal.Request
	memo   model.Memo
	reveal reveal
}

// NewBuilder returns the builder of a session in a family.
func NewBuilder(blobs *blob.Store, sources *Sources, family string) *Builder {
	return &Builder{blobs: blobs, family: family, reveal: reveal{sources: sources}}
}

// Frame sets what comes before the history, and returns its size in tokens.
func (b *Builder) Frame(brief Brief, tools []model.ToolSpec) (tokens int, err error) {
	if b.record.Brief == "" || !b.brief.equal(brief) {
		b.brief, b.system, b.examples = brief, brief.System(), brief.messages()
		b.record.Tokens.System, b.record.Tokens.Primer = model.Tokens(b.system), sum(b.examples)
		if b.record.Brief, err = b.keep(brief); err != nil {
			return 0, err
		}
	}
	if b.record.Tools == "" || !slices.EqualFunc(b.tools, tools, model.ToolSpec.Equal) {
		b.tools, b.record.Tokens.Tools = tools, sum(tools)
		b.record.Tools, err = b.keep(tools)
	}
	return b.record.Tokens.Total(), err
}

// keep stores a value. It has no hash if that fails.
func (b *Builder) keep(value any) (string, error) {
	data, err := journal.Marshal(value)
	if err != nil {
		return "", err
	}
	hash, err := b.blobs.Put(data)
	if err != nil {
		return "", err
	}
	return hash, nil
}

// Options are the ways in which one request may differ from the next.
type Options struct {
	Thinking             model.Thinking
	NoTools, NoReasoning bool
}

// Build returns the next request's body, and the event that records it.
func (b *Builder) Build(ctx context.Context, m model.Encoder, history History, o Options) ([]byte, journal.Request, error) {
	if recipe := m.Recipe(); !bytes.Equal(recipe, b.recipe) {
		hash, err := b.blobs.Put(recipe)
		if err != nil {
			return nil, journal.Request{}, err
		}
		b.recipe, b.record.Recipe = recipe, hash
	}
	history.admit()
	messages, err := history.refusals.seenBy(m.Name(), history.messages), error(nil)
	if len(history.quoted) > 0 {
		if messages, err = b.reveal.all(ctx, messages); err != nil {
			return nil, journal.Request{}, err
		}
	}
	if len(b.examples) > 0 {
		messages = slices.Concat(b.examples, messages)
	}
	body, err := m.Encode(model.Request{
		Session: b.family, System: b.system, Tools: b.tools, Messages: messages,
		Thinking: o.Thinking, NoTools: o.NoTools, NoReasoning: o.NoReasoning,
	}, &b.memo)

	record := b.record
	record.Choice, record.Tokens.History = model.Choice{Model: m.Name(), Thinking: o.Thinking}, history.tokens
	record.Body, record.NoTools, record.NoReasoning = blob.Hash(body), o.NoTools, o.NoReasoning
	return body, record, err
}

// Aside returns a history of one message, as a request outside the conversation has.
func Aside(text string, quotes []model.Quote, images []model.Image) (h History) {
	parts := []model.Part{{Kind: model.KindText, Text: text, Quotes: quotes}}
	for _, image := range images {
		parts = append(parts, model.Part{Kind: model.KindImage, Image: &image})
	}
	h.add(&model.Message{Role: model.RoleUser, Parts: parts})
	return h
}

func sum[T interface{ Tokens() int }](all []T) (tokens int) {
	for _, each := range all {
		tokens += each.Tokens()
	}
	return tokens
}
