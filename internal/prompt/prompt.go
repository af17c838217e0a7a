// Package prompt builds what a model is sent. A request is a function of the
// journal, and each one extends the last: whatever changes, such as the time,
// rides on the newest input, so that providers can cache the rest.
package prompt

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"runtime"

	"keel/internal/blob"
	"keel/internal/journal"
	"keel/internal/model"
)

//go:embed system.txt
var system string

// A Builder makes the requests of one session. It keeps what it has encoded,
// so a request costs little more than its new messages.
type Builder struct {
	request model.Request
	record  journal.Request
	memo    model.Memo
}

// NewBuilder returns a session's builder. It stores the system prompt and the
// tools, to which the journal refers by hash.
func NewBuilder(blobs *blob.Store, session string, created journal.Created, tools []model.ToolSpec) (*Builder, error) {
	b := &Builder{request: model.Request{Session: session, Tools: tools}}
	b.request.System = fmt.Sprintf("%s\nWorking directory: %s (%s)", system, created.Dir, runtime.GOOS)
	if created.Instructions != "" {
		b.request.System += "\n\n" + created.Instructions
	}
	specs, err := json.Marshal(tools)
	if err != nil {
		return nil, err
	}
	if b.record.System, err = blobs.Put([]byte(b.request.System)); err != nil {
		return nil, err
	}
	b.record.Tools, err = blobs.Put(specs)
	return b, err
}

// Options are the ways in which one request may differ from the next.
type Options struct {
	Thinking             model.Thinking
	NoTools, NoReasoning bool
}

// Build returns the next request's body, and the event that records it.
func (b *Builder) Build(m model.Model, history History, o Options) ([]byte, journal.Request, error) {
	request, record := b.request, b.record
	history.admit()
	request.Messages = history.refusals.seenBy(m.Name(), history.messages)
	request.Thinking, request.NoTools, request.NoReasoning = o.Thinking, o.NoTools, o.NoReasoning
	body, err := m.Encode(request, &b.memo)

	record.Choice = model.Choice{Model: m.Name(), Thinking: o.Thinking}
	record.Body, record.NoTools, record.NoReasoning = blob.Hash(body), o.NoTools, o.NoReasoning
	return body, record, err
}
